title: The softmax and SL@K on Amazon Health, beside their published figures
notes:
  - >-
    The published figures are from Table 2 of the SL@K paper. They count validation items as misses, which negbench hides,
    and come from a tuner that reports the test's metric.
  - The test had been seen before this search, at the authors' settings. The search and the seeds were fixed beforehand.
datasets: [amazon-health]
models: [mf]
samplers:
  - {label: softmax, name: shared, loss: softmax}
  - {label: sl-at-k, name: shared, loss: sl-at-k}
seeds: 10
trials: 16
set: {sampler.k: 1000}
metric: recall@20
figures: []
claims:
  - {text: SL@K beats the softmax, better: sl-at-k, than: softmax}
