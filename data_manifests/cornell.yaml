summary: Links between web pages of Cornell (WebKB)
task: link
split: random
node_split: random
licence: None stated by the publisher
citation: >-
  Pei et al., Geom-GCN: Geometric Graph Convolutional Networks, ICLR 2020.
downloads:
  - name: out1_graph_edges.txt
    url: https://raw.githubusercontent.com/bingzhewei/geom-gcn/1124af17444d7fd09686504ec46caa3f39f4f632/new_data/cornell/out1_graph_edges.txt
  - name: out1_node_feature_label.txt
    url: https://raw.githubusercontent.com/bingzhewei/geom-gcn/1124af17444d7fd09686504ec46caa3f39f4f632/new_data/cornell/out1_node_feature_label.txt
layouts:
  - reader: geom-gcn
    files:
      out1_graph_edges.txt: sha256:12dc60defc4f8a1f18499e3695bfd62ef0421f9b722297276e7f02dec7ae3dca
      out1_node_feature_label.txt: sha256:38561ad44e29199a826ccef7f94f469b94a912076f83fbc453a69b8ac2b4b858
counts: {nodes: 183, pairs: 277, features: 1703}
content: "111af2c8e98f8d1d"
