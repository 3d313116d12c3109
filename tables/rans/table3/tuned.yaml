format: 2
winners:
- dataset: cora
  model: neo-gnn
  sampler: uniform-pairs
  loss: bce
  cell: cora / neo-gnn / UNS
  trials: 4
  valid:
    hits@100: 0.8952569169960475
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    eval_every: 1
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    model.beta: 0.1
    sampler.k: 1
    sampler.refresh: 1
- dataset: citeseer
  model: neo-gnn
  sampler: uniform-pairs
  loss: bce
  cell: citeseer / neo-gnn / UNS
  trials: 4
  valid:
    hits@100: 0.9373297002724795
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.01
    schedule: constant
    l2: 0.0
    weight_decay: 0.0
    patience: 100
    eval_every: 1
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.0
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    model.beta: 0.1
    sampler.k: 1
    sampler.refresh: 1
- dataset: cora
  model: gcn
  sampler: rans
  loss: bce
  split: random
  cell: cora / gcn / RANS
  trials: 8
  valid:
    hits@100: 0.8596837944664032
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
    sampler.delta: 0.05
    sampler.eta: 0.8
    sampler.oversample: 2
  fixed:
    monitor: hits@100
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: gcn
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: cora / gcn / UNS
  trials: 1
  valid:
    hits@100: 0.8537549407114624
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
  fixed:
    monitor: hits@100
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: buddy
  sampler: rans
  loss: bce
  split: random
  cell: cora / buddy / RANS
  trials: 8
  valid:
    hits@100: 0.9229249011857708
  set:
    lr: 0.00011
    model.dropout: 0.33
    model.structure_dropout: 0.13
    sampler.delta: 0.19
    sampler.eta: 0.37
    sampler.oversample: 5
  fixed:
    monitor: hits@100
  revisions:
    task link: 1
    model common-neighbours: 1
    model buddy: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: cora
  model: buddy
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: cora / buddy / UNS
  trials: 1
  valid:
    hits@100: 0.9209486166007905
  set:
    lr: 0.00011
    model.dropout: 0.33
    model.structure_dropout: 0.13
  fixed:
    monitor: hits@100
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model buddy: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: gcn
  sampler: rans
  loss: bce
  split: random
  cell: citeseer / gcn / RANS
  trials: 8
  valid:
    hits@100: 0.9128065395095368
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
    sampler.delta: 0.05
    sampler.eta: 0.8
    sampler.oversample: 2
  fixed:
    monitor: hits@100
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
  cell: citeseer / gcn / UNS
  trials: 1
  valid:
    hits@100: 0.9046321525885559
  set:
    lr: 0.0051
    weight_decay: 1.9e-05
    model.dropout: 0.45
  fixed:
    monitor: hits@100
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model gcn: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: buddy
  sampler: rans
  loss: bce
  split: random
  cell: citeseer / buddy / RANS
  trials: 8
  valid:
    hits@100: 0.9645776566757494
  set:
    lr: 0.00065
    model.dropout: 0.46
    model.structure_dropout: 0.4
    sampler.delta: 0.1
    sampler.eta: 0.88
    sampler.oversample: 18
  fixed:
    monitor: hits@100
  revisions:
    task link: 1
    model common-neighbours: 1
    model buddy: 1
    sampler rans: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: citeseer
  model: buddy
  sampler: uniform-pairs
  loss: bce
  split: random
  cell: citeseer / buddy / UNS
  trials: 1
  valid:
    hits@100: 0.9536784741144414
  set:
    lr: 0.00065
    model.dropout: 0.46
    model.structure_dropout: 0.4
  fixed:
    monitor: hits@100
    sampler.refresh: never
  revisions:
    task link: 1
    model common-neighbours: 1
    model buddy: 1
    sampler uniform-pairs: 1
    loss bce: 1
  optuna: 5.1.0
