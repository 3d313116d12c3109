title: negbench's own regression gate
datasets:
  - {name: simulated, set: {users: 400, items: 300, interactions: 5000}}
models: [mf, lightgcn]
samplers: [uniform, dns, debiased]
seeds: 4
set: {epochs: 12, model.dim: 16, lr: 0.02}
