title: "RANS, Table 2: training with one kind of negatives and testing against another"
notes:
  - The paper does not give its split ratios. These are 70/10/20, with one uniform negative for each held-out edge.
  - Each run keeps the epoch that validation chose against uniform pairs.
datasets: [cora]
splits: 10
models:
  - name: gcn  # the paper's
    set: {remove_targets: false, layers: 2, input_dropout: 0, output_dropout: 0}
tuned_in: rans/table1
samplers:
  - {label: UNS-S, name: uniform-pairs, set: {refresh: never}}
  - {label: USNS-S, name: uniform, set: {refresh: never}}
  - {label: PNS, name: feature-similarity, tuned_as: PNS-S, set: {refresh: never}}
  - {label: UNS-D, name: uniform-pairs}
  - {label: RANS, name: rans}
set: {monitor: expected-hits@10}
negatives: [uniform-pairs, uniform, feature-similarity]
metric: hits@20
figures: []
claims:
  - {text: RANS beats every static sampler, better: RANS, than: [UNS-S, USNS-S, PNS]}
