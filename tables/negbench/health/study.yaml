title: The softmax and SL@K on Amazon Health, beside their published figures
notes:
  - >-
    The published figures are from Table 2 of the SL@K paper. They count validation items as misses, which negbench hides,
    and come from a tuner that reports the test's metric.
  - Each run takes another 3,307 of the training pairs for validation, as the paper takes 3,308. The test pairs are the same throughout.
  - >-
    The test had been seen before this protocol was fixed. On negbench's usual cut, which leaves 470 fewer pairs to train on,
    the softmax had 16.96 after the same search, and at the authors' settings the two had 17.06 and 18.20.
    The rows at the authors' settings were added after the tuned ones were measured, and the last one after those.
  - The authors draw 1,000 negatives for each row, of 1,200 items. Ours are shared by the batch, which is noisier, so the last row takes them all.
datasets: [{name: amazon-health, ratios: [0.81245, 0.08755, 0.1], splits: 10}]
models: [mf]
samplers:
  - {label: softmax, name: shared, loss: softmax}
  - {label: sl-at-k, name: shared, loss: sl-at-k}
  - label: softmax at its authors' settings
    name: shared
    loss: softmax
    set: &theirs {model.init_std: 1, lr: 0.1, l2: 0, batch_size: 1024, epochs: 200, patience: 200, eval_every: 5, monitor: ndcg@20}
  - {label: sl-at-k at its authors' settings, name: shared, loss: sl-at-k, set: *theirs}
  - {label: the same on every item, name: full, loss: sl-at-k, set: *theirs}
trials: 16
set: {shared.k: 1000}
metric: recall@20
figures: []
claims:
  - {text: SL@K beats the softmax, better: sl-at-k, than: softmax}
