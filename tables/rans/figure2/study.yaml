title: "RANS, Figure 2: the generalisation gap"
notes:
  - The training curve ranks the training edges against the validation negatives.
datasets: [cora]
splits: 5
models: [gcn]
tuned_in: rans/table1
samplers:
  - {label: UNS-S, name: uniform-pairs, set: {refresh: never}}
  - {label: UNS-D, name: uniform-pairs}
  - {label: RANS, name: rans}
set: {track: true, epochs: 300, patience: 300}
metric: hits@20
figures: [gap]
claims:
  - {text: RANS generalises better than static uniform pairs, better: RANS, than: UNS-S}
