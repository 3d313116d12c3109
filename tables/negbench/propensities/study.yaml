title: Does debiasing help where the test has no exposure bias?
notes:
  - >-
    Validation pairs are as biased as the training pairs, as they are in practice. Known propensities
    are the true ones on simulated, and the estimates that the dataset's authors publish on coat.
datasets:
  - {name: simulated, set: {test: exposure-free}, seeds: 3}
  - {name: coat, seeds: 10}
models: [mf]
samplers:
  - unbiased
  - {label: constant, name: debiased, set: {propensity: constant}}
  - {label: learned, name: debiased}
  - {label: known, name: debiased, set: {propensity: oracle}}
metric: recall@20
figures: []
claims:
  - {text: A constant propensity beats no debiasing, better: constant, than: unbiased}
  - {text: Learned propensities beat no debiasing, better: learned, than: unbiased}
  - {text: Known propensities beat no debiasing, better: known, than: unbiased}
