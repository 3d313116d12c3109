title: "Ground-Up, Table 4: the datasets"
notes:
  - The paper's 28,126 items for LastFM is probably a misprint; the source data has 48,123.
kind: statistics
datasets: [movielens, pinterest, lastfm]
models: []
samplers: []
