title: "Ground-Up, Figure 3: the time of an epoch, by sampler and by the size of the data"
notes:
  - The paper grows each of its datasets. Here the sizes are simulated, so that they need no download.
  - These runs stop after five epochs, so only their times mean anything. Those are CPU seconds of one thread, on a machine that had other work.
datasets:
  - movielens
  - {label: simulated 50k, name: simulated, set: {users: 1500, items: 1000, interactions: 50000}}
  - {label: simulated 100k, name: simulated, set: {users: 3000, items: 2000, interactions: 100000}}
  - {label: simulated 200k, name: simulated, set: {users: 6000, items: 4000, interactions: 200000}}
  - {label: simulated 400k, name: simulated, set: {users: 12000, items: 8000, interactions: 400000}}
models: [mf]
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
seeds: 3
set: {epochs: 5}
metric: epoch-seconds
figures: [epoch-time, scaling]
claims:
  - {text: debiased is faster than DNS and PNS, better: Debiased, than: [DNS, PNS], dataset: movielens}
