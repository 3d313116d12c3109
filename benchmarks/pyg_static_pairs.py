"""The RANS paper's GCN with static uniform pairs on Cora, in plain PyG, as a check on negbench's.

It takes only the splits from negbench, and prints test Hits@10 after 300 epochs.

    python benchmarks/pyg_static_pairs.py [--normalise]
"""

import sys

import torch
from torch.nn.functional import normalize, softplus
from torch_geometric import seed_everything
from torch_geometric.nn import GCN, MLP
from torch_geometric.utils import negative_sampling, to_undirected

from negbench.data.prepare import prepare
from negbench.data.request import DataRequest


def hits_at_10(split_seed, normalise):
    seed_everything(0)
    split, _ = prepare(DataRequest(dataset="cora", split_seed=split_seed))
    arrays = {name: torch.tensor(array) for name, array in split.arrays.items()}
    x = normalize(arrays["features"], p=1) if normalise else arrays["features"]
    edges = to_undirected(arrays["train"].T)
    negatives = negative_sampling(edges, len(x), len(arrays["train"])).T
    model = torch.nn.ModuleList(
        [GCN(x.shape[1], 256, 2, dropout=0.2), MLP([256, 256, 1], dropout=0.3, norm=None)]
    )
    optimiser = torch.optim.Adam(model.parameters(), 0.003)

    def scores(*sets):
        z = model[0](x, edges)
        return [model[1](z[pairs[:, 0]] * z[pairs[:, 1]])[:, 0] for pairs in sets]

    for _ in range(300):
        positive, negative = scores(arrays["train"], negatives)
        optimiser.zero_grad()
        (softplus(-positive).mean() + softplus(negative).mean()).backward()
        optimiser.step()
    model.eval()
    positive, negative = scores(arrays["test"], arrays["test_negatives"])
    return (positive > negative.topk(10).values[-1]).float().mean().item()


if __name__ == "__main__":
    values = torch.tensor([hits_at_10(seed, "--normalise" in sys.argv) for seed in range(3)])
    print(f"{100 * values.mean():.1f} ± {100 * values.std():.1f}")
