"""Two towers, trained with the sampler and loss of a negbench run on MovieLens.

negbench train --dataset ml-1m --model mf --sampler logq --epochs 4
python examples/two_towers.py RUN_ID ml-1m/movies.dat
"""

import sys

import pandas as pd
import torch
from torch import nn

from negbench import api


def main(run, movies_file, dataset="ml-1m", epochs=4, dim=64):
    torch.manual_seed(0)
    sampler = api.make_sampler(run=run, dim=dim)  # or pass your own pairs, n_nodes and n_users
    graph = sampler.graph
    user_ids, item_ids = sampler.ids[: graph.first_target], sampler.ids[graph.first_target :]
    movies = pd.read_csv(movies_file, sep="::", header=None, encoding="latin-1", engine="python")
    genres = movies.set_index(movies[0].astype(str))[2].str.get_dummies().loc[item_ids]
    genres = torch.tensor(genres.to_numpy(), dtype=torch.float)

    user_tower = nn.Sequential(nn.Embedding(len(user_ids), dim), nn.Linear(dim, dim))
    by_id, by_genre = nn.Embedding(len(item_ids), dim), nn.Linear(genres.shape[1], dim)
    for table in (user_tower[0], by_id):
        nn.init.normal_(table.weight, std=0.05)

    def item_tower(items):  # called only for the items that get scored
        return by_id(items) + by_genre(genres[items])

    def towers(users):
        return api.Towers(graph, users, user_tower(users), item_tower)

    model, everyone = nn.ModuleList([user_tower, by_id, by_genre]), torch.arange(len(user_ids))
    optimiser = torch.optim.Adam([*model.parameters(), *sampler.co_trained_parameters()], 0.003)
    for epoch in range(epochs):
        for batch in sampler.batches(epoch, size=2048):
            optimiser.zero_grad()
            sampler.objective(batch, towers(batch.anchors)).backward()
            optimiser.step()
        with torch.no_grad():
            sampler.end_epoch(scorer := sampler.as_trained(towers(everyone)))

    pairs = api.split(dataset)
    users = torch.tensor(pd.Index(user_ids).get_indexer(pairs["user"]))
    items = torch.tensor(pd.Index(item_ids).get_indexer(pairs["item"]))
    scores, test = scorer.score_all(everyone), torch.tensor(pairs["part"].eq("test").to_numpy())
    scores[users[~test], items[~test]] = -torch.inf
    return (scores.topk(20).indices[users[test]] == items[test, None]).any(1).float().mean().item()


if __name__ == "__main__":
    print(f"Test pairs in their user's top 20: {main(*sys.argv[1:]):.2%}")
