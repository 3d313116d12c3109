format: 2
winners:
- dataset: cora
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: cora / gcn / UNS-S
  trials: 6
  valid:
    expected-hits@10: 0.5391557339747052
  set:
    lr: 0.0062
    weight_decay: 1.2e-06
    model.dropout: 0.7
  fixed:
    monitor: expected-hits@10
    sampler.refresh: never
  at_edge:
  - weight_decay
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: gcn
  sampler: uniform
  loss: bce
  split: random
  cell: cora / gcn / USNS-S
  trials: 6
  valid:
    expected-hits@10: 0.5529457768699982
  set:
    lr: 0.0062
    weight_decay: 1.2e-06
    model.dropout: 0.7
  fixed:
    monitor: expected-hits@10
    sampler.refresh: never
  at_edge:
  - weight_decay
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: gcn
  sampler: random-walk
  loss: bce
  split: random
  cell: cora / gcn / RWNS-S
  trials: 6
  valid:
    expected-hits@10: 0.48682608238293223
  set:
    lr: 0.003
    weight_decay: 0.0001
    model.dropout: 0.5
    sampler.scope: global
    sampler.length: 5
  fixed:
    monitor: expected-hits@10
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler random-walk: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: gcn
  sampler: feature-similarity
  loss: bce
  split: random
  cell: cora / gcn / PNS-S
  trials: 6
  valid:
    expected-hits@10: 0.5265820262313498
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
  fixed:
    monitor: expected-hits@10
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler feature-similarity: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: cora / gcn / UNS-D
  trials: 6
  valid:
    expected-hits@10: 0.5871628895916985
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.refresh: 1
  fixed:
    monitor: expected-hits@10
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: gcn
  sampler: uniform
  loss: bce
  split: random
  cell: cora / gcn / USNS-D
  trials: 6
  valid:
    expected-hits@10: 0.5799366327948645
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.refresh: 1
  fixed:
    monitor: expected-hits@10
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: gcn
  sampler: random-walk
  loss: bce
  split: random
  cell: cora / gcn / RWNS-D
  trials: 6
  valid:
    expected-hits@10: 0.579724650945212
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.refresh: 1
    sampler.scope: global
    sampler.length: 5
  fixed:
    monitor: expected-hits@10
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler random-walk: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: gcn
  sampler: mcns
  loss: bce
  split: random
  cell: cora / gcn / MCNS-D
  trials: 6
  valid:
    expected-hits@10: 0.5668028449760881
  set:
    lr: 0.003
    weight_decay: 0.0001
    model.dropout: 0.5
    sampler.alpha: 0.75
    sampler.steps: 3
  fixed:
    monitor: expected-hits@10
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler mcns: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: gcn
  sampler: rans
  loss: bce
  split: random
  cell: cora / gcn / RANS
  trials: 6
  valid:
    expected-hits@10: 0.5839021855629077
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.delta: 0.05
    sampler.eta: 0.8
    sampler.oversample: 2
  fixed:
    monitor: expected-hits@10
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: citeseer / gcn / UNS-S
  trials: 6
  valid:
    expected-hits@10: 0.6048991639448815
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
  fixed:
    monitor: expected-hits@10
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: gcn
  sampler: uniform
  loss: bce
  split: random
  cell: citeseer / gcn / USNS-S
  trials: 6
  valid:
    expected-hits@10: 0.620103127404888
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
  fixed:
    monitor: expected-hits@10
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: gcn
  sampler: random-walk
  loss: bce
  split: random
  cell: citeseer / gcn / RWNS-S
  trials: 6
  valid:
    expected-hits@10: 0.6337578722838626
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
    sampler.scope: global
    sampler.length: 5
  fixed:
    monitor: expected-hits@10
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler random-walk: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: gcn
  sampler: feature-similarity
  loss: bce
  split: random
  cell: citeseer / gcn / PNS-S
  trials: 6
  valid:
    expected-hits@10: 0.6226903982441829
  set:
    lr: 0.0056
    weight_decay: 1.2e-06
    model.dropout: 0.7
  fixed:
    monitor: expected-hits@10
    sampler.refresh: never
  at_edge:
  - weight_decay
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler feature-similarity: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: citeseer / gcn / UNS-D
  trials: 6
  valid:
    expected-hits@10: 0.6691645670192135
  set:
    lr: 0.0052
    weight_decay: 0.00014
    model.dropout: 0.42
    sampler.refresh: 1
  fixed:
    monitor: expected-hits@10
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: gcn
  sampler: uniform
  loss: bce
  split: random
  cell: citeseer / gcn / USNS-D
  trials: 6
  valid:
    expected-hits@10: 0.6665990953608923
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.refresh: 10
  fixed:
    monitor: expected-hits@10
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: gcn
  sampler: random-walk
  loss: bce
  split: random
  cell: citeseer / gcn / RWNS-D
  trials: 6
  valid:
    expected-hits@10: 0.6745643446078313
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
    sampler.refresh: 1
    sampler.scope: global
    sampler.length: 5
  fixed:
    monitor: expected-hits@10
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler random-walk: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: gcn
  sampler: mcns
  loss: bce
  split: random
  cell: citeseer / gcn / MCNS-D
  trials: 6
  valid:
    expected-hits@10: 0.6584250918366028
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.alpha: 0.75
    sampler.steps: 3
  fixed:
    monitor: expected-hits@10
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler mcns: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: gcn
  sampler: rans
  loss: bce
  split: random
  cell: citeseer / gcn / RANS
  trials: 6
  valid:
    expected-hits@10: 0.652199716890149
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.delta: 0.05
    sampler.eta: 0.8
    sampler.oversample: 2
  fixed:
    monitor: expected-hits@10
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: chameleon
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: chameleon / gcn / UNS-S
  trials: 6
  valid:
    expected-hits@10: 0.6871777625740665
  set:
    lr: 0.0052
    weight_decay: 0.00014
    model.dropout: 0.42
  fixed:
    monitor: expected-hits@10
    epochs: 200
    patience: 30
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: chameleon
  model: gcn
  sampler: uniform
  loss: bce
  split: random
  cell: chameleon / gcn / USNS-S
  trials: 6
  valid:
    expected-hits@10: 0.5482044153686285
  set:
    lr: 0.0052
    weight_decay: 0.00014
    model.dropout: 0.42
  fixed:
    monitor: expected-hits@10
    epochs: 200
    patience: 30
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: chameleon
  model: gcn
  sampler: random-walk
  loss: bce
  split: random
  cell: chameleon / gcn / RWNS-S
  trials: 6
  valid:
    expected-hits@10: 0.5045149263534097
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.scope: global
    sampler.length: 5
  fixed:
    monitor: expected-hits@10
    epochs: 200
    patience: 30
    sampler.refresh: never
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler random-walk: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: chameleon
  model: gcn
  sampler: feature-similarity
  loss: bce
  split: random
  cell: chameleon / gcn / PNS-S
  trials: 6
  valid:
    expected-hits@10: 0.5901104098189918
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.88
  fixed:
    monitor: expected-hits@10
    epochs: 200
    patience: 30
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler feature-similarity: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: chameleon
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: chameleon / gcn / UNS-D
  trials: 6
  valid:
    expected-hits@10: 0.8787859333757093
  set:
    lr: 0.003
    weight_decay: 0.0
    model.dropout: 0.2
    sampler.refresh: 1
  fixed:
    monitor: expected-hits@10
    epochs: 200
    patience: 30
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: chameleon
  model: gcn
  sampler: uniform
  loss: bce
  split: random
  cell: chameleon / gcn / USNS-D
  trials: 6
  valid:
    expected-hits@10: 0.804093023620881
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
    sampler.refresh: 1
  fixed:
    monitor: expected-hits@10
    epochs: 200
    patience: 30
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: chameleon
  model: gcn
  sampler: random-walk
  loss: bce
  split: random
  cell: chameleon / gcn / RWNS-D
  trials: 6
  valid:
    expected-hits@10: 0.6590245392512847
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
    sampler.refresh: 1
    sampler.scope: global
    sampler.length: 5
  fixed:
    monitor: expected-hits@10
    epochs: 200
    patience: 30
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler random-walk: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: chameleon
  model: gcn
  sampler: mcns
  loss: bce
  split: random
  cell: chameleon / gcn / MCNS-D
  trials: 6
  valid:
    expected-hits@10: 0.8479473114722702
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
    sampler.alpha: 0.66
    sampler.steps: 6
  fixed:
    monitor: expected-hits@10
    epochs: 200
    patience: 30
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler mcns: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: chameleon
  model: gcn
  sampler: rans
  loss: bce
  split: random
  cell: chameleon / gcn / RANS
  trials: 6
  valid:
    expected-hits@10: 0.8854818084843242
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
    sampler.delta: 0.14
    sampler.eta: 0.76
    sampler.oversample: 4
  fixed:
    monitor: expected-hits@10
    epochs: 200
    patience: 30
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cornell
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: cornell / gcn / UNS-S
  trials: 6
  valid:
    expected-hits@10: 0.7296822078454944
  set:
    lr: 0.003
    weight_decay: 0.0
    model.dropout: 0.2
  fixed:
    monitor: expected-hits@10
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cornell
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: cornell / gcn / UNS-D
  trials: 6
  valid:
    expected-hits@10: 0.7296822078454944
  set:
    lr: 0.003
    weight_decay: 0.0
    model.dropout: 0.2
    sampler.refresh: 10
  fixed:
    monitor: expected-hits@10
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cornell
  model: gcn
  sampler: rans
  loss: bce
  split: random
  cell: cornell / gcn / RANS
  trials: 6
  valid:
    expected-hits@10: 0.7416780690898475
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.delta: 0.05
    sampler.eta: 0.8
    sampler.oversample: 2
  fixed:
    monitor: expected-hits@10
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: texas
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: texas / gcn / UNS-S
  trials: 6
  valid:
    expected-hits@10: 0.7671523992822
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
  fixed:
    monitor: expected-hits@10
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: texas
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: texas / gcn / UNS-D
  trials: 6
  valid:
    expected-hits@10: 0.7642193374421149
  set:
    lr: 0.0052
    weight_decay: 0.00014
    model.dropout: 0.42
    sampler.refresh: 2
  fixed:
    monitor: expected-hits@10
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: texas
  model: gcn
  sampler: rans
  loss: bce
  split: random
  cell: texas / gcn / RANS
  trials: 6
  valid:
    expected-hits@10: 0.7743267751033106
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
    sampler.delta: 0.05
    sampler.eta: 0.8
    sampler.oversample: 2
  fixed:
    monitor: expected-hits@10
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: wisconsin
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: wisconsin / gcn / UNS-S
  trials: 6
  valid:
    expected-hits@10: 0.7942167466877199
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.88
  fixed:
    monitor: expected-hits@10
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: wisconsin
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: wisconsin / gcn / UNS-D
  trials: 6
  valid:
    expected-hits@10: 0.7516906980770892
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.refresh: 2
  fixed:
    monitor: expected-hits@10
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: wisconsin
  model: gcn
  sampler: rans
  loss: bce
  split: random
  cell: wisconsin / gcn / RANS
  trials: 6
  valid:
    expected-hits@10: 0.7020847026914063
  set:
    lr: 0.0037
    weight_decay: 0.00047
    model.dropout: 0.67
    sampler.delta: 0.14
    sampler.eta: 0.58
    sampler.oversample: 4
  fixed:
    monitor: expected-hits@10
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
  at_edge:
  - model.dropout
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: pubmed
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: pubmed / gcn / UNS-S
  trials: 2
  valid:
    expected-hits@100: 0.7419559387920649
  set:
    lr: 0.003
    weight_decay: 0.0
    model.dropout: 0.2
  fixed:
    monitor: expected-hits@100
    epochs: 200
    patience: 30
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: pubmed
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: pubmed / gcn / UNS-D
  trials: 2
  valid:
    expected-hits@100: 0.769170300095941
  set:
    lr: 0.003
    weight_decay: 0.0
    model.dropout: 0.2
    sampler.refresh: 1
  fixed:
    monitor: expected-hits@100
    epochs: 200
    patience: 30
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: pubmed
  model: gcn
  sampler: rans
  loss: bce
  split: random
  cell: pubmed / gcn / RANS
  trials: 2
  valid:
    expected-hits@100: 0.7629385987178186
  set:
    lr: 0.003
    weight_decay: 0.0
    model.dropout: 0.2
    sampler.delta: 0.05
    sampler.eta: 0.8
    sampler.oversample: 2
  fixed:
    monitor: expected-hits@100
    epochs: 200
    patience: 30
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: squirrel
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: squirrel / gcn / UNS-S
  trials: 2
  valid:
    expected-hits@100: 0.8548355197008402
  set:
    lr: 0.003
    weight_decay: 0.0
    model.dropout: 0.2
  fixed:
    monitor: expected-hits@100
    epochs: 200
    patience: 30
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: squirrel
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: squirrel / gcn / UNS-D
  trials: 2
  valid:
    expected-hits@100: 0.89053001277039
  set:
    lr: 0.003
    weight_decay: 0.0
    model.dropout: 0.2
    sampler.refresh: 1
  fixed:
    monitor: expected-hits@100
    epochs: 200
    patience: 30
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: squirrel
  model: gcn
  sampler: rans
  loss: bce
  split: random
  cell: squirrel / gcn / RANS
  trials: 2
  valid:
    expected-hits@100: 0.8893485056817457
  set:
    lr: 0.003
    weight_decay: 0.0
    model.dropout: 0.2
    sampler.delta: 0.05
    sampler.eta: 0.8
    sampler.oversample: 2
  fixed:
    monitor: expected-hits@100
    epochs: 200
    patience: 30
    model.remove_targets: false
    model.layers: 2
    model.input_dropout: 0.0
    model.output_dropout: 0.0
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
