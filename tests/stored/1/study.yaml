datasets: [{name: simulated, set: {users: 20, items: 60, interactions: 400, liked: 0.5, tastes: 2}}]
models: [lightgcn]
samplers: [dns]
seeds: 2
set: {epochs: 2, model.dim: 4}
