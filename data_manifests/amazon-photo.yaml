summary: Photography products that are bought together
task: link
split: random
node_split: random
licence: Published in an MIT-licensed repository, but built from Amazon's reviews
citation: >-
  Shchur et al., Pitfalls of Graph Neural Network Evaluation, 2018.
  Collected by McAuley et al., Image-based Recommendations on Styles and Substitutes, SIGIR 2015.
downloads:
  - name: amazon_electronics_photo.npz
    url: https://github.com/shchur/gnn-benchmark/raw/master/data/npz/amazon_electronics_photo.npz
layouts:
  - reader: gnn-benchmark
    files:
      amazon_electronics_photo.npz: git-blob:97323743cb56aca9dd611f5b4b46862c1c9c6bd9
counts: {nodes: 7650, pairs: 119081, features: 745, classes: 8}
content: "1731592c75895b8a"
defaults: &gca
  {gca.projection: 64, gca.activation: relu, gca.lr: 0.1, gca.epochs: 2000, gca.temperature: 0.3,
   gca.edge_drop_1: 0.3, gca.edge_drop_2: 0.5}
paper: *gca
