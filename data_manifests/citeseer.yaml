summary: The CiteSeer citation graph (Planetoid)
task: link
split: random
node_split: random
licence: Published in an MIT-licensed repository; the data has no licence of its own
citation: >-
  Yang, Cohen and Salakhutdinov, Revisiting Semi-Supervised Learning with Graph Embeddings,
  ICML 2016.
downloads:
  - name: ind.citeseer.x
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.citeseer.x
  - name: ind.citeseer.y
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.citeseer.y
  - name: ind.citeseer.tx
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.citeseer.tx
  - name: ind.citeseer.ty
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.citeseer.ty
  - name: ind.citeseer.allx
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.citeseer.allx
  - name: ind.citeseer.ally
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.citeseer.ally
  - name: ind.citeseer.graph
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.citeseer.graph
  - name: ind.citeseer.test.index
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.citeseer.test.index
layouts:
  - reader: planetoid
    exact: true
    files:
      ind.citeseer.x: sha256:d20de19150741e555de0ed037195630fc194114ebc7fd72ced62810148aa22f6
      ind.citeseer.y: sha256:8ba87e515d8e3ee3cf52f6d2c5b86aa73f11ecad825a808455209ec26cd54924
      ind.citeseer.tx: sha256:539a8906a2da97628d212f2fdd668c109a8b3f0d36574b59e5d3fd5b5303da21
      ind.citeseer.ty: sha256:55e5bd1ba1e733a04598753ad1a8d57957f4b8f89e74519f41f4f4938767e4ce
      ind.citeseer.allx: sha256:2ac30345d95c9ec933a817ee0bdd6a5f077f8c184a20e696910192d534414668
      ind.citeseer.ally: sha256:f704b2d986dde6c2669934de1f3ae5696a6cf9455c0f6b2646a2d135ea0a1c95
      ind.citeseer.graph: sha256:d79a4ef9d3e7169aee8946145f6b7306e35bc79bffad26346cfb94e10e9912a7
      ind.citeseer.test.index: sha256:2af990671580b6b2df5d158d1038f8292e30c9cd821b5453f399659b25b723d4
counts: {nodes: 3327, pairs: 4552, features: 3703}
paper: &authors
  {grace.dim: 256, grace.projection: 256, grace.activation: prelu, grace.lr: 0.001,
   grace.temperature: 0.9, grace.edge_drop_2: 0.0, grace.feature_drop_2: 0.2,
   ncn.lr: 0.008, ncn.batch_size: 384, ncn.input_dropout: 0.4, ncn.dropout: 0.75,
   ncn.output_dropout: 0.0, ncn.edge_dropout: 0.0, ncn.decoder_layers: 3, ncn.decoder_dropout: 0.55}
defaults:
  {<<: *authors, gcn.layers: 1, gcn.input_dropout: 0.7, gcn.output_dropout: 0.3,
   gcn.dropout: 0.5, gcn.weight_decay: 0.0001,
   seal.layers: 1, seal.hops: 2, seal.input_dropout: 0.7}
