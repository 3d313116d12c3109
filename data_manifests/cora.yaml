summary: The Cora citation graph (Planetoid)
task: link
split: random
node_split: random
licence: Published in an MIT-licensed repository; the data has no licence of its own
citation: >-
  Yang, Cohen and Salakhutdinov, Revisiting Semi-Supervised Learning with Graph Embeddings,
  ICML 2016.
downloads:
  - name: ind.cora.x
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.cora.x
  - name: ind.cora.y
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.cora.y
  - name: ind.cora.tx
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.cora.tx
  - name: ind.cora.ty
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.cora.ty
  - name: ind.cora.allx
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.cora.allx
  - name: ind.cora.ally
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.cora.ally
  - name: ind.cora.graph
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.cora.graph
  - name: ind.cora.test.index
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.cora.test.index
layouts:
  - reader: planetoid
    exact: true
    files:
      ind.cora.x: sha256:23cfa55d91c6f624233f5eb7b6e3f141f1bd2b2ae39608a63cf5d084bb27baab
      ind.cora.y: sha256:94465c14eb53e04ca262198dcbb2521ee8af60fb3f3d546cd6ca24a511b0e7d1
      ind.cora.tx: sha256:b9afbaa4a400df991f6f02ef677e1e44da55ffc04801fd02f9e673987829226a
      ind.cora.ty: sha256:41f5ac76596a1699cc33f53084a2419e92961c42bb75f36fc38e616d348532ad
      ind.cora.allx: sha256:9419ba2f26f5c35243db64aba110e0f35a04851609e0dc5433450676ca6b8543
      ind.cora.ally: sha256:2b998f5cc7fedc86e7f97ca2498f47a1ffc1462c29e2d578b23bf3f62b6e7d71
      ind.cora.graph: sha256:58f13302f39dde8852dad6fe6d15b89b077b6d7f837626bce671ef80344b383d
      ind.cora.test.index: sha256:297ce89af2b51a6a194181c7dbe1796c6a1cf9cd9349a88383b1b1e227867875
counts: {nodes: 2708, pairs: 5278, features: 1433}
defaults:
  {gcn.layers: 1, gcn.input_dropout: 0.7, gcn.output_dropout: 0.3,
   gcn.dropout: 0.5, gcn.weight_decay: 0.0001,
   seal.layers: 1, seal.hops: 2, seal.input_dropout: 0.7}
paper: {ncn.batch_size: 1152}
