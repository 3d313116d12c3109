summary: Links between web pages of Texas (WebKB)
task: link
split: random
node_split: random
licence: None stated by the publisher
citation: >-
  Pei et al., Geom-GCN: Geometric Graph Convolutional Networks, ICLR 2020.
downloads:
  - name: out1_graph_edges.txt
    url: https://raw.githubusercontent.com/bingzhewei/geom-gcn/1124af17444d7fd09686504ec46caa3f39f4f632/new_data/texas/out1_graph_edges.txt
  - name: out1_node_feature_label.txt
    url: https://raw.githubusercontent.com/bingzhewei/geom-gcn/1124af17444d7fd09686504ec46caa3f39f4f632/new_data/texas/out1_node_feature_label.txt
layouts:
  - reader: geom-gcn
    files:
      out1_graph_edges.txt: sha256:0fe85183243a78cbee9b85a684f8240963d04d1020d10e9cd2b8cfb25e33b476
      out1_node_feature_label.txt: sha256:cf5a3ca346cdd1210b8342e22517fcbbdae658065b7a3145f59350e50e6236a3
counts: {nodes: 183, pairs: 279, features: 1703}
content: "3263e9d4da59a68e"
