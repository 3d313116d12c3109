title: "RANS, Figure 2: the generalisation gap"
notes:
  - The training curve ranks the training edges against the validation negatives.
  - The gap is expected Hits@20 on the training edges less that on the test edges, at epoch 300.
datasets: [cora]
splits: 10
models:
  - name: gcn  # the paper's
    set: {remove_targets: false, layers: 2, input_dropout: 0, output_dropout: 0}
tuned_in: rans/table1
samplers:
  - {label: UNS-S, name: uniform-pairs, set: {refresh: never}}
  - {label: UNS-D, name: uniform-pairs}
  - {label: RANS, name: rans}
set: {monitor: expected-hits@20, track: true, epochs: 300, patience: 300}
metric: expected-hits@20
figures: [gap]
claims:
  - {text: RANS has a smaller gap than static pairs, better: RANS, than: UNS-S, metric: gap}
  - {text: RANS has a smaller gap than refreshed pairs, better: RANS, than: UNS-D, metric: gap}
