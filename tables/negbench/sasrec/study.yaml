title: SASRec's losses on MovieLens-1M, at Klenitskiy and Vasilev's settings
notes:
  - >-
    Nothing is tuned. The published figures are single runs from the README of their code. Their full softmax also counts a user's
    own items as negatives, and full does not.
  - >-
    gBCE has 256 negatives and the paper's formula, with which it is still at the ranking by popularity when the patience of 10 epochs
    ends. Its authors wait 200. negbench centres the scores by default, and docs/results.md has that figure.
datasets: [ml-1m-sasrec]
models:
  - {name: sasrec, set: {dim: 64, blocks: 2, heads: 1, dropout: 0.1}}
  - markov
samplers:
  - {label: "BCE, 1 negative", name: uniform, loss: bce}
  - {label: "gBCE, not centred", name: uniform, loss: gbce, set: {k: 256}}
  - {label: Full softmax, name: full}
seeds: 3
set: {lr: 0.001, batch_size: 128, epochs: 100, patience: 10, gbce.centred: false}
metric: ndcg@10
figures: [curves]
claims:
  - {text: The full softmax beats one negative, better: Full softmax, than: "BCE, 1 negative"}
  - {text: Uncentred gBCE beats one negative, better: "gBCE, not centred", than: "BCE, 1 negative"}
  - {text: The full softmax beats uncentred gBCE, better: Full softmax, than: "gBCE, not centred"}
