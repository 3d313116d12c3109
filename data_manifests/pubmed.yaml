summary: The PubMed citation graph (Planetoid)
task: link
split: random
node_split: random
licence: Published in an MIT-licensed repository; the data has no licence of its own
citation: >-
  Yang, Cohen and Salakhutdinov, Revisiting Semi-Supervised Learning with Graph Embeddings,
  ICML 2016.
downloads:
  - name: ind.pubmed.x
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.pubmed.x
  - name: ind.pubmed.y
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.pubmed.y
  - name: ind.pubmed.tx
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.pubmed.tx
  - name: ind.pubmed.ty
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.pubmed.ty
  - name: ind.pubmed.allx
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.pubmed.allx
  - name: ind.pubmed.ally
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.pubmed.ally
  - name: ind.pubmed.graph
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.pubmed.graph
  - name: ind.pubmed.test.index
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/master/data/ind.pubmed.test.index
layouts:
  - reader: planetoid
    exact: true
    files:
      ind.pubmed.x: sha256:fbe9cb5c47200d1b7769a26e579be3b7130b556831f9d850e77c4c74f2599b33
      ind.pubmed.y: sha256:e6c807633307a07ed659249006536a147c7999c797f11a2560752990181b41b3
      ind.pubmed.tx: sha256:4eb5f5d0f30f26497eb0ac6ac9719d09c67e284f1ed0385c93f3ef27a671da3d
      ind.pubmed.ty: sha256:ee2e0d4819d9fbcc403689c3bf2e49face401b605932f093bc58ab6461130fdd
      ind.pubmed.allx: sha256:508e538e2abdccdd54c4d3e9f49d638b4af7107d85845f66ddea5a5152658b7e
      ind.pubmed.ally: sha256:0c37bbe3b5014ec365e9d393cf4791925e5ed94fb194305d74f064a8d7b50f0e
      ind.pubmed.graph: sha256:5b89f0036ca22909471f1e6558eb42fa06e0c730a577bde5b058b40638f81dc9
      ind.pubmed.test.index: sha256:b101d421688bbaecbd82e8a18f1e282378d6830f3a37666f28ebc47f844341b5
counts: {nodes: 19717, pairs: 44324, features: 500}
paper: &ncn
  {ncn.lr: 0.0044, ncn.batch_size: 2048, ncn.input_dropout: 0.3, ncn.dropout: 0.1,
   ncn.output_dropout: 0.0, ncn.edge_dropout: 0.0}
defaults: *ncn
