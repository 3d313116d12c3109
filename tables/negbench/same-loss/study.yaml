title: The samplers under one loss and one number of negatives
notes:
  - >-
    Every row has the softmax loss and one negative, which is then BPR. debiased reweights that loss,
    and is the same as uniform without its weights. Each paper's method also runs on the other's task.
  - All the rows of a model share its learning rate and regularisation. A sampler's own settings are its defaults.
datasets:
  - {name: movielens, seeds: 3, models: [mf, lightgcn]}
  - {name: cora, splits: 10, models: [gcn]}
models:
  - {name: mf, set: {lr: 0.003, l2: 0.003}}
  - {name: lightgcn, set: {lr: 0.01, l2: 0.0004}}
  - name: gcn  # the RANS paper's
    set: {remove_targets: false, layers: 2, input_dropout: 0, output_dropout: 0}
samplers:
  - {name: uniform, loss: softmax, set: {refresh: 1}}
  - {name: uniform-pairs, loss: softmax}
  - {name: popularity, loss: softmax}
  - {name: random-walk, loss: softmax}
  - {name: dns, loss: softmax}
  - {name: ahns, loss: softmax}
  - {name: srns, loss: softmax}
  - {name: mcns, loss: softmax}
  - {name: mixgcf, loss: softmax}
  - {name: irgan, loss: softmax}
  - {name: nmrn, loss: softmax}
  - {name: rans, loss: softmax}
  - {name: debiased, set: {k: 1}}
claims:
  - {text: Hard negatives beat uniform ones, better: dns, than: uniform}
  - {text: Debiasing beats uniform negatives, better: debiased, than: uniform}
  - {text: RANS beats uniform negatives, better: rans, than: uniform}
