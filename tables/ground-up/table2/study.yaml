title: "Ground-Up, Table 2: ablations"
notes:
  - >-
    Full method and A to D are debiased in negbench's normalised form, which is not the paper's formula. The
    formula as printed has a row of its own.
  - >-
    A to D keep the full method's tuned settings. E is another sampler, and had 8 trials of its own.
    Untuned, it has the full method's learning rate and L2 on movielens; debiasing has to beat both.
    On movielens the tuned prior is 0.53, so D hardly differs from the full method; Figure 2 varies it.
datasets: [movielens, pinterest]
models: [mf]
tuned_in: ground-up/table1
samplers:
  - {label: Full method, name: debiased, tuned_as: Our Method}
  - {label: (A) Removing adaptive reweight, name: debiased, tuned_as: Our Method, set: {adaptive: false}}
  - {label: (B) Constant propensity score, name: debiased, tuned_as: Our Method, set: {propensity: constant}}
  - label: (C) Propensity w/o regularization
    name: debiased
    tuned_as: Our Method
    set: {moment_weight: 0, order_weight: 0, co_train: true}
  - {label: (D) Uninformative class prior, name: debiased, tuned_as: Our Method, set: {prior: 0.5}}
  - {label: (E) Sampling for unbiased case, name: unbiased}
  - {label: (E) untuned, name: unbiased}
  - {label: Full method as printed, name: debiased, tuned_as: Our Method as printed, set: {form: printed}}
seeds: 3
metric: recall@20
claims:
  - {text: Reweighting by p helps, better: Full method, than: (A) Removing adaptive reweight}
  - {text: A learned propensity helps, better: Full method, than: (B) Constant propensity score}
  - {text: The regularisers help, better: Full method, than: (C) Propensity w/o regularization}
  - {text: A tuned class prior helps, better: Full method, than: (D) Uninformative class prior}
  - {text: Debiasing helps, better: Full method, than: [(E) Sampling for unbiased case, (E) untuned]}
