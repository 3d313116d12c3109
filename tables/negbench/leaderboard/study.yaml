title: The leaderboard
notes:
  - >-
    The budgets are a few trials a row, so the lowest rows and a new method may need more. On movielens some defaults came from
    earlier searches on the same validation pairs, and the form of debiased was chosen with its test in view.
  - Shipped times are CPU seconds of one thread, on a machine that had other work.
  - >-
    On amazon-electronic the next trials double a row's temperature, if it has one, and multiply its L2 by 12. On gowalla and yelp2018 the second
    takes three quarters of the temperature, or else a quarter of the L2. The factors come from the validation of uniform and recommended.
    ials has a factor of its own, and ccl takes its authors' weight of 150, since with 10 it validated below uniform on gowalla.
    Finding that gave ccl one trial and two short runs there beyond its budget, all judged on validation.
  - The lightgcn rows on movielens that Ground-Up's Table 1 also has come from there, with its 8 trials each. The others had 3.
  - directau with lightgcn had 3 more trials and two short runs, on validation, which showed that its default L2 was harmful.
  - >-
    Gowalla's published test is not drawn like its training file, from which validation comes. The most popular 1% of items
    are 15.6% of its pairs, against 12.7%. Validation there ranks shared, logq and mixed higher than the test does.
  - >-
    lightgcn on gowalla keeps the two layers and the learning rate that it has on movielens. Its rows are below the 18.30 of LightGCN's paper,
    which a longer run in docs/results.md reaches, and are probably all under-tuned. uniform still gains slowly when its patience ends.
    A further run of it with that paper's L2, which no row uses, validated 0.3 points higher.
  - No row has refit, so those on gowalla and yelp2018 are below figures from the whole training file.
datasets:
  - movielens
  - name: amazon-electronic
    models: &plain [mf, most-popular, ease, ials, gf-cf]
    tuned_from: movielens
    trials: 4
    steps: [{loss.temperature: 2}, {l2: 12}, {l2: 0.5}]
  - name: gowalla
    samplers: {lightgcn: [uniform, dns, mixgcf, debiased, recommended]}
    tuned_from: movielens
    trials: 2
    steps: &weaker [{model.unobserved: 0.07}, {loss.temperature: 0.75}, {loss.weight: 15}, {l2: 0.25}]
  - {name: yelp2018, models: *plain, tuned_from: movielens, trials: 2, steps: *weaker}
models: [mf, lightgcn, most-popular, ease, ials, gf-cf]
samplers:
  - uniform
  - uniform-pairs
  - popularity
  - random-walk
  - in-batch
  - logq
  - mixed
  - full
  - shared
  - {label: shared+bsl, name: shared, loss: bsl}
  - {label: shared+ccl, name: shared, loss: ccl}
  - {label: shared+psl, name: shared, loss: psl}
  - {label: shared+sl-at-k, name: shared, loss: sl-at-k}
  - dns
  - ahns
  - srns
  - mcns
  - warp
  - mixgcf
  - sensei
  - irgan
  - nmrn
  - unbiased
  - debiased
  - rans
  - directau
  - recommended
seeds: 3
trials: 3
figures: [cost]
blank:
  - why: "a run of full would take over 20 minutes: an epoch takes 49 s before validation, and runs on the smaller sets last 24 epochs or more"
    short: over 20 min
    datasets: [gowalla]
    models: [mf]
    samplers: [full]
  - why: "a run of irgan would take over 20 minutes: one still improved after 17, and its patience lasts 6 minutes"
    short: over 20 min
    datasets: [gowalla]
    models: [mf]
    samplers: [irgan]
