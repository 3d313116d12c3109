"""SL@K on Amazon Health under its paper's protocol: negbench beside plain PyTorch, on equal cuts.

    python benchmarks/plain_sl_at_k.py

As in the paper, a tenth of each user's items validate, each row has 1,000 negatives of its own, and
validation NDCG@20 picks among every fifth of 200 epochs. The plain side scores the test twice: with
the validation items as misses, as there, and then hidden, as in negbench.
"""

import argparse
import tempfile

import pandas as pd
import torch
from sides import task_of
from torch.nn.functional import normalize

from negbench import api

TOP, NEGATIVES, TEMPERATURE, WEIGHT_TEMPERATURE = 20, 1000, 0.2, 2.5
SETTINGS = {"sampler.k": NEGATIVES, "model.init_std": 1, "lr": 0.1, "l2": 0, "batch_size": 1024}
SETTINGS |= {"epochs": 200, "patience": 200, "eval_every": 5, "monitor": "ndcg@20"}


def matrices():
    task = task_of("amazon-health")
    users, nodes = task.graph.n_anchors, task.graph.n_nodes
    parts = torch.zeros(2, users, nodes, dtype=torch.bool)
    for part, tested in (("train", 0), ("valid", 0), ("test", 1)):
        parts[tested, *task.tensor(part).T] = True
    return parts[:, :, users:]


def cut(given):
    places = (torch.rand(given.shape) + given).argsort(1, descending=True).argsort(1)
    valid = places < (given.sum(1, keepdim=True) // 10).clamp(min=1)
    return given & ~valid, valid


def recall_and_ndcg(scores, hidden, wanted):
    hits = wanted.gather(1, scores.masked_fill(hidden, -2).topk(TOP).indices).float()
    gains, counts = 1 / torch.arange(2, TOP + 2).log2(), wanted.sum(1)
    ideal = gains.cumsum(0)[counts.clamp(max=TOP) - 1]
    return 100 * torch.stack([hits.sum(1) / counts, hits @ gains / ideal]).mean(1)


def plain(train, valid, test):
    users, items = (torch.randn(n, 64, requires_grad=True) for n in train.shape)
    adam, pairs = torch.optim.Adam([users, items], 0.1), train.nonzero()
    outside, n_outside = train.byte().argsort(dim=1, stable=True), (~train).sum(1, keepdim=True)
    listed = train & (train.cumsum(1) <= train.sum(1).float().quantile(0.9))
    beta, checked = torch.zeros(len(users)), []
    for epoch in range(1, 201):
        for batch in pairs[torch.randperm(len(pairs))].split(1024):
            u, i = batch.T
            drawn = outside[u].gather(1, (torch.rand(len(u), NEGATIVES) * n_outside[u]).long())
            scores = normalize(users[u]) @ normalize(items).T
            positive = scores.gather(1, i[:, None])[:, 0]
            softmax = (scores.gather(1, drawn) / TEMPERATURE).logsumexp(1) - positive / TEMPERATURE
            weights = ((positive - beta[u]) / WEIGHT_TEMPERATURE).sigmoid()
            adam.zero_grad()
            (weights * softmax).mean().backward()
            adam.step()
            if epoch % 5 == 0:
                scores = (normalize(users[u]) @ normalize(items).T).detach()
                both = torch.cat([scores.masked_fill(~listed[u], -2), scores.gather(1, drawn)], 1)
                beta[u] = both.topk(TOP).values[:, -1]
        if epoch % 5 == 0:
            scores = (normalize(users) @ normalize(items).T).detach()
            tested = [recall_and_ndcg(scores, hidden, test) for hidden in (train, train | valid)]
            checked.append((recall_and_ndcg(scores, train, valid)[1], torch.cat(tested)))
    return max(checked, key=lambda each: each[0])[1]


def negbench(*parts):
    with tempfile.TemporaryDirectory() as folder:
        for name, part in zip(("train", "valid", "test"), parts, strict=True):
            pairs = pd.DataFrame(part.nonzero().numpy(), columns=["user", "item"])
            pairs.to_csv(f"{folder}/{name}.csv", index=False)
        runs = api.train(
            folder, "mf", "uniform", "sl-at-k", settings=SETTINGS, runs=f"{folder}/runs"
        )
    return 100 * torch.tensor(runs[["recall@20", "ndcg@20"]].to_numpy(float)[-1])


if __name__ == "__main__":
    sides = {side.__name__: side for side in (plain, negbench)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--sides", nargs="+", choices=sides, default=list(sides))
    options, (given, test) = parser.parse_args(), matrices()
    for name in options.sides:
        print(f"{name}: Recall@20 and NDCG@20")
        found = []
        for seed in range(options.seeds):
            torch.manual_seed(seed)
            found.append(sides[name](*cut(given), test))
            print(f"  cut {seed}:", *(f"{value:.2f}" for value in found[-1]), flush=True)
        spreads, means = torch.std_mean(torch.stack(found), 0)
        print("  mean:", *(f"{m:.2f} ± {sd:.2f}" for m, sd in zip(means, spreads, strict=True)))
