format: 1
winners:
- dataset: cora
  model: gcn
  sampler: uniform-pairs
  loss: bce
  cell: cora / gcn / UNS-S
  trials: 1
  valid:
    hits@20: 0.7058823529411765
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
- dataset: cora
  model: gcn
  sampler: uniform
  loss: bce
  cell: cora / gcn / USNS-S
  trials: 1
  valid:
    hits@20: 0.6850094876660342
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
    sampler.even_anchors: false
- dataset: cora
  model: gcn
  sampler: random-walk
  loss: bce
  cell: cora / gcn / RWNS-S
  trials: 6
  valid:
    hits@20: 0.6907020872865275
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
    sampler.scope: global
    sampler.walks: 10
    sampler.length: 10
- dataset: cora
  model: gcn
  sampler: feature-similarity
  loss: bce
  cell: cora / gcn / PNS-S
  trials: 1
  valid:
    hits@20: 0.6736242884250474
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
- dataset: cora
  model: gcn
  sampler: uniform-pairs
  loss: bce
  cell: cora / gcn / UNS-D
  trials: 4
  valid:
    hits@20: 0.7191650853889943
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: 5
- dataset: cora
  model: gcn
  sampler: uniform
  loss: bce
  cell: cora / gcn / USNS-D
  trials: 4
  valid:
    hits@20: 0.7172675521821632
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: 5
    sampler.even_anchors: false
- dataset: cora
  model: gcn
  sampler: random-walk
  loss: bce
  cell: cora / gcn / RWNS-D
  trials: 8
  valid:
    hits@20: 0.7267552182163188
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: 1
    sampler.scope: global
    sampler.walks: 10
    sampler.length: 5
- dataset: cora
  model: gcn
  sampler: mcns
  loss: bce
  cell: cora / gcn / MCNS-D
  trials: 8
  valid:
    hits@20: 0.74573055028463
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.alpha: 1.0
    sampler.steps: 5
    sampler.nearby: 100
- dataset: cora
  model: gcn
  sampler: rans
  loss: bce
  cell: cora / gcn / RANS
  trials: 8
  valid:
    hits@20: 0.7096774193548387
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.delta: 0.05
    sampler.eta: 0.8
    sampler.oversample: 2
    sampler.base: null
    sampler.base_settings: {}
- dataset: citeseer
  model: gcn
  sampler: uniform-pairs
  loss: bce
  cell: citeseer / gcn / UNS-S
  trials: 1
  valid:
    hits@20: 0.6703296703296703
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
- dataset: citeseer
  model: gcn
  sampler: uniform
  loss: bce
  cell: citeseer / gcn / USNS-S
  trials: 1
  valid:
    hits@20: 0.6989010989010989
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
    sampler.even_anchors: false
- dataset: citeseer
  model: gcn
  sampler: random-walk
  loss: bce
  cell: citeseer / gcn / RWNS-S
  trials: 6
  valid:
    hits@20: 0.7384615384615385
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
    sampler.scope: global
    sampler.walks: 10
    sampler.length: 5
- dataset: citeseer
  model: gcn
  sampler: feature-similarity
  loss: bce
  cell: citeseer / gcn / PNS-S
  trials: 1
  valid:
    hits@20: 0.7098901098901099
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
- dataset: citeseer
  model: gcn
  sampler: uniform-pairs
  loss: bce
  cell: citeseer / gcn / UNS-D
  trials: 4
  valid:
    hits@20: 0.7230769230769231
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: 1
- dataset: citeseer
  model: gcn
  sampler: uniform
  loss: bce
  cell: citeseer / gcn / USNS-D
  trials: 4
  valid:
    hits@20: 0.7252747252747253
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: 1
    sampler.even_anchors: false
- dataset: citeseer
  model: gcn
  sampler: random-walk
  loss: bce
  cell: citeseer / gcn / RWNS-D
  trials: 8
  valid:
    hits@20: 0.7626373626373626
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: 10
    sampler.scope: global
    sampler.walks: 10
    sampler.length: 10
- dataset: citeseer
  model: gcn
  sampler: mcns
  loss: bce
  cell: citeseer / gcn / MCNS-D
  trials: 8
  valid:
    hits@20: 0.7032967032967034
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.alpha: 0.75
    sampler.steps: 2
    sampler.nearby: 100
- dataset: citeseer
  model: gcn
  sampler: rans
  loss: bce
  cell: citeseer / gcn / RANS
  trials: 8
  valid:
    hits@20: 0.7098901098901099
  set:
    epochs: 500
    batch_size: 4096
    lr: 0.003
    schedule: constant
    l2: 0.0
    weight_decay: 0.0001
    patience: 100
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.5
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.delta: 0.5
    sampler.eta: 0.8
    sampler.oversample: 10
    sampler.base: null
    sampler.base_settings: {}
- dataset: chameleon
  model: gcn
  sampler: uniform-pairs
  loss: bce
  cell: chameleon / gcn / UNS-S
  trials: 1
  valid:
    hits@20: 0.8007650621613006
  set:
    epochs: 200
    batch_size: 4096
    lr: 0.01
    schedule: constant
    l2: 0.0
    weight_decay: 0.0
    patience: 30
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.2
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
- dataset: chameleon
  model: gcn
  sampler: uniform-pairs
  loss: bce
  cell: chameleon / gcn / UNS-D
  trials: 4
  valid:
    hits@20: 0.9279566464775263
  set:
    epochs: 200
    batch_size: 4096
    lr: 0.01
    schedule: constant
    l2: 0.0
    weight_decay: 0.0
    patience: 30
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.2
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: 1
- dataset: chameleon
  model: gcn
  sampler: rans
  loss: bce
  cell: chameleon / gcn / RANS
  trials: 8
  valid:
    hits@20: 0.9171182658591011
  set:
    epochs: 200
    batch_size: 4096
    lr: 0.01
    schedule: constant
    l2: 0.0
    weight_decay: 0.0
    patience: 30
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.2
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.delta: 0.05
    sampler.eta: 0.8
    sampler.oversample: 10
    sampler.base: null
    sampler.base_settings: {}
- dataset: chameleon
  model: gcn
  sampler: uniform
  loss: bce
  cell: chameleon / gcn / USNS-S
  trials: 1
  valid:
    hits@20: 0.6209754542556583
  set:
    epochs: 200
    batch_size: 4096
    lr: 0.01
    schedule: constant
    l2: 0.0
    weight_decay: 0.0
    patience: 30
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.2
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
    sampler.even_anchors: false
- dataset: chameleon
  model: gcn
  sampler: random-walk
  loss: bce
  cell: chameleon / gcn / RWNS-S
  trials: 6
  valid:
    hits@20: 0.5792158112846669
  set:
    epochs: 200
    batch_size: 4096
    lr: 0.01
    schedule: constant
    l2: 0.0
    weight_decay: 0.0
    patience: 30
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.2
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
    sampler.scope: global
    sampler.walks: 10
    sampler.length: 5
- dataset: chameleon
  model: gcn
  sampler: feature-similarity
  loss: bce
  cell: chameleon / gcn / PNS-S
  trials: 1
  valid:
    hits@20: 0.5852725533949633
  set:
    epochs: 200
    batch_size: 4096
    lr: 0.01
    schedule: constant
    l2: 0.0
    weight_decay: 0.0
    patience: 30
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.2
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: never
- dataset: chameleon
  model: gcn
  sampler: uniform
  loss: bce
  cell: chameleon / gcn / USNS-D
  trials: 4
  valid:
    hits@20: 0.8833280204016576
  set:
    epochs: 200
    batch_size: 4096
    lr: 0.01
    schedule: constant
    l2: 0.0
    weight_decay: 0.0
    patience: 30
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.2
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: 5
    sampler.even_anchors: false
- dataset: chameleon
  model: gcn
  sampler: random-walk
  loss: bce
  cell: chameleon / gcn / RWNS-D
  trials: 8
  valid:
    hits@20: 0.7787695250239082
  set:
    epochs: 200
    batch_size: 4096
    lr: 0.01
    schedule: constant
    l2: 0.0
    weight_decay: 0.0
    patience: 30
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.2
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.k: 1
    sampler.refresh: 1
    sampler.scope: global
    sampler.walks: 10
    sampler.length: 5
- dataset: chameleon
  model: gcn
  sampler: mcns
  loss: bce
  cell: chameleon / gcn / MCNS-D
  trials: 8
  valid:
    hits@20: 0.9008606949314631
  set:
    epochs: 200
    batch_size: 4096
    lr: 0.01
    schedule: constant
    l2: 0.0
    weight_decay: 0.0
    patience: 30
    to_beat: null
    eval_every: 1
    monitor: hits@20
    monitor_users: null
    track: false
    model.dim: 256
    model.unit_length: false
    model.layers: 2
    model.dropout: 0.2
    model.decoder: mlp
    model.decoder_layers: 2
    model.decoder_dropout: 0.3
    sampler.alpha: 0.25
    sampler.steps: 10
    sampler.nearby: 100
