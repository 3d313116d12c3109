format: 1
winners:
- dataset: simulated
  model: mf
  sampler: debiased
  loss: debiased
  trials: 3
  valid:
    recall@20: 0.19047619047619047
  set:
    epochs: 3
    batch_size: 256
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
    model.dim: 4
    model.unit_length: false
    model.init_std: 0.01
    sampler.k: 8
    sampler.tau: null
    sampler.form: normalised
    sampler.prior_ratio: 4.0
    sampler.prior: null
    sampler.adaptive: true
    sampler.propensity: learned
    sampler.co_train: true
    sampler.moment_weight: 10.0
    sampler.order_weight: 0.1
    sampler.hidden: 32
    sampler.floor: 0.01
- dataset: simulated
  model: mf
  sampler: unbiased
  loss: unbiased
  trials: 3
  valid:
    recall@20: 0.19047619047619047
  set:
    epochs: 3
    batch_size: 256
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
    model.dim: 4
    model.unit_length: false
    model.init_std: 0.01
    sampler.k: 8
    sampler.tau: null
- dataset: simulated
  model: mf
  sampler: logq
  loss: softmax
  trials: 3
  valid:
    recall@20: 0.38095238095238093
  set:
    epochs: 3
    batch_size: 256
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
    model.dim: 4
    model.unit_length: true
    model.init_std: 0.01
    sampler.k: 128
    sampler.uniform: 0
    sampler.form: corrected
    loss.cosine: false
    loss.temperature: 0.2
