title: The losses under one sampler
notes:
  - Every row has 1,024 shared uniform negatives, and the leaderboard's winner for that loss.
datasets: [movielens, amazon-electronic]
models: [mf]
tuned_in: negbench/leaderboard
samplers:
  - {label: softmax, name: shared, tuned_as: shared}
  - {label: bsl, name: shared, loss: bsl, tuned_as: shared+bsl}
  - {label: ccl, name: shared, loss: ccl, tuned_as: shared+ccl}
  - {label: psl, name: shared, loss: psl, tuned_as: shared+psl}
  - {label: sl-at-k, name: shared, loss: sl-at-k, tuned_as: shared+sl-at-k}
seeds: 3
figures: [cost]
claims:
  - {text: BSL beats the softmax, better: bsl, than: softmax}
  - {text: CCL beats the softmax, better: ccl, than: softmax}
  - {text: PSL beats the softmax, better: psl, than: softmax}
  - {text: SL@K beats the softmax, better: sl-at-k, than: softmax}
