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
    recall@20: 0.1942030381081754
  set:
    lr: 0.0084
    l2: 0.00064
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
- dataset: amazon-health
  model: mf
  sampler: shared
  loss: sl-at-k
  split: published
  cell: amazon-health / mf / sl-at-k
  trials: 16
  valid:
    recall@20: 0.2023204238965981
  set:
    lr: 0.00068
    l2: 0.00039
    loss.temperature: 0.2
    loss.weight_temperature: 2.5
  fixed:
    sampler.k: 1000
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss sl-at-k: 1
  optuna: 5.1.0
