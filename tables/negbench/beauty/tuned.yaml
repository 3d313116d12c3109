format: 2
winners:
- dataset: beauty
  model: sasrec
  sampler: uniform
  loss: bce
  split: leave-one-out
  cell: beauty / sasrec / uniform
  trials: 3
  valid:
    ndcg@10: 0.042678013648224024
  set:
    lr: 0.0018
    model.dropout: 0.46
    sampler.refresh: 1
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler uniform: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: beauty
  model: sasrec
  sampler: popularity
  loss: bce
  split: leave-one-out
  cell: beauty / sasrec / popularity
  trials: 3
  valid:
    ndcg@10: 0.04215240928806949
  set:
    lr: 0.0018
    model.dropout: 0.46
    sampler.exponent: 0.59
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler popularity: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: beauty
  model: sasrec
  sampler: dns
  loss: bce
  split: leave-one-out
  cell: beauty / sasrec / dns
  trials: 3
  valid:
    ndcg@10: 0.05893864176474711
  set:
    lr: 0.0018
    model.dropout: 0.46
    sampler.pool: 16
    sampler.top: 1
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler dns: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: beauty
  model: sasrec
  sampler: ahns
  loss: bce
  split: leave-one-out
  cell: beauty / sasrec / ahns
  trials: 3
  valid:
    ndcg@10: 0.051886053805434866
  set:
    lr: 0.0018
    model.dropout: 0.46
    sampler.pool: 18
    sampler.alpha: 0.74
    sampler.beta: 2.1
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler ahns: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: beauty
  model: sasrec
  sampler: unbiased
  loss: softmax
  split: leave-one-out
  cell: beauty / sasrec / unbiased
  trials: 3
  valid:
    ndcg@10: 0.05116358037446961
  set:
    lr: 0.0018
    model.dropout: 0.46
    loss.tau: null
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler unbiased: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: beauty
  model: sasrec
  sampler: debiased
  loss: debiased
  split: leave-one-out
  cell: beauty / sasrec / debiased
  trials: 3
  valid:
    ndcg@10: 0.05226679799396161
  set:
    lr: 0.003
    model.dropout: 0.5
    loss.prior_ratio: 4.0
    loss.co_train: true
    loss.moment_weight: 10.0
    loss.order_weight: 0.1
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: beauty
  model: sasrec
  sampler: in-batch
  loss: softmax
  split: leave-one-out
  cell: beauty / sasrec / in-batch
  trials: 3
  valid:
    ndcg@10: 0.043215378423856435
  set:
    lr: 0.0018
    rank_by: cosine
    model.dropout: 0.46
    loss.temperature: null
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler in-batch: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: beauty
  model: sasrec
  sampler: logq
  loss: logq
  split: leave-one-out
  cell: beauty / sasrec / logq
  trials: 3
  valid:
    ndcg@10: 0.06029175303785961
  set:
    lr: 0.003
    model.unit_length: false
    model.dropout: 0.5
    loss.temperature: null
    loss.form: original
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler logq: 1
    loss logq: 1
  optuna: 5.1.0
- dataset: beauty
  model: sasrec
  sampler: mixed
  loss: logq
  split: leave-one-out
  cell: beauty / sasrec / mixed
  trials: 3
  valid:
    ndcg@10: 0.06448792580887962
  set:
    lr: 0.003
    model.dropout: 0.5
    loss.temperature: null
    loss.form: corrected
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler mixed: 1
    loss logq: 1
  optuna: 5.1.0
- dataset: beauty
  model: sasrec
  sampler: shared
  loss: softmax
  split: leave-one-out
  cell: beauty / sasrec / shared
  trials: 3
  valid:
    ndcg@10: 0.06189220290466313
  set:
    lr: 0.0018
    model.dropout: 0.46
    loss.temperature: 0.13
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler shared: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: beauty
  model: sasrec
  sampler: full
  loss: softmax
  split: leave-one-out
  cell: beauty / sasrec / full
  trials: 3
  valid:
    ndcg@10: 0.0686114250859838
  set:
    lr: 0.0018
    model.dropout: 0.46
    loss.temperature: 1.1
  fixed:
    epochs: 100
    eval_every: 2
    patience: 10
  revisions:
    task next-item: 1
    model most-popular: 1
    model sasrec: 1
    sampler full: 1
    loss softmax: 1
  optuna: 5.1.0
