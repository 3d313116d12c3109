format: 2
winners:
- dataset: movielens
  model: mf
  sampler: uniform
  loss: bpr
  cell: movielens / mf / RNS
  trials: 8
  valid:
    recall@20: 0.1585932315859323
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.001
    schedule: constant
    l2: 0.001
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 2
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.01
    sampler.k: 1
    sampler.refresh: 1
    sampler.even_anchors: false
- dataset: movielens
  model: mf
  sampler: popularity
  loss: bpr
  cell: movielens / mf / PNS
  trials: 8
  valid:
    recall@20: 0.1612475116124751
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.003
    schedule: constant
    l2: 0.003
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 2
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.01
    sampler.k: 1
    sampler.refresh: 1
    sampler.exponent: 0.5
- dataset: movielens
  model: mf
  sampler: logq
  loss: logq
  cell: movielens / mf / LogQ
  trials: 8
  valid:
    recall@20: 0.15079628400796283
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.003
    schedule: constant
    l2: 0.003
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 2
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.01
    sampler.k: 128
    sampler.uniform: 0
    sampler.form: original
    loss.cosine: false
    loss.temperature: null
- dataset: movielens
  model: mf
  sampler: dns
  loss: bpr
  cell: movielens / mf / DNS
  trials: 8
  valid:
    recall@20: 0.17551426675514267
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.001
    schedule: constant
    l2: 0.0003
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 2
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.01
    sampler.k: 1
    sampler.pool: 16
    sampler.top: 1
- dataset: movielens
  model: mf
  sampler: mcns
  loss: hinge
  cell: movielens / mf / MCNS
  trials: 8
  valid:
    recall@20: 0.16489714664897145
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.001
    schedule: constant
    l2: 0.01
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 2
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.01
    sampler.alpha: 0.75
    sampler.steps: 10
    sampler.nearby: 100
    loss.margin: 0.5
- dataset: movielens
  model: mf
  sampler: ahns
  loss: bpr
  cell: movielens / mf / AHNS
  trials: 8
  valid:
    recall@20: 0.17269409422694093
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.003
    schedule: constant
    l2: 0.003
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 2
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.01
    sampler.k: 1
    sampler.pool: 8
    sampler.alpha: 0.5
    sampler.beta: 16.0
    sampler.p: -2.0
- dataset: movielens
  model: mf
  sampler: irgan
  loss: bce
  cell: movielens / mf / IRGAN
  trials: 8
  valid:
    recall@20: 0.1544459190444592
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.01
    schedule: constant
    l2: 0.01
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 2
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.01
    sampler.k: 1
    sampler.refresh: 1
    sampler.dim: 32
    sampler.temperature: 1.0
    sampler.generator_lr: 0.0001
    sampler.generator_batch: 64
- dataset: movielens
  model: mf
  sampler: mixgcf
  loss: bpr
  cell: movielens / mf / MixGCF
  trials: 8
  valid:
    recall@20: 0.17236230922362308
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.003
    schedule: constant
    l2: 0.003
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 2
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.01
    sampler.pool: 16
- dataset: movielens
  model: mf
  sampler: debiased
  loss: debiased
  cell: movielens / mf / Debiased
  trials: 8
  valid:
    recall@20: 0.17186463171864633
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.003
    schedule: constant
    l2: 0.003
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 2
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.01
    sampler.k: 8
    sampler.tau: null
    sampler.form: normalised
    sampler.prior_ratio: 20.0
    sampler.prior: null
    sampler.adaptive: true
    sampler.propensity: learned
    sampler.co_train: true
    sampler.moment_weight: 10.0
    sampler.order_weight: 0.1
    sampler.hidden: 32
    sampler.floor: 0.01
- dataset: movielens
  model: mf
  sampler: debiased
  loss: debiased
  cell: movielens / mf / Debiased as printed
  trials: 8
  valid:
    recall@20: 0.0789648307896483
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.001
    schedule: constant
    l2: 0.001
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 2
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.01
    sampler.k: 8
    sampler.tau: null
    sampler.form: printed
    sampler.prior_ratio: 20.0
    sampler.prior: null
    sampler.adaptive: true
    sampler.propensity: learned
    sampler.co_train: false
    sampler.moment_weight: 100.0
    sampler.order_weight: 1.0
    sampler.hidden: 32
    sampler.floor: 0.01
- dataset: movielens
  model: lightgcn
  sampler: uniform
  loss: bpr
  cell: movielens / lightgcn / RNS
  trials: 8
  valid:
    recall@20: 0.16605839416058393
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.003
    schedule: constant
    l2: 1.0e-05
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.k: 1
    sampler.refresh: 1
    sampler.even_anchors: false
- dataset: movielens
  model: lightgcn
  sampler: popularity
  loss: bpr
  cell: movielens / lightgcn / PNS
  trials: 8
  valid:
    recall@20: 0.16290643662906437
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.01
    schedule: constant
    l2: 0.0004
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.k: 1
    sampler.refresh: 1
    sampler.exponent: 0.5
- dataset: movielens
  model: lightgcn
  sampler: logq
  loss: logq
  cell: movielens / lightgcn / LogQ
  trials: 8
  valid:
    recall@20: 0.16323822163238222
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.03
    schedule: constant
    l2: 0.0004
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: true
    model.init_std: 0.1
    model.layers: 2
    sampler.k: 128
    sampler.uniform: 0
    sampler.form: corrected
    loss.cosine: false
    loss.temperature: 0.1
- dataset: movielens
  model: lightgcn
  sampler: dns
  loss: bpr
  cell: movielens / lightgcn / DNS
  trials: 8
  valid:
    recall@20: 0.17601194426011943
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.01
    schedule: constant
    l2: 0.0004
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.k: 1
    sampler.pool: 8
    sampler.top: 1
- dataset: movielens
  model: lightgcn
  sampler: mcns
  loss: hinge
  cell: movielens / lightgcn / MCNS
  trials: 8
  valid:
    recall@20: 0.17020570670205706
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.003
    schedule: constant
    l2: 0.0004
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.alpha: 0.75
    sampler.steps: 5
    sampler.nearby: 100
    loss.margin: 1.0
- dataset: movielens
  model: lightgcn
  sampler: ahns
  loss: bpr
  cell: movielens / lightgcn / AHNS
  trials: 8
  valid:
    recall@20: 0.1745189117451891
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.01
    schedule: constant
    l2: 0.0004
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.k: 1
    sampler.pool: 8
    sampler.alpha: 0.5
    sampler.beta: 16.0
    sampler.p: -2.0
- dataset: movielens
  model: lightgcn
  sampler: irgan
  loss: bce
  cell: movielens / lightgcn / IRGAN
  trials: 8
  valid:
    recall@20: 0.15560716655607165
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.01
    schedule: constant
    l2: 1.0e-05
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.k: 1
    sampler.refresh: 1
    sampler.dim: 32
    sampler.temperature: 0.5
    sampler.generator_lr: 0.0001
    sampler.generator_batch: 64
- dataset: movielens
  model: lightgcn
  sampler: nmrn
  loss: bpr
  cell: movielens / lightgcn / NMRN
  trials: 8
  valid:
    recall@20: 0.16340411413404113
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.003
    schedule: constant
    l2: 0.0004
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.pool: 4
    sampler.dim: 32
- dataset: movielens
  model: lightgcn
  sampler: mixgcf
  loss: bpr
  cell: movielens / lightgcn / MixGCF
  trials: 8
  valid:
    recall@20: 0.17468480424684804
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.01
    schedule: constant
    l2: 0.001
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.pool: 8
- dataset: movielens
  model: lightgcn
  sampler: debiased
  loss: debiased
  cell: movielens / lightgcn / Debiased
  trials: 8
  valid:
    recall@20: 0.17352355673523556
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.01
    schedule: constant
    l2: 0.0004
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.k: 8
    sampler.tau: null
    sampler.form: normalised
    sampler.prior_ratio: 20.0
    sampler.prior: null
    sampler.adaptive: true
    sampler.propensity: learned
    sampler.co_train: true
    sampler.moment_weight: 10.0
    sampler.order_weight: 0.1
    sampler.hidden: 32
    sampler.floor: 0.01
- dataset: movielens
  model: lightgcn
  sampler: debiased
  loss: debiased
  cell: movielens / lightgcn / Debiased as printed
  trials: 8
  valid:
    recall@20: 0.07796947577969476
  set:
    epochs: 300
    batch_size: 8192
    lr: 0.01
    schedule: constant
    l2: 0.001
    weight_decay: 0.0
    patience: 16
    to_beat: null
    eval_every: 1
    monitor: recall@20
    monitor_users: 8192
    track: false
    model.dim: 64
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.k: 8
    sampler.tau: null
    sampler.form: printed
    sampler.prior_ratio: 3.0
    sampler.prior: null
    sampler.adaptive: true
    sampler.propensity: learned
    sampler.co_train: true
    sampler.moment_weight: 10.0
    sampler.order_weight: 0.1
    sampler.hidden: 32
    sampler.floor: 0.01
- dataset: movielens
  model: mf
  sampler: sensei
  loss: sensei
  split: published
  cell: movielens / mf / SENSEI
  trials: 8
  valid:
    recall@20: 0.16224286662242868
  set:
    lr: 0.0012
    l2: 0.017
    sampler.nearest: 1
    sampler.first_phase: 20
    sampler.first_margin: 0.25
    sampler.margin: 0.1
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler sensei: 2
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: nmrn
  loss: bpr
  split: published
  cell: movielens / mf / NMRN
  trials: 8
  valid:
    recall@20: 0.1683808891838089
  set:
    lr: 0.0018
    l2: 0.0045
    sampler.pool: 2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler nmrn: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: sensei
  loss: sensei
  split: published
  cell: movielens / lightgcn / SENSEI
  trials: 8
  valid:
    recall@20: 0.14897146648971465
  set:
    lr: 0.0063
    l2: 0.00031
    sampler.nearest: 7
    sampler.first_phase: 39
    sampler.first_margin: 0.27
    sampler.margin: 0.0021
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler sensei: 2
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: uniform
  loss: bpr
  split: random
  cell: lastfm-2k / mf / RNS
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.2476142408912135
  set:
    lr: 0.001
    l2: 0.008
  fixed:
    sampler.refresh: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler uniform: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: popularity
  loss: bpr
  split: random
  cell: lastfm-2k / mf / PNS
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.254168749780666
  set:
    lr: 0.003
    l2: 0.024
    sampler.exponent: 0.5
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler popularity: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: logq
  loss: logq
  split: random
  cell: lastfm-2k / mf / LogQ
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.2602675609116833
  set:
    lr: 0.003
    l2: 0.009
    model.unit_length: false
    loss.temperature: null
    loss.form: original
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler logq: 1
    loss logq: 1
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: dns
  loss: bpr
  split: random
  cell: lastfm-2k / mf / DNS
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.2738331046302061
  set:
    lr: 0.001
    l2: 0.0072
    sampler.pool: 16
    sampler.top: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler dns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: sensei
  loss: sensei
  split: random
  cell: lastfm-2k / mf / SENSEI
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.23191373992501207
  set:
    lr: 0.0012
    l2: 0.017
    sampler.nearest: 1
    sampler.first_phase: 20
    sampler.first_margin: 0.25
    sampler.margin: 0.1
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler sensei: 2
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: mcns
  loss: hinge
  split: random
  cell: lastfm-2k / mf / MCNS
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.2462532323643435
  set:
    lr: 0.001
    l2: 0.01
    sampler.alpha: 0.75
    sampler.steps: 10
    loss.margin: 0.5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler mcns: 1
    loss hinge: 1
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: ahns
  loss: bpr
  split: random
  cell: lastfm-2k / mf / AHNS
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.2728541602132584
  set:
    lr: 0.003
    l2: 0.024
    sampler.pool: 8
    sampler.alpha: 0.5
    sampler.beta: 16.0
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler ahns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: irgan
  loss: bce
  split: random
  cell: lastfm-2k / mf / IRGAN
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.2275831983964029
  set:
    lr: 0.01
    l2: 0.01
    sampler.temperature: 1.0
    sampler.generator_lr: 0.0001
  at_edge:
  - lr
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler irgan: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: nmrn
  loss: bpr
  split: random
  cell: lastfm-2k / mf / NMRN
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.2583514922484327
  set:
    lr: 0.0018
    l2: 0.0045
    sampler.pool: 2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler nmrn: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: mixgcf
  loss: bpr
  split: random
  cell: lastfm-2k / mf / MixGCF
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.27247090298620086
  set:
    lr: 0.003
    l2: 0.024
    sampler.pool: 16
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler mixgcf: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: debiased
  loss: debiased
  split: random
  cell: lastfm-2k / mf / Debiased
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.2652086596531041
  set:
    lr: 0.003
    l2: 0.024
    loss.prior_ratio: 4.0
    loss.co_train: true
    loss.moment_weight: 10.0
    loss.order_weight: 0.1
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: lastfm-2k
  model: mf
  sampler: debiased
  loss: debiased
  split: random
  cell: lastfm-2k / mf / Debiased as printed
  trials: 3
  started_from: movielens
  valid:
    recall@20: 0.1557282745285966
  set:
    lr: 0.001
    l2: 0.001
    loss.prior_ratio: 4.0
    loss.co_train: true
    loss.moment_weight: 10.0
    loss.order_weight: 0.1
  fixed:
    loss.form: printed
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
