title: "RANS, Figure 3: sensitivity to delta and eta"
datasets: [cora]
splits: 5
models:
  - name: gcn  # the paper's
    set: {remove_targets: false, layers: 2, input_dropout: 0, output_dropout: 0}
tuned_in: rans/table1
samplers:
  - {label: UNS-S, name: uniform-pairs, set: {refresh: never}}
  - label: RANS
    name: rans
    set: {oversample: 10}
    sweep: {delta: [0.01, 0.1, 0.3, 0.5], eta: [0.5, 0.8, 0.95, 0.99]}
set: {monitor: expected-hits@10}
metric: expected-hits@10
figures: [sweeps]
claims:
  - {text: RANS at the paper's delta and eta beats static pairs, better: "RANS (delta=0.1, eta=0.95)", than: UNS-S}
  - {text: RANS far from them still beats static pairs, better: "RANS (delta=0.5, eta=0.5)", than: UNS-S}
