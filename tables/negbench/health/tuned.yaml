format: 2
winners:
- dataset: amazon-health
  model: mf
  sampler: shared
  loss: softmax
  split: published
  cell: amazon-health / mf / softmax
  trials: 16
  valid:
    recall@20: 0.19053084693300185
  set:
    lr: 0.0026
    l2: 0.006
    loss.temperature: null
  fixed:
    sampler.k: 1000
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss softmax: 1
  optuna: 5.1.0
