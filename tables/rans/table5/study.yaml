title: "RANS, Table 5: training time"
notes:
  - The paper calls its figures times per epoch, but they can only be whole runs, on an A100.
  - The runs are those of Table 1. Times are CPU seconds of one thread until validation stopped improving, on a machine that had other work.
datasets:
  - {name: cora, splits: 10, set: {monitor: expected-hits@10}}
  - {name: citeseer, splits: 10, set: {monitor: expected-hits@10}}
  - {name: pubmed, seeds: 3, set: {monitor: expected-hits@100, epochs: 200, patience: 30}}
  - {name: chameleon, splits: 10, set: {monitor: expected-hits@10, epochs: 200, patience: 30}}
  - {name: squirrel, seeds: 3, set: {monitor: expected-hits@100, epochs: 200, patience: 30}}
  - {name: ogbl-ddi, seeds: 10, set: {epochs: 200}}
  - {name: ogbl-collab, seeds: 10}
models:
  - name: gcn  # the paper's
    set: {remove_targets: false, layers: 2, input_dropout: 0, output_dropout: 0}
tuned_in: rans/table1
samplers:
  - {label: UNS-S, name: uniform-pairs, set: {refresh: never}}
  - {label: USNS-S, name: uniform, set: {refresh: never}}
  - {label: RWNS-S, name: random-walk, set: {refresh: never}}
  - {label: PNS-S, name: feature-similarity, set: {refresh: never}}
  - {label: UNS-D, name: uniform-pairs}
  - {label: USNS-D, name: uniform}
  - {label: RWNS-D, name: random-walk}
  - {label: MCNS-D, name: mcns}
  - {label: RANS, name: rans}
metric: seconds
figures: [epoch-time]
claims:
  - {text: RANS trains in less time than refreshed pairs, better: RANS, than: UNS-D}
blank:
  - {why: the files were not at hand, datasets: [ogbl-collab]}
  - {why: "a run takes 45 minutes on a CPU, and two seeds gave an interval of 69 points either way", short: needs a GPU, datasets: [ogbl-ddi]}
