title: RANS at its paper's settings, with more steps an epoch
notes:
  - >-
    The paper gives no batch size. With negbench's, Cora is one batch, and RANS replaces its pool about
    once in a run. Here an epoch has eight steps, so that negatives become easy sooner.
  - The other settings are those of the preset paper.
datasets: [{name: cora, splits: 5, metric: expected-hits@10}]
models:
  - name: gcn  # the paper's
    set: {remove_targets: false, layers: 2, input_dropout: 0, output_dropout: 0, dropout: 0.2}
samplers:
  - {label: UNS-D, name: uniform-pairs}
  - {label: RANS, name: rans, set: {delta: 0.1, eta: 0.95, oversample: 10}}
set: {batch_size: 512, lr: 0.000113, weight_decay: 0.00086, epochs: 3000, patience: 500}
claims:
  - {text: RANS beats refreshed uniform pairs, better: RANS, than: UNS-D}
