"""The RANS paper's GCN with uniform pairs, in plain PyG, as a check on negbench's.

It takes only the splits from negbench, and prints test Hits@K after 300 full-batch epochs.

    python benchmarks/pyg_pairs.py chameleon --refresh --lr 0.01
"""

import argparse

import torch
from torch.nn.functional import normalize, softplus
from torch_geometric import seed_everything
from torch_geometric.nn import GCN, MLP
from torch_geometric.utils import negative_sampling, to_undirected

from negbench.data.prepare import prepare
from negbench.data.request import DataRequest


def hits_on_test(split_seed, options):
    seed_everything(0)
    split, _ = prepare(DataRequest(dataset=options.dataset, split_seed=split_seed))
    arrays = {name: torch.tensor(array) for name, array in split.arrays.items()}
    x = normalize(arrays["features"], p=1) if options.normalise else arrays["features"]
    edges = to_undirected(arrays["train"].T)
    assert not set(map(tuple, edges.T.tolist())) & set(map(tuple, arrays["test"].tolist()))
    model = torch.nn.ModuleList(
        [GCN(x.shape[1], 256, 2, dropout=0.2), MLP([256, 256, 1], dropout=0.3, norm=None)]
    )
    optimiser = torch.optim.Adam(model.parameters(), options.lr)

    def scores(*sets):
        z = model[0](x, edges)
        return [model[1](z[pairs[:, 0]] * z[pairs[:, 1]])[:, 0] for pairs in sets]

    for epoch in range(300):
        if epoch == 0 or options.refresh:
            negatives = negative_sampling(edges, len(x), len(arrays["train"])).T
        positive, negative = scores(arrays["train"], negatives)
        optimiser.zero_grad()
        (softplus(-positive).mean() + softplus(negative).mean()).backward()
        optimiser.step()
    model.eval()
    positive, negative = scores(arrays["test"], arrays["test_negatives"])
    return 100 * (positive > negative.topk(options.k).values[-1]).float().mean().item()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("dataset")
    parser.add_argument("--refresh", action="store_true", help="new negatives in every epoch")
    parser.add_argument("--normalise", action="store_true", help="features that sum to one")
    parser.add_argument("--lr", type=float, default=0.003)
    parser.add_argument("--k", type=int, default=10)
    parser.add_argument("--splits", type=int, default=3)
    options = parser.parse_args()
    for seed in range(options.splits):
        print(f"split {seed}: {hits_on_test(seed, options):.1f}", flush=True)
