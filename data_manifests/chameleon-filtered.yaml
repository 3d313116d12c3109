summary: Chameleon without its duplicated nodes
task: link
split: random
node_split: random
licence: Published in an MIT-licensed repository, but built from Wikipedia
citation: >-
  Platonov et al., A Critical Look at the Evaluation of GNNs under Heterophily, ICLR 2023.
downloads:
  - name: chameleon_filtered.npz
    url: https://raw.githubusercontent.com/yandex-research/heterophilous-graphs/main/data/chameleon_filtered.npz
layouts:
  - reader: npz-graph
    files:
      chameleon_filtered.npz: sha256:bf46f07e1fb5249280447e5fe3100f3e82fc4b93ad1e13ffcfdec924b6ac0bb5
counts: {nodes: 890, pairs: 8854, features: 2325}
content: "ca499d5b3b2a6b72"
