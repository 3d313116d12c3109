# For each model, the samplers whose defaults were validated with it, and what that changed in them
# or in a loss. --preset paper leaves all of this out.
#
# mf, lightgcn: the winners of tuning on movielens that also led on a random split of ml-100k, by
# half a point over the two. rans was tuned on ml-100k, and warp there and on amazon-health.
# With mf, irgan, nmrn, sensei and directau rest on single short runs on the first two.
# With lightgcn, directau has mf's, after two short runs on movielens.
# gcn: the best mean over Cora, CiteSeer and Chameleon, with the RANS paper's two-layer model.

mf:
  uniform: {lr: 0.001, l2: 0.001}
  popularity: {exponent: 0.5}
  dns: {}
  ahns: {pool: 8, alpha: 0.5, beta: 16.0}
  mcns: {lr: 0.001, l2: 0.01, steps: 10}
  hinge: {margin: 0.5}
  irgan: {temperature: 1.0, generator_lr: 0.0001}
  nmrn: {pool: 2}
  sensei: {nearest: 1, first_margin: 0.25}
  directau: &without-l2 {gamma: 0.5, l2: 0.0, weight_decay: 0.00001}
  mixgcf: {}
  debiased: {}
  rans: &every-epoch {delta: 1.0, eta: 0.37, oversample: 3}
  warp: {l2: 1.0}
  recommended: {}

lightgcn:
  uniform: {}
  popularity: {exponent: 0.5}
  dns: {pool: 8}
  ahns: {pool: 8, alpha: 0.5, beta: 16.0}
  mcns: {lr: 0.003, steps: 5}
  irgan: {l2: 0.00001, temperature: 0.5, generator_lr: 0.0001}
  nmrn: {lr: 0.003}
  directau: *without-l2
  mixgcf: {}
  debiased: {prior_ratio: 20.0}
  rans: *every-epoch

gcn:
  uniform-pairs: {}
  rans: {delta: 0.05, eta: 0.8, oversample: 2}
