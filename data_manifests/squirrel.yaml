summary: Links between Wikipedia pages on squirrels
task: link
split: random
node_split: random
licence: None stated by the publisher
citation: >-
  Pei et al., Geom-GCN: Geometric Graph Convolutional Networks, ICLR 2020.
  Collected by Rozemberczki, Allen and Sarkar, Multi-scale Attributed Node Embedding, 2021.
downloads:
  - name: out1_graph_edges.txt
    url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/new_data/squirrel/out1_graph_edges.txt
  - name: out1_node_feature_label.txt
    url: https://raw.githubusercontent.com/graphdml-uiuc-jlu/geom-gcn/f1fc0d14b3b019c562737240d06ec83b07d16a8f/new_data/squirrel/out1_node_feature_label.txt
layouts:
  - reader: geom-gcn
    files:
      out1_graph_edges.txt: sha256:453d8e96754d68e2ab0a7ebb56f93506b59531d95abaec7a2b46fe1eae7c39cd
      out1_node_feature_label.txt: sha256:ac15ab755983717a187992eef8ce2017aae33ea444fd655b07e4662690dcc03a
counts: {nodes: 5201, pairs: 198353, features: 2089}
content: "fc71d8f7ff8f6138"
