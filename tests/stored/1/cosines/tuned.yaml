format: 1
winners:
- dataset: simulated
  model: mf
  sampler: in-batch
  loss: softmax
  trials: 3
  valid:
    recall@20: 0.3333333333333333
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
    sampler.k: 128
    sampler.uniform: 0
    loss.cosine: true
    loss.temperature: null
