title: Samplers for SASRec on Amazon Beauty
notes:
  - >-
    Each row has its own default loss and number of negatives: bce and 1 for uniform, popularity, dns and ahns; a softmax and 8 for
    unbiased and debiased, 128 for in-batch and logq, 256 for mixed and 1,024 for shared.
    So unbiased is debiased without its weights.
  - >-
    Three trials are a small budget: the defaults, one other learning rate and dropout, and one other value of the method's own settings.
datasets: [beauty]
models: [sasrec, markov]
samplers: [uniform, popularity, dns, ahns, unbiased, debiased, in-batch, logq, mixed, shared, full]
seeds: 3
set: {epochs: 100, eval_every: 2, patience: 10}
metric: ndcg@10
figures: [curves]
claims:
  - {text: debiased beats every other sampler, better: debiased,
     than: [uniform, popularity, dns, ahns, unbiased, in-batch, logq, mixed, shared, full]}
  - {text: debiased beats one uniform negative, better: debiased, than: uniform}
  - {text: Debiasing helps with the same negatives, better: debiased, than: unbiased}
  - {text: Hard negatives beat uniform ones, better: dns, than: uniform}
  - {text: The full softmax beats one uniform negative, better: full, than: uniform}
