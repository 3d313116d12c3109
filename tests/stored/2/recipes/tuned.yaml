format: 2
winners:
- dataset: simulated
  model: mf
  sampler: debiased
  loss: debiased
  split: random
  trials: 3
  valid:
    recall@20: 0.19047619047619047
  set:
    lr: 0.003
    l2: 0.003
    loss.prior_ratio: 4.0
    loss.co_train: true
    loss.moment_weight: 10.0
    loss.order_weight: 0.1
  fixed:
    epochs: 3
    model.dim: 4
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: simulated
  model: mf
  sampler: unbiased
  loss: softmax
  split: random
  trials: 3
  valid:
    recall@20: 0.19047619047619047
  set:
    lr: 0.003
    l2: 0.003
    loss.tau: null
  fixed:
    epochs: 3
    model.dim: 4
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler unbiased: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: simulated
  model: mf
  sampler: logq
  loss: logq
  split: random
  trials: 3
  valid:
    recall@20: 0.38095238095238093
  set:
    lr: 0.003
    l2: 0.003
    model.unit_length: true
    loss.temperature: 0.18
    loss.form: original
  fixed:
    epochs: 3
    model.dim: 4
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler logq: 1
    loss logq: 1
  optuna: 5.1.0
