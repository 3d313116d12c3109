format: 1
winners:
- dataset: movielens
  model: mf
  sampler: unbiased
  loss: unbiased
  cell: movielens / mf / (E) Sampling for unbiased case
  trials: 8
  valid:
    recall@20: 0.16954213669542137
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
    sampler.k: 8
    sampler.tau: 64.0
