title: The recommended recipe on five datasets
notes:
  - >-
    The recipe was chosen on the validation pairs of movielens and gowalla. It runs on movielens at its defaults, and on gowalla with the settings
    that validated best there. On the other three only its temperature was chosen, on validation, among three to five values; each time the highest won.
  - The references are untuned. Times were taken on a machine that had other work.
datasets:
  - movielens
  - name: gowalla
    seeds: 1
    set: {bsl.temperature: 0.09, bsl.r: 1.25, batch_size: 2048, lr: 0.012, epochs: 120, eval_every: 40, patience: 120}
  - {name: yelp2018, seeds: 1, set: {bsl.temperature: 0.13}}
  - {name: amazon-health, set: {bsl.temperature: 0.3}}
  - {name: amazon-electronic, set: {bsl.temperature: 0.27}}
models: [mf]
samplers: [recommended]
seeds: 3
set: {refit: true}
metric: recall@20
figures: []
