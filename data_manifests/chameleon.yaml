summary: Links between Wikipedia pages on chameleons
task: link
split: random
node_split: random
licence: None stated by the publisher
citation: >-
  Pei et al., Geom-GCN: Geometric Graph Convolutional Networks, ICLR 2020.
  Collected by Rozemberczki, Allen and Sarkar, Multi-scale Attributed Node Embedding, 2021.
downloads:
  - name: out1_graph_edges.txt
    url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/new_data/chameleon/out1_graph_edges.txt
  - name: out1_node_feature_label.txt
    url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/new_data/chameleon/out1_node_feature_label.txt
layouts:
  - reader: geom-gcn
    files:
      out1_graph_edges.txt: sha256:45ac593de9207470090230c8fd76beeb2f60b5371a9be088e8bf31e7f0619a4b
      out1_node_feature_label.txt: sha256:5fd29736ff31b43a1bfcf305bc8b4cffc3103fb0957667976b2ea0f78aedcf5b
counts: {nodes: 2277, pairs: 31371, features: 2325}
content: "1b23ab8e123fb178"
