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
      split/target/train.pt: sha256:694c82ba440b873e05f08eb18e1605362aaf9ee7ca12aff84fce0c9f4c8ad256
      split/target/valid.pt: sha256:4a48348f01fad0980a5be269fff7ace300e963144eef22d5ec4fc9830df872ac
      split/target/test.pt: sha256:b45cfcf1695babf5a13e90bdf08988be23570ca76af0737f9d517e005ea7e297
      raw/num-node-list.csv.gz: sha256:8462870f1b8c5937c66600aeb460af98d4f9965639fcd30f72f97da95ab374e3
counts:
  nodes: 4267
  train: 1067911
  valid: 133489
  test: 133489
  valid_negatives: 101882
  test_negatives: 95599
defaults: {monitor: hits@20, eval_every: 1, gcn.batch_size: 65536}
paper: {rans.oversample: 2}
content: "d17fae9c23c4120f"
