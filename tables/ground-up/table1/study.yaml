title: "Ground-Up, Table 1: samplers for recommendation, by Recall@20"
notes:
  - >-
    Debiased is in negbench's normalised form, which is not the paper's formula. The
    formula as printed has a row of its own.
  - lastfm-2k is a stand-in for the paper's LastFM. It is another dataset, a thirtieth of the size, so no published figure applies.
datasets:
  - movielens
  - pinterest
  - lastfm
  - {name: lastfm-2k, models: [mf], tuned_from: movielens, trials: 3, steps: [{l2: 8}, {l2: 3}]}
models: [mf, lightgcn]
samplers:
  - {label: RNS, name: uniform, set: {refresh: 1}}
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
seeds: 3
metric: recall@20
claims:
  - text: debiased beats every baseline
    better: Debiased
    than: &baselines [RNS, PNS, LogQ, DNS, SENSEI, MCNS, AHNS, IRGAN, NMRN, MixGCF]
  - {text: The printed loss beats every baseline, better: Debiased as printed, than: *baselines}
  - {text: debiased beats uniform sampling, better: Debiased, than: RNS}
  - {text: Hard negatives beat uniform ones, better: DNS, than: RNS}
blank:
  - {why: the files were not at hand, datasets: [pinterest, lastfm]}
