title: "RANS, Table 3: a GCN beside structural link predictors"
notes:
  - >-
    The paper quotes every row but GCN+RANS from the BUDDY paper, so this study uses that protocol:
    the largest component, and validation edges as input at test time.
datasets: [cora, citeseer]
splits: 5
models: [gcn]
samplers:
  - {label: GCN+UNS, name: uniform-pairs, set: {refresh: never}}
  - {label: GCN+RANS, name: rans}
set:
  data: {largest_component: true, valid_edges_at_test: true}
metric: hits@100
claims:
  - {text: RANS improves the GCN, better: GCN+RANS, than: GCN+UNS}
