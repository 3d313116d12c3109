format: 2
winners:
- dataset: movielens
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: movielens / mf / Full method
  trials: 4
  valid:
    recall@20: 0.17601194426011943
  set:
    lr: 0.0026
    l2: 0.006
  fixed:
    loss.prior_ratio: 20.0
    loss.moment_weight: 10.0
    loss.order_weight: 0.1
    loss.co_train: true
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: movielens / mf / (A) Removing adaptive reweight
  trials: 4
  valid:
    recall@20: 0.16738553417385535
  set:
    lr: 0.00068
    l2: 0.00039
  fixed:
    loss.prior_ratio: 20.0
    loss.moment_weight: 10.0
    loss.order_weight: 0.1
    loss.co_train: true
    loss.adaptive: false
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: movielens / mf / (B) Constant propensity score
  trials: 4
  valid:
    recall@20: 0.1670537491705375
  set:
    lr: 0.0026
    l2: 0.006
  fixed:
    loss.prior_ratio: 20.0
    loss.moment_weight: 10.0
    loss.order_weight: 0.1
    loss.co_train: true
    loss.propensity: constant
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: movielens / mf / (C) Propensity w/o regularization
  trials: 4
  valid:
    recall@20: 0.16854678168546783
  set:
    lr: 0.0018
    l2: 0.0045
  fixed:
    loss.prior_ratio: 20.0
    loss.moment_weight: 0.0
    loss.order_weight: 0.0
    loss.co_train: true
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: movielens / mf / (D) Uninformative class prior
  trials: 4
  valid:
    recall@20: 0.1771731917717319
  set:
    lr: 0.0026
    l2: 0.006
  fixed:
    loss.prior_ratio: 20.0
    loss.moment_weight: 10.0
    loss.order_weight: 0.1
    loss.co_train: true
    loss.prior: 0.5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: unbiased
  loss: softmax
  split: published
  cell: movielens / mf / (E) Sampling for unbiased case
  trials: 4
  valid:
    recall@20: 0.16738553417385535
  set:
    lr: 0.00068
    l2: 0.00039
  fixed:
    loss.tau: 64.0
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler unbiased: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: movielens / mf / Full method at the paper's prior
  trials: 4
  valid:
    recall@20: 0.17020570670205706
  set:
    lr: 0.0026
    l2: 0.006
  fixed:
    loss.prior_ratio: 4.0
    loss.moment_weight: 10.0
    loss.order_weight: 0.1
    loss.co_train: true
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: movielens / mf / Full method as printed
  trials: 4
  valid:
    recall@20: 0.0789648307896483
  set:
    lr: 0.00068
    l2: 0.00039
  fixed:
    loss.form: printed
    loss.prior_ratio: 20.0
    loss.moment_weight: 100.0
    loss.order_weight: 1.0
    loss.co_train: false
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
