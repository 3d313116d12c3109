title: The recommended recipe on five datasets
notes:
  - >-
    The recipe was chosen on the validation pairs of movielens and gowalla, and runs there at its defaults. On the other three only its
    temperature was chosen, on validation, among three to five values; each time the highest won. The references are untuned.
datasets:
  - movielens
  - gowalla
  - {name: yelp2018, set: {bsl.temperature: 0.13}}
  - {name: amazon-health, set: {bsl.temperature: 0.3}}
  - {name: amazon-electronic, set: {bsl.temperature: 0.27}}
models: [mf]
samplers: [recommended]
seeds: 3
set: {refit: true}
metric: recall@20
