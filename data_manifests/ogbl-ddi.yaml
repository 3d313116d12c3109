summary: Interactions between drugs, in OGB's split; no features
task: link
split: published
licence: CC0
citation: >-
  Hu et al., Open Graph Benchmark: Datasets for Machine Learning on Graphs, NeurIPS 2020.
downloads:
  # OGB publishes no checksum.
  - name: ddi.zip
    url: https://snap.stanford.edu/ogb/data/linkproppred/ddi.zip
    members:
      split/target/train.pt: ddi/split/target/train.pt
      split/target/valid.pt: ddi/split/target/valid.pt
      split/target/test.pt: ddi/split/target/test.pt
      raw/num-node-list.csv.gz: ddi/raw/num-node-list.csv.gz
layouts:
  - reader: ogb
    files:
      split/target/train.pt: null
      split/target/valid.pt: null
      split/target/test.pt: null
      raw/num-node-list.csv.gz: null
counts:
  nodes: 4267
  train: 1067911
  valid: 133489
  test: 133489
  valid_negatives: 101882
  test_negatives: 95599
defaults: {monitor: hits@20, eval_every: 1}
paper: {rans.oversample: 2}
content: "d17fae9c23c4120f"
