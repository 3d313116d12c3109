format: 1
winners:
- dataset: simulated
  model: lightgcn
  sampler: dns
  loss: bpr
  cell: simulated / lightgcn / dns
  trials: 2
  valid:
    recall@20: 0.6759259259259259
  set:
    epochs: 2
    batch_size: 256
    lr: 0.01
    l2: 0.0004
    weight_decay: 0.0
    patience: 15
    eval_every: 1
    monitor: recall@20
    track: false
    model.dim: 4
    model.unit_length: false
    model.init_std: 0.1
    model.layers: 2
    sampler.k: 1
    sampler.pool: 8
    sampler.top: 1
