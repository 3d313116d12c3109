summary: Collaborations between authors, in OGB's split by year
task: link
split: published
licence: ODC-BY
citation: >-
  Hu et al., Open Graph Benchmark: Datasets for Machine Learning on Graphs, NeurIPS 2020.
downloads:
  # OGB publishes no checksum.
  - name: collab.zip
    url: https://snap.stanford.edu/ogb/data/linkproppred/collab.zip
    members:
      split/time/train.pt: collab/split/time/train.pt
      split/time/valid.pt: collab/split/time/valid.pt
      split/time/test.pt: collab/split/time/test.pt
      raw/num-node-list.csv.gz: collab/raw/num-node-list.csv.gz
      raw/node-feat.csv.gz: collab/raw/node-feat.csv.gz
layouts:
  - reader: ogb
    files:
      split/time/train.pt: null
      split/time/valid.pt: null
      split/time/test.pt: null
      raw/num-node-list.csv.gz: null
      raw/node-feat.csv.gz: null
counts:
  nodes: 235868
  features: 128
  valid: 60084
  test: 46329
defaults: {monitor: hits@50, eval_every: 1, gcn.batch_size: 65536}
paper: {rans.oversample: 2}
