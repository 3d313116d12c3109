title: "Ground-Up, Figure 2: loss curves, and Recall against the class prior and against k"
notes:
  - >-
    The paper reads convergence from the training losses, which differ by sampler, and calls its method's relatively fast.
    Here a run has converged when validation reaches 95% of its own best. Learning rates were tuned for that best, not for speed.
datasets: [movielens]
models: [mf]
tuned_in: ground-up/table1
samplers:
  - {label: RNS, name: uniform}
  - {label: PNS, name: popularity}
  - {label: LogQ, name: logq}
  - {label: DNS, name: dns}
  - {label: SENSEI, name: sensei}
  - {label: MCNS, name: mcns}
  - {label: AHNS, name: ahns}
  - {label: IRGAN, name: irgan}
  - {label: NMRN, name: nmrn}
  - {label: MixGCF, name: mixgcf}
  - {label: Debiased, name: debiased}
  - {label: Debiased as printed, name: debiased, set: {form: printed}}
  - {label: Class prior, name: debiased, tuned_as: Debiased, sweep: {prior_ratio: [1.5, 2, 3, 5, 10, 20]}}
  - {label: Negatives, name: debiased, tuned_as: Debiased, sweep: {k: [1, 2, 4, 8, 16, 32]}}
seeds: 3
metric: recall@20
figures: [loss, sweeps]
claims:
  - {text: debiased converges sooner than uniform sampling, better: Debiased, than: RNS, metric: convergence}
  - text: debiased converges sooner than every other hard sampler
    better: Debiased
    than: [DNS, MCNS, AHNS, IRGAN, NMRN, MixGCF]
    metric: convergence
  - text: A prior of 3 times the density beats both extremes
    better: Class prior (prior_ratio=3)
    than: [Class prior (prior_ratio=1.5), Class prior (prior_ratio=20)]
  - {text: Eight negatives beat one, better: Negatives (k=8), than: Negatives (k=1)}
  - {text: 32 negatives beat eight, better: Negatives (k=32), than: Negatives (k=8)}
