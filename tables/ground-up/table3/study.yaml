title: "Ground-Up, Table 3: samplers for contrastive learning, by the probe's accuracy"
notes:
  - >-
    Debiased is in negbench's normalised form, which is not the paper's formula. The
    formula as printed has a row of its own.
  - >-
    Every sampler draws 8 negatives from both views. The probe trains on 10% of the nodes and is
    chosen on another 10%; Wiki-CS has its own splits.
  - >-
    DNS's default pool of 16 is too hard for CiteSeer, where every run peaks at its first validation. On the first
    split a pool of 2 validates about as well as RNS. No claim rests on that row.
  - The paper reports that PNS did not converge on amazon-photo.
datasets:
  - {name: cora, task: node, splits: 5, models: [grace]}
  - {name: citeseer, task: node, splits: 5, models: [grace]}
  - {name: wiki-cs, task: node, splits: 5, models: [gca]}
  - {name: amazon-photo, task: node, splits: 5, models: [gca]}
models: [grace, gca]
samplers:
  - {label: Full (control), name: full}
  - {label: RNS, name: uniform, set: {refresh: 1}}
  - {label: PNS, name: popularity}
  - {label: DNS, name: dns}
  - {label: AHNS, name: ahns}
  - {label: Debiased, name: debiased}
  - {label: Debiased as printed, name: debiased, set: {form: printed}}
metric: accuracy
claims:
  - {text: debiased beats uniform sampling, better: Debiased, than: RNS}
  - {text: The printed loss beats uniform sampling, better: Debiased as printed, than: RNS}
  - {text: debiased beats the full loss, better: Debiased, than: Full (control), dataset: cora}
blank:
  - {why: the files were not at hand, datasets: [wiki-cs]}
