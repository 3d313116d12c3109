format: 2
winners:
- dataset: movielens
  model: mf
  sampler: uniform
  loss: bpr
  split: published
  cell: movielens / mf / uniform
  trials: 3
  valid:
    recall@20: 0.1612475116124751
  set:
    lr: 0.0026
    l2: 0.006
    sampler.refresh: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler uniform: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: dns
  loss: bpr
  split: published
  cell: movielens / mf / dns
  trials: 3
  valid:
    recall@20: 0.17800265428002654
  set:
    lr: 0.0026
    l2: 0.006
    sampler.pool: 16
    sampler.top: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler dns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: ahns
  loss: bpr
  split: published
  cell: movielens / mf / ahns
  trials: 3
  valid:
    recall@20: 0.17402123424021235
  set:
    lr: 0.0026
    l2: 0.006
    sampler.pool: 8
    sampler.alpha: 0.5
    sampler.beta: 16.0
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler ahns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: popularity
  loss: bpr
  split: published
  cell: movielens / mf / popularity
  trials: 3
  valid:
    recall@20: 0.16141340411413405
  set:
    lr: 0.0026
    l2: 0.006
    sampler.exponent: 0.5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler popularity: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: mixgcf
  loss: bpr
  split: published
  cell: movielens / mf / mixgcf
  trials: 3
  valid:
    recall@20: 0.1803251493032515
  set:
    lr: 0.0026
    l2: 0.006
    sampler.pool: 16
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler mixgcf: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: warp
  loss: hinge
  split: published
  cell: movielens / mf / warp
  trials: 3
  valid:
    recall@20: 0.16572660915726609
  set:
    lr: 0.0026
    l2: 0.006
    sampler.draws: 65
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler warp: 1
    loss hinge: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: rans
  loss: bpr
  split: published
  cell: movielens / mf / rans
  trials: 3
  valid:
    recall@20: 0.16207697412076974
  set:
    lr: 0.0026
    l2: 0.006
    sampler.delta: 1.0
    sampler.eta: 0.37
    sampler.oversample: 3
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler rans: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: uniform-pairs
  loss: bpr
  split: published
  cell: movielens / mf / uniform-pairs
  trials: 3
  valid:
    recall@20: 0.15743198407431985
  set:
    lr: 0.003
    l2: 0.003
    sampler.refresh: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler uniform-pairs: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: random-walk
  loss: bpr
  split: published
  cell: movielens / mf / random-walk
  trials: 3
  valid:
    recall@20: 0.11778367617783676
  set:
    lr: 0.003
    l2: 0.003
    sampler.refresh: 1
    sampler.scope: global
    sampler.length: 5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler random-walk: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: unbiased
  loss: softmax
  split: published
  cell: movielens / mf / unbiased
  trials: 3
  valid:
    recall@20: 0.16639017916390178
  set:
    lr: 0.003
    l2: 0.003
    loss.tau: 9.8
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler unbiased: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: movielens
  model: ease
  sampler: ''
  loss: ''
  split: published
  cell: movielens / ease
  trials: 3
  valid:
    recall@20: 0.17850033178500332
  set:
    model.l2: 500.0
  revisions:
    task recommend: 1
    model most-popular: 1
    model ease: 1
  optuna: 5.1.0
- dataset: movielens
  model: ials
  sampler: ''
  loss: ''
  split: published
  cell: movielens / ials
  trials: 3
  valid:
    recall@20: 0.16357000663570007
  set:
    model.unobserved: 0.099
    model.l2: 0.012
  revisions:
    task recommend: 1
    model most-popular: 1
    model ials: 1
  optuna: 5.1.0
- dataset: movielens
  model: gf-cf
  sampler: ''
  loss: ''
  split: published
  cell: movielens / gf-cf
  trials: 3
  valid:
    recall@20: 0.15593895155938953
  set:
    model.rank: 256
    model.low_pass: 0.3
  revisions:
    task recommend: 1
    model most-popular: 1
    model gf-cf: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: shared
  loss: softmax
  split: published
  cell: movielens / mf / shared
  trials: 3
  valid:
    recall@20: 0.17932979429329796
  set:
    lr: 0.0026
    l2: 0.006
    loss.temperature: 0.13
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: recommended
  loss: bsl
  split: published
  cell: movielens / mf / recommended
  trials: 3
  valid:
    recall@20: 0.17783676177836763
  set:
    lr: 0.0026
    l2: 0.006
    loss.temperature: 0.109
    loss.r: 1.05
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler recommended: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: movielens / mf / debiased
  trials: 3
  valid:
    recall@20: 0.1705374917053749
  set:
    lr: 0.0026
    l2: 0.006
    loss.prior_ratio: 6.2
    loss.co_train: true
    loss.moment_weight: 27.0
    loss.order_weight: 0.25
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: in-batch
  loss: softmax
  split: published
  cell: movielens / mf / in-batch
  trials: 3
  valid:
    recall@20: 0.12358991373589914
  set:
    lr: 0.003
    l2: 0.003
    rank_by: score
    loss.temperature: 0.26
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler in-batch: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: logq
  loss: logq
  split: published
  cell: movielens / mf / logq
  trials: 3
  valid:
    recall@20: 0.15345056403450563
  set:
    lr: 0.0026
    l2: 0.006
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
- dataset: movielens
  model: mf
  sampler: shared
  loss: bsl
  split: published
  cell: movielens / mf / shared+bsl
  trials: 3
  valid:
    recall@20: 0.163735899137359
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: 0.13
    loss.r: 1.2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: full
  loss: softmax
  split: published
  cell: movielens / mf / full
  trials: 3
  valid:
    recall@20: 0.16887856668878568
  set:
    lr: 0.0026
    l2: 0.006
    loss.temperature: null
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler full: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: mixed
  loss: logq
  split: published
  cell: movielens / mf / mixed
  trials: 3
  valid:
    recall@20: 0.1683808891838089
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: null
    loss.form: corrected
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler mixed: 1
    loss logq: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: srns
  loss: bpr
  split: published
  cell: movielens / mf / srns
  trials: 3
  valid:
    recall@20: 0.17319177173191772
  set:
    lr: 0.0026
    l2: 0.006
    sampler.memory: 8
    sampler.temperature: 10.0
    sampler.alpha: 5.0
    sampler.warm_up: 50
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler srns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: shared
  loss: sl-at-k
  split: published
  cell: movielens / mf / shared+sl-at-k
  trials: 3
  valid:
    recall@20: 0.1678832116788321
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: 0.13
    loss.weight_temperature: 2.3
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss sl-at-k: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: shared
  loss: ccl
  split: published
  cell: movielens / mf / shared+ccl
  trials: 3
  valid:
    recall@20: 0.14996682149966822
  set:
    lr: 0.0026
    l2: 0.006
    loss.margin: 0.6
    loss.weight: 10.0
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss ccl: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: shared
  loss: psl
  split: published
  cell: movielens / mf / shared+psl
  trials: 3
  valid:
    recall@20: 0.17850033178500332
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: 0.065
    loss.activation: relu
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss psl: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: mcns
  loss: hinge
  split: published
  cell: movielens / mf / mcns
  trials: 3
  valid:
    recall@20: 0.16224286662242868
  set:
    lr: 0.0026
    l2: 0.006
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
- dataset: amazon-electronic
  model: mf
  sampler: uniform
  loss: bpr
  split: published
  cell: amazon-electronic / mf / uniform
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.07467886856933112
  set:
    lr: 0.0026
    l2: 0.057
    sampler.refresh: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler uniform: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: dns
  loss: bpr
  split: published
  cell: amazon-electronic / mf / dns
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.0754943975324931
  set:
    lr: 0.0026
    l2: 0.072
    sampler.pool: 16
    sampler.top: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler dns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: ahns
  loss: bpr
  split: published
  cell: amazon-electronic / mf / ahns
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.08028845489468586
  set:
    lr: 0.0026
    l2: 0.072
    sampler.pool: 8
    sampler.alpha: 0.5
    sampler.beta: 16.0
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler ahns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: ease
  sampler: ''
  loss: ''
  split: published
  cell: amazon-electronic / ease
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.08142507940036098
  set:
    model.l2: 500.0
  revisions:
    task recommend: 1
    model most-popular: 1
    model ease: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: ials
  sampler: ''
  loss: ''
  split: published
  cell: amazon-electronic / ials
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.08126642356876455
  set:
    model.unobserved: 0.035
    model.l2: 0.02
  revisions:
    task recommend: 1
    model most-popular: 1
    model ials: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: gf-cf
  sampler: ''
  loss: ''
  split: published
  cell: amazon-electronic / gf-cf
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.08613732921150391
  set:
    model.rank: 69
    model.low_pass: 0.35
  revisions:
    task recommend: 1
    model most-popular: 1
    model gf-cf: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: popularity
  loss: bpr
  split: published
  cell: amazon-electronic / mf / popularity
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.06692708188030302
  set:
    lr: 0.0026
    l2: 0.072
    sampler.exponent: 0.5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler popularity: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: uniform-pairs
  loss: bpr
  split: published
  cell: amazon-electronic / mf / uniform-pairs
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.07550705288869644
  set:
    lr: 0.0026
    l2: 0.057
    sampler.refresh: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler uniform-pairs: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: mixgcf
  loss: bpr
  split: published
  cell: amazon-electronic / mf / mixgcf
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.06592023296911904
  set:
    lr: 0.0026
    l2: 0.006
    sampler.pool: 16
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler mixgcf: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: rans
  loss: bpr
  split: published
  cell: amazon-electronic / mf / rans
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.07800757897836376
  set:
    lr: 0.0026
    l2: 0.072
    sampler.delta: 1.0
    sampler.eta: 0.37
    sampler.oversample: 3
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler rans: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: warp
  loss: hinge
  split: published
  cell: amazon-electronic / mf / warp
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.05875529099123512
  set:
    lr: 0.0026
    l2: 0.072
    sampler.draws: 65
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler warp: 1
    loss hinge: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: unbiased
  loss: softmax
  split: published
  cell: amazon-electronic / mf / unbiased
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.07212497340297362
  set:
    lr: 0.0026
    l2: 0.057
    loss.tau: 9.8
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler unbiased: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: recommended
  loss: bsl
  split: published
  cell: amazon-electronic / mf / recommended
  trials: 4
  valid:
    recall@20: 0.08347913275503822
  set:
    lr: 0.015
    l2: 0.0
    loss.temperature: 0.33
    loss.r: 1.1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler recommended: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: shared
  loss: softmax
  split: published
  cell: amazon-electronic / mf / shared
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.08100615783604334
  set:
    lr: 0.0026
    l2: 0.006
    loss.temperature: 0.26
  at_edge:
  - loss.temperature
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: shared
  loss: bsl
  split: published
  cell: amazon-electronic / mf / shared+bsl
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.0862351983933241
  set:
    lr: 0.003
    l2: 0.036
    loss.temperature: 0.26
    loss.r: 1.2
  at_edge:
  - l2
  - loss.temperature
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: irgan
  loss: bce
  split: published
  cell: movielens / mf / irgan
  trials: 3
  valid:
    recall@20: 0.15212342402123424
  set:
    lr: 0.0026
    l2: 0.006
    sampler.temperature: 1.0
    sampler.generator_lr: 0.0001
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler irgan: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: nmrn
  loss: bpr
  split: published
  cell: movielens / mf / nmrn
  trials: 3
  valid:
    recall@20: 0.16539482415394824
  set:
    lr: 0.0026
    l2: 0.006
    sampler.pool: 2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler nmrn: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: sensei
  loss: sensei
  split: published
  cell: movielens / mf / sensei
  trials: 3
  valid:
    recall@20: 0.15942269409422694
  set:
    lr: 0.0026
    l2: 0.006
    sampler.nearest: 1
    sampler.first_phase: 20
    sampler.first_margin: 0.25
    sampler.margin: 0.1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler sensei: 2
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: amazon-electronic / mf / debiased
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.07988741090726435
  set:
    lr: 0.0026
    l2: 0.072
    loss.prior_ratio: 6.2
    loss.co_train: true
    loss.moment_weight: 27.0
    loss.order_weight: 0.25
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: srns
  loss: bpr
  split: published
  cell: amazon-electronic / mf / srns
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.07873871421748788
  set:
    lr: 0.0026
    l2: 0.072
    sampler.memory: 8
    sampler.temperature: 10.0
    sampler.alpha: 5.0
    sampler.warm_up: 50
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler srns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: logq
  loss: logq
  split: published
  cell: amazon-electronic / mf / logq
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.0644074406683796
  set:
    lr: 0.0026
    l2: 0.006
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
- dataset: amazon-electronic
  model: mf
  sampler: mixed
  loss: logq
  split: published
  cell: amazon-electronic / mf / mixed
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.06874767483056025
  set:
    lr: 0.0026
    l2: 0.057
    loss.temperature: null
    loss.form: corrected
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler mixed: 1
    loss logq: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: in-batch
  loss: softmax
  split: published
  cell: amazon-electronic / mf / in-batch
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.04492377104513916
  set:
    lr: 0.003
    l2: 0.0015
    rank_by: score
    loss.temperature: 0.52
  at_edge:
  - loss.temperature
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler in-batch: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: random-walk
  loss: bpr
  split: published
  cell: amazon-electronic / mf / random-walk
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.0456030656250233
  set:
    lr: 0.0026
    l2: 0.006
    sampler.refresh: 1
    sampler.scope: global
    sampler.length: 5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler random-walk: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: uniform
  loss: bpr
  split: published
  cell: gowalla / mf / uniform
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.14823482423531467
  set:
    lr: 0.0026
    l2: 0.0015
    sampler.refresh: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler uniform: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: dns
  loss: bpr
  split: published
  cell: gowalla / mf / dns
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.1749086446309219
  set:
    lr: 0.0026
    l2: 0.0015
    sampler.pool: 16
    sampler.top: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler dns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: gowalla / mf / debiased
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.17515623912405068
  set:
    lr: 0.0026
    l2: 0.006
    loss.prior_ratio: 6.2
    loss.co_train: true
    loss.moment_weight: 27.0
    loss.order_weight: 0.25
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: recommended
  loss: bsl
  split: published
  cell: gowalla / mf / recommended
  trials: 2
  valid:
    recall@20: 0.2106726094908931
  set:
    lr: 0.015
    l2: 0.0
    loss.temperature: 0.1
    loss.r: 1.2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler recommended: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: movielens
  model: mf
  sampler: directau
  loss: directau
  split: published
  cell: movielens / mf / directau
  trials: 3
  valid:
    recall@20: 0.15676841406768413
  set:
    lr: 0.003
    l2: 0.0
    loss.gamma: 0.5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler directau: 1
    loss directau: 1
  optuna: 5.1.0
- dataset: gowalla
  model: ials
  sampler: ''
  loss: ''
  split: published
  cell: gowalla / ials
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.15503715121466716
  set:
    model.unobserved: 0.0069
    model.l2: 0.012
  revisions:
    task recommend: 1
    model most-popular: 1
    model ials: 1
  optuna: 5.1.0
- dataset: gowalla
  model: gf-cf
  sampler: ''
  loss: ''
  split: published
  cell: gowalla / gf-cf
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.2027305727402866
  set:
    model.rank: 256
    model.low_pass: 0.3
  revisions:
    task recommend: 1
    model most-popular: 1
    model gf-cf: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: uniform
  loss: bpr
  cell: movielens / lightgcn / uniform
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
  cell: movielens / lightgcn / popularity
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
  cell: movielens / lightgcn / logq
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
  cell: movielens / lightgcn / dns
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
  cell: movielens / lightgcn / mcns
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
  cell: movielens / lightgcn / ahns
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
  cell: movielens / lightgcn / irgan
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
  cell: movielens / lightgcn / nmrn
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
  cell: movielens / lightgcn / mixgcf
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
  cell: movielens / lightgcn / debiased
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
  sampler: sensei
  loss: sensei
  split: published
  cell: movielens / lightgcn / sensei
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
- dataset: amazon-electronic
  model: mf
  sampler: mcns
  loss: hinge
  split: published
  cell: amazon-electronic / mf / mcns
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.05736357637891806
  set:
    lr: 0.0026
    l2: 0.072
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
- dataset: amazon-electronic
  model: mf
  sampler: sensei
  loss: sensei
  split: published
  cell: amazon-electronic / mf / sensei
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.059897122626137986
  set:
    lr: 0.0026
    l2: 0.057
    sampler.nearest: 1
    sampler.first_phase: 20
    sampler.first_margin: 0.25
    sampler.margin: 0.1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler sensei: 2
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: irgan
  loss: bce
  split: published
  cell: amazon-electronic / mf / irgan
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.08045777969742993
  set:
    lr: 0.0026
    l2: 0.072
    sampler.temperature: 1.0
    sampler.generator_lr: 0.0001
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler irgan: 1
    loss bce: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: nmrn
  loss: bpr
  split: published
  cell: amazon-electronic / mf / nmrn
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.06385465673305316
  set:
    lr: 0.0026
    l2: 0.006
    sampler.pool: 2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler nmrn: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: shared
  loss: sl-at-k
  split: published
  cell: amazon-electronic / mf / shared+sl-at-k
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.07546293948975016
  set:
    lr: 0.003
    l2: 0.036
    loss.temperature: 0.13
    loss.weight_temperature: 2.3
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss sl-at-k: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: full
  loss: softmax
  split: published
  cell: amazon-electronic / mf / full
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.07554422408938512
  set:
    lr: 0.0026
    l2: 0.072
    loss.temperature: null
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler full: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: shared
  loss: psl
  split: published
  cell: amazon-electronic / mf / shared+psl
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.08269658391013036
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: 0.13
    loss.activation: relu
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss psl: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: shared
  loss: ccl
  split: published
  cell: amazon-electronic / mf / shared+ccl
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.08124514840490044
  set:
    lr: 0.0026
    l2: 0.003
    loss.margin: 0.6
    loss.weight: 10.0
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss ccl: 1
  optuna: 5.1.0
- dataset: amazon-electronic
  model: mf
  sampler: directau
  loss: directau
  split: published
  cell: amazon-electronic / mf / directau
  trials: 4
  started_from: movielens
  valid:
    recall@20: 0.0694429323266367
  set:
    lr: 0.003
    l2: 0.0
    loss.gamma: 0.5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler directau: 1
    loss directau: 1
  optuna: 5.1.0
- dataset: yelp2018
  model: mf
  sampler: uniform
  loss: bpr
  split: published
  cell: yelp2018 / mf / uniform
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.08233749165109763
  set:
    lr: 0.0026
    l2: 0.006
    sampler.refresh: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler uniform: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: yelp2018
  model: mf
  sampler: dns
  loss: bpr
  split: published
  cell: yelp2018 / mf / dns
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.10420871840211654
  set:
    lr: 0.0026
    l2: 0.006
    sampler.pool: 16
    sampler.top: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler dns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: yelp2018
  model: mf
  sampler: recommended
  loss: bsl
  split: published
  cell: yelp2018 / mf / recommended
  trials: 2
  valid:
    recall@20: 0.1190336310349456
  set:
    lr: 0.015
    l2: 0.0
    loss.temperature: 0.1
    loss.r: 1.2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler recommended: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: yelp2018
  model: ials
  sampler: ''
  loss: ''
  split: published
  cell: yelp2018 / ials
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.10238639299762058
  set:
    model.unobserved: 0.0069
    model.l2: 0.012
  revisions:
    task recommend: 1
    model most-popular: 1
    model ials: 1
  optuna: 5.1.0
- dataset: yelp2018
  model: gf-cf
  sampler: ''
  loss: ''
  split: published
  cell: yelp2018 / gf-cf
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.11064867593168778
  set:
    model.rank: 256
    model.low_pass: 0.3
  revisions:
    task recommend: 1
    model most-popular: 1
    model gf-cf: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: ahns
  loss: bpr
  split: published
  cell: gowalla / mf / ahns
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.16710945674409
  set:
    lr: 0.0026
    l2: 0.006
    sampler.pool: 8
    sampler.alpha: 0.5
    sampler.beta: 16.0
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler ahns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: warp
  loss: hinge
  split: published
  cell: gowalla / mf / warp
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.16012837825992332
  set:
    lr: 0.0026
    l2: 0.0015
    sampler.draws: 65
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler warp: 1
    loss hinge: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: popularity
  loss: bpr
  split: published
  cell: gowalla / mf / popularity
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.13117588800270968
  set:
    lr: 0.0026
    l2: 0.0015
    sampler.exponent: 0.5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler popularity: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: rans
  loss: bpr
  split: published
  cell: gowalla / mf / rans
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.1682264860927075
  set:
    lr: 0.0026
    l2: 0.006
    sampler.delta: 1.0
    sampler.eta: 0.37
    sampler.oversample: 3
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler rans: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: unbiased
  loss: softmax
  split: published
  cell: gowalla / mf / unbiased
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.16184733318192648
  set:
    lr: 0.003
    l2: 0.003
    loss.tau: 9.8
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler unbiased: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: uniform-pairs
  loss: bpr
  split: published
  cell: gowalla / mf / uniform-pairs
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.15510998452256225
  set:
    lr: 0.003
    l2: 0.003
    sampler.refresh: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler uniform-pairs: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: srns
  loss: bpr
  split: published
  cell: movielens / lightgcn / srns
  trials: 3
  valid:
    recall@20: 0.17319177173191772
  set:
    lr: 0.01
    l2: 0.0004
    sampler.memory: 8
    sampler.temperature: 10.0
    sampler.alpha: 5.0
    sampler.warm_up: 50
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler srns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: rans
  loss: bpr
  split: published
  cell: movielens / lightgcn / rans
  trials: 3
  valid:
    recall@20: 0.1670537491705375
  set:
    lr: 0.01
    l2: 0.0004
    sampler.delta: 1.0
    sampler.eta: 0.37
    sampler.oversample: 3
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler rans: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: unbiased
  loss: softmax
  split: published
  cell: movielens / lightgcn / unbiased
  trials: 3
  valid:
    recall@20: 0.16804910418049104
  set:
    lr: 0.0088
    l2: 0.00044
    loss.tau: null
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler unbiased: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: warp
  loss: hinge
  split: published
  cell: movielens / lightgcn / warp
  trials: 3
  valid:
    recall@20: 0.1716987392169874
  set:
    lr: 0.0088
    l2: 0.00044
    sampler.draws: 65
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler warp: 1
    loss hinge: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: uniform-pairs
  loss: bpr
  split: published
  cell: movielens / lightgcn / uniform-pairs
  trials: 3
  valid:
    recall@20: 0.16539482415394824
  set:
    lr: 0.0088
    l2: 0.00044
    sampler.refresh: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler uniform-pairs: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: recommended
  loss: bsl
  split: published
  cell: movielens / lightgcn / recommended
  trials: 3
  valid:
    recall@20: 0.17932979429329796
  set:
    lr: 0.0088
    l2: 0.00044
    loss.temperature: 0.109
    loss.r: 1.05
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler recommended: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: logq
  loss: logq
  split: published
  cell: gowalla / mf / logq
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.14602285043591998
  set:
    lr: 0.0026
    l2: 0.006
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
- dataset: gowalla
  model: mf
  sampler: mixed
  loss: logq
  split: published
  cell: gowalla / mf / mixed
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.1509743364560381
  set:
    lr: 0.003
    l2: 0.00075
    loss.temperature: null
    loss.form: corrected
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler mixed: 1
    loss logq: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: in-batch
  loss: softmax
  split: published
  cell: gowalla / mf / in-batch
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.11202716496922452
  set:
    lr: 0.003
    l2: 0.003
    rank_by: score
    loss.temperature: 0.2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler in-batch: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: random-walk
  loss: bpr
  split: published
  cell: gowalla / mf / random-walk
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.10230709122326812
  set:
    lr: 0.003
    l2: 0.00075
    sampler.refresh: 1
    sampler.scope: global
    sampler.length: 5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler random-walk: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: shared
  loss: bsl
  split: published
  cell: gowalla / mf / shared+bsl
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.20030880859161945
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: 0.098
    loss.r: 1.2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: shared
  loss: softmax
  split: published
  cell: gowalla / mf / shared
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.19632184508566125
  set:
    lr: 0.0026
    l2: 0.006
    loss.temperature: 0.098
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: mixgcf
  loss: bpr
  split: published
  cell: gowalla / mf / mixgcf
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.178786250792871
  set:
    lr: 0.0026
    l2: 0.006
    sampler.pool: 16
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler mixgcf: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: srns
  loss: bpr
  split: published
  cell: gowalla / mf / srns
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.16705105216873536
  set:
    lr: 0.0026
    l2: 0.006
    sampler.memory: 8
    sampler.temperature: 10.0
    sampler.alpha: 5.0
    sampler.warm_up: 50
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler srns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: shared
  loss: psl
  split: published
  cell: gowalla / mf / shared+psl
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.20206003779209197
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: 0.049
    loss.activation: relu
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss psl: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: shared
  loss: ccl
  split: published
  cell: gowalla / mf / shared+ccl
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.19080667574734267
  set:
    lr: 0.0026
    l2: 0.006
    loss.margin: 0.6
    loss.weight: 150.0
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss ccl: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: shared
  loss: sl-at-k
  split: published
  cell: gowalla / mf / shared+sl-at-k
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.19912599721496246
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: 0.098
    loss.weight_temperature: 2.3
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss sl-at-k: 1
  optuna: 5.1.0
- dataset: yelp2018
  model: mf
  sampler: debiased
  loss: debiased
  split: published
  cell: yelp2018 / mf / debiased
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.09634889428055243
  set:
    lr: 0.0026
    l2: 0.006
    loss.prior_ratio: 6.2
    loss.co_train: true
    loss.moment_weight: 27.0
    loss.order_weight: 0.25
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: nmrn
  loss: bpr
  split: published
  cell: gowalla / mf / nmrn
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.14141565010950527
  set:
    lr: 0.0026
    l2: 0.006
    sampler.pool: 2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler nmrn: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: mcns
  loss: hinge
  split: published
  cell: gowalla / mf / mcns
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.1295733150324193
  set:
    lr: 0.0026
    l2: 0.006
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
- dataset: gowalla
  model: mf
  sampler: sensei
  loss: sensei
  split: published
  cell: gowalla / mf / sensei
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.1543851832073499
  set:
    lr: 0.0026
    l2: 0.0015
    sampler.nearest: 1
    sampler.first_phase: 20
    sampler.first_margin: 0.25
    sampler.margin: 0.1
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler sensei: 2
  optuna: 5.1.0
- dataset: yelp2018
  model: mf
  sampler: shared
  loss: bsl
  split: published
  cell: yelp2018 / mf / shared+bsl
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.11306944642252813
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: 0.13
    loss.r: 1.2
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: yelp2018
  model: mf
  sampler: shared
  loss: softmax
  split: published
  cell: yelp2018 / mf / shared
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.11345892135177711
  set:
    lr: 0.0026
    l2: 0.006
    loss.temperature: 0.098
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: random-walk
  loss: bpr
  split: published
  cell: movielens / lightgcn / random-walk
  trials: 3
  valid:
    recall@20: 0.1333775713337757
  set:
    lr: 0.0088
    l2: 0.00044
    sampler.refresh: 1
    sampler.scope: global
    sampler.length: 5
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler random-walk: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: in-batch
  loss: softmax
  split: published
  cell: movielens / lightgcn / in-batch
  trials: 3
  valid:
    recall@20: 0.1486396814863968
  set:
    lr: 0.0088
    l2: 0.00044
    rank_by: score
    loss.temperature: 0.26
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler in-batch: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: mixed
  loss: logq
  split: published
  cell: movielens / lightgcn / mixed
  trials: 3
  valid:
    recall@20: 0.17285998672859987
  set:
    lr: 0.0088
    l2: 0.00044
    loss.temperature: null
    loss.form: corrected
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler mixed: 1
    loss logq: 1
  optuna: 5.1.0
- dataset: yelp2018
  model: mf
  sampler: shared
  loss: psl
  split: published
  cell: yelp2018 / mf / shared+psl
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.11568780397421818
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: 0.065
    loss.activation: relu
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss psl: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: shared
  loss: softmax
  split: published
  cell: movielens / lightgcn / shared
  trials: 3
  valid:
    recall@20: 0.1796615792966158
  set:
    lr: 0.0088
    l2: 0.00044
    loss.temperature: 0.13
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler shared: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: shared
  loss: bsl
  split: published
  cell: movielens / lightgcn / shared+bsl
  trials: 3
  valid:
    recall@20: 0.16804910418049104
  set:
    lr: 0.01
    l2: 0.0004
    loss.temperature: 0.13
    loss.r: 1.2
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler shared: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: gowalla
  model: lightgcn
  sampler: dns
  loss: bpr
  split: published
  cell: gowalla / lightgcn / dns
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.17936445224710515
  set:
    lr: 0.01
    l2: 0.0004
    sampler.pool: 8
    sampler.top: 1
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler dns: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: full
  loss: softmax
  split: published
  cell: movielens / lightgcn / full
  trials: 3
  valid:
    recall@20: 0.17203052422030524
  set:
    lr: 0.0088
    l2: 0.00044
    loss.temperature: null
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler full: 1
    loss softmax: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: shared
  loss: ccl
  split: published
  cell: movielens / lightgcn / shared+ccl
  trials: 3
  valid:
    recall@20: 0.14996682149966822
  set:
    lr: 0.01
    l2: 0.0004
    loss.margin: 0.6
    loss.weight: 10.0
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler shared: 1
    loss ccl: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: shared
  loss: psl
  split: published
  cell: movielens / lightgcn / shared+psl
  trials: 3
  valid:
    recall@20: 0.17883211678832117
  set:
    lr: 0.0088
    l2: 0.00044
    loss.temperature: 0.065
    loss.activation: relu
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler shared: 1
    loss psl: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: shared
  loss: sl-at-k
  split: published
  cell: movielens / lightgcn / shared+sl-at-k
  trials: 3
  valid:
    recall@20: 0.170371599203716
  set:
    lr: 0.01
    l2: 0.0004
    loss.temperature: 0.13
    loss.weight_temperature: 2.3
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler shared: 1
    loss sl-at-k: 1
  optuna: 5.1.0
- dataset: movielens
  model: lightgcn
  sampler: directau
  loss: directau
  split: published
  cell: movielens / lightgcn / directau
  trials: 3
  valid:
    recall@20: 0.15145985401459855
  set:
    lr: 0.0088
    l2: 0.00044
    loss.gamma: 0.5
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler directau: 1
    loss directau: 1
  optuna: 5.1.0
- dataset: gowalla
  model: lightgcn
  sampler: debiased
  loss: debiased
  split: published
  cell: gowalla / lightgcn / debiased
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.17670205318557916
  set:
    lr: 0.01
    l2: 0.0004
    loss.prior_ratio: 20.0
    loss.co_train: true
    loss.moment_weight: 10.0
    loss.order_weight: 0.1
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler debiased: 1
    loss debiased: 1
  optuna: 5.1.0
- dataset: yelp2018
  model: mf
  sampler: shared
  loss: sl-at-k
  split: published
  cell: yelp2018 / mf / shared+sl-at-k
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.11548326623440806
  set:
    lr: 0.003
    l2: 0.003
    loss.temperature: 0.13
    loss.weight_temperature: 2.3
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler shared: 1
    loss sl-at-k: 1
  optuna: 5.1.0
- dataset: gowalla
  model: lightgcn
  sampler: recommended
  loss: bsl
  split: published
  cell: gowalla / lightgcn / recommended
  trials: 2
  valid:
    recall@20: 0.21270650049699763
  set:
    lr: 0.015
    l2: 0.0
    loss.temperature: 0.1
    loss.r: 1.2
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler recommended: 1
    loss bsl: 1
  optuna: 5.1.0
- dataset: gowalla
  model: lightgcn
  sampler: uniform
  loss: bpr
  split: published
  cell: gowalla / lightgcn / uniform
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.1725387629385787
  set:
    lr: 0.003
    l2: 2.5e-06
    sampler.refresh: 1
  at_edge:
  - l2
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler uniform: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: lightgcn
  sampler: mixgcf
  loss: bpr
  split: published
  cell: gowalla / lightgcn / mixgcf
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.19055896463382097
  set:
    lr: 0.01
    l2: 0.001
    sampler.pool: 8
  revisions:
    task recommend: 1
    model most-popular: 1
    model lightgcn: 1
    sampler mixgcf: 1
    loss bpr: 1
  optuna: 5.1.0
- dataset: gowalla
  model: mf
  sampler: directau
  loss: directau
  split: published
  cell: gowalla / mf / directau
  trials: 2
  started_from: movielens
  valid:
    recall@20: 0.14484300373099185
  set:
    lr: 0.003
    l2: 0.0
    loss.gamma: 0.5
  revisions:
    task recommend: 1
    model most-popular: 1
    model mf: 1
    sampler directau: 1
    loss directau: 1
  optuna: 5.1.0
