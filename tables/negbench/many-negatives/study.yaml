title: Quality against the number of negatives
notes:
  - Every point has the leaderboard's winner for its row, which was tuned at 1,024 negatives for recommended and at 1 for uniform.
datasets: [amazon-electronic, movielens]
models: [mf]
tuned_in: negbench/leaderboard
samplers:
  - {name: uniform, sweep: {k: [1, 4, 16]}}
  - {name: recommended, sweep: {k: [16, 64, 256, 1024]}}
seeds: 3
figures: [sweeps, cost]
claims:
  - {text: Under BPR 16 negatives beat one, better: uniform (k=16), than: uniform (k=1)}
  - {text: "Under BSL 1,024 negatives beat 64", better: recommended (k=1024), than: recommended (k=64)}
