title: "RANS, Table 1: samplers for link prediction with a GCN"
notes:
  - The paper does not give its split ratios. These are 70/10/20, with one uniform negative for each held-out edge.
  - >-
    Expected Hits@K is the paper's Hits@K, averaged over the draw of those negatives. It also picks the epoch and tunes.
  - With the preset tuned, each row is tuned on the first split's validation pairs, the GCN's settings included.
  - >-
    With the preset paper, whose batches and patience are our choice, RANS replaced its pool only once in nine of
    Cora's ten runs. The study negbench/small-batches gives it more steps.
  - PubMed, Chameleon, Squirrel and ogbl-ddi stop after 200 epochs at most, the number in OGB's example for ogbl-ddi.
  - PubMed and Squirrel have three seeds on one split, so their verdicts are about that split.
  - The paper files Chameleon and Squirrel under WebKB. Cornell, Texas and Wisconsin are WebKB's own graphs, and have no published figures.
  - They have a few hundred edges, and many runs are at their best within ten epochs, before their samplers differ.
datasets:
  - {name: cora, splits: 10, metric: expected-hits@10, set: {monitor: expected-hits@10}}
  - {name: citeseer, splits: 10, metric: expected-hits@10, set: {monitor: expected-hits@10}}
  - &large
    name: pubmed
    seeds: 3
    trials: 2
    metric: expected-hits@100
    set: {monitor: expected-hits@100, epochs: 200, patience: 30}
  - name: chameleon
    splits: 10
    metric: expected-hits@10
    set: {monitor: expected-hits@10, epochs: 200, patience: 30}
  - {<<: *large, name: squirrel}
  - &webkb {name: cornell, splits: 10, metric: expected-hits@10, set: {monitor: expected-hits@10}}
  - {<<: *webkb, name: texas}
  - {<<: *webkb, name: wisconsin}
  - {name: ogbl-ddi, seeds: 10, metric: hits@20, set: {epochs: 200}}
  - {name: ogbl-collab, seeds: 10, metric: hits@50}
models:
  - name: gcn  # the paper's
    set: {remove_targets: false, layers: 2, input_dropout: 0, output_dropout: 0}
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
trials: 6
claims:
  - {text: RANS beats every other sampler, better: RANS}
  - {text: RANS beats static uniform pairs, better: RANS, than: UNS-S}
  - {text: RANS beats refreshed uniform pairs, better: RANS, than: UNS-D}
blank:
  - {why: the files were not at hand, datasets: [ogbl-collab]}
  - {why: "a run takes 45 minutes on a CPU, and two seeds gave an interval of 69 points either way", short: needs a GPU, datasets: [ogbl-ddi]}
