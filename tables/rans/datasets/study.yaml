title: "RANS: the datasets"
notes:
  - The paper gives no counts. Edges are undirected, and counted after cleaning.
kind: statistics
datasets: [cora, citeseer, pubmed, chameleon, squirrel, ogbl-ddi, ogbl-collab]
models: []
samplers: []
