title: "RANS, Table 3: a GCN beside structural link predictors"
notes:
  - >-
    The paper's rows without RANS are those of the BUDDY paper, apart from SEAL's, so this study uses
    that protocol: the largest component, validation edges as input at test time, and the epoch
    with the best validation Hits@100, here averaged over the draw of the negatives.
  - >-
    UNS is uniform pairs, drawn anew at every step for neo-gnn, as in its authors' code, and drawn
    once for the others. The paper trains only the GCN with RANS.
  - >-
    Winners are from the first split's validation pairs: with UNS, 8 trials for gcn and buddy and 4 for neo-gnn,
    and then 8 for RANS's trigger and draws. seal and elph have their defaults.
datasets: [cora, citeseer]
splits: 10
models:
  - name: gcn  # the paper's
    set: {remove_targets: false, layers: 2, input_dropout: 0, output_dropout: 0,
          uniform-pairs.refresh: never}
  - neo-gnn
  - {name: seal, set: {uniform-pairs.refresh: never}}
  - {name: elph, set: {uniform-pairs.refresh: never}}
  - {name: buddy, set: {uniform-pairs.refresh: never}}
model_tuned_for: UNS
samplers:
  - {label: UNS, name: uniform-pairs}
  - {label: RANS, name: rans, models: [gcn, buddy]}
set:
  monitor: expected-hits@100
  data: {largest_component: true, valid_edges_at_test: true}
metric: expected-hits@100
claims:
  - {text: RANS improves the GCN, better: RANS, than: UNS, model: gcn}
  - {text: With RANS the GCN beats Neo-GNN, better: RANS, model: gcn, than: UNS, than_model: neo-gnn}
  - {text: With RANS the GCN beats SEAL, better: RANS, model: gcn, than: UNS, than_model: seal}
