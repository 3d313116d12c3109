summary: Squirrel without its duplicated nodes
task: link
split: random
node_split: random
licence: Published in an MIT-licensed repository, but built from Wikipedia
citation: >-
  Platonov et al., A Critical Look at the Evaluation of GNNs under Heterophily, ICLR 2023.
downloads:
  - name: squirrel_filtered.npz
    url: https://raw.githubusercontent.com/yandex-research/heterophilous-graphs/main/data/squirrel_filtered.npz
layouts:
  - reader: npz-graph
    files:
      squirrel_filtered.npz: sha256:f06370ffb3116c5de8b7a600005400b2293c025e0ce2f6916d8201a825505ac7
counts: {nodes: 2223, pairs: 46998, features: 2089}
content: "5762377b3b79e6da"
