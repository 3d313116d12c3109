title: "RANS, Table 1: samplers for link prediction with a GCN"
notes:
  - The paper does not give its split ratios. These are 70/10/20, with one uniform negative for each held-out edge.
  - >-
    The preset tuned has winners for Cora, CiteSeer and Chameleon, by the first split's validation Hits@20:
    the model's settings once, for UNS-D, and then each row's own, in 8 trials or as many as there are combinations.
  - Chameleon, Squirrel and ogbl-ddi stop after 200 epochs at most, the number in OGB's example for ogbl-ddi.
datasets:
  - {name: cora, splits: 5, metric: hits@10}
  - {name: citeseer, splits: 5, metric: hits@10}
  - {name: pubmed, splits: 5, metric: hits@100}
  - {name: chameleon, splits: 5, metric: hits@10, set: &dense {epochs: 200, patience: 30}}
  - {name: squirrel, splits: 5, metric: hits@100, set: *dense}
  - {name: ogbl-ddi, seeds: 10, metric: hits@20, set: {epochs: 200}}
  - {name: ogbl-collab, seeds: 10, metric: hits@50}
models: [gcn]
model_tuned_for: UNS-D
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
claims:
  - {text: RANS beats every other sampler, better: RANS}
  - {text: RANS beats static uniform pairs, better: RANS, than: UNS-S}
  - {text: RANS beats refreshed uniform pairs, better: RANS, than: UNS-D}
