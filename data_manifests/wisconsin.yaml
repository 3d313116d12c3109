summary: Links between web pages of Wisconsin (WebKB)
task: link
split: random
node_split: random
licence: None stated by the publisher
citation: >-
  Pei et al., Geom-GCN: Geometric Graph Convolutional Networks, ICLR 2020.
downloads:
  - name: out1_graph_edges.txt
    url: https://raw.githubusercontent.com/bingzhewei/geom-gcn/1124af17444d7fd09686504ec46caa3f39f4f632/new_data/wisconsin/out1_graph_edges.txt
  - name: out1_node_feature_label.txt
    url: https://raw.githubusercontent.com/bingzhewei/geom-gcn/1124af17444d7fd09686504ec46caa3f39f4f632/new_data/wisconsin/out1_node_feature_label.txt
layouts:
  - reader: geom-gcn
    files:
      out1_graph_edges.txt: sha256:ebd213511c88fce1eda450c2f920600c4b8cbb38f02384856bcc47c6ec1807ae
      out1_node_feature_label.txt: sha256:a32b0aa38d42f0d36841e8a8cb646d197f0ff33a182ac75a2b4476aeed3c7e4b
counts: {nodes: 251, pairs: 450, features: 1703}
content: "17b1e0a101b44e55"
