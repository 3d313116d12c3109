"""An epoch of `sasrec` beside a plain padded PyTorch SASRec of the same size, loss and batches.

    python benchmarks/padded_sasrec.py --loss bce --epochs 3

The plain side gets every easy advantage: it pads only to its batch's longest history, has its
tensors ready, scores only real positions, checks no negative against the history, and takes
PyTorch's fused Adam. The sides take turns, and the times are CPU seconds on one thread.
"""

import argparse
import statistics
import time

import torch
from sides import Negbench, task_of
from torch import nn
from torch.nn.functional import cross_entropy, softplus
from torch.nn.utils.rnn import pad_sequence

DIM, BLOCKS, DROPOUT, LR = 64, 2, 0.5, 0.001


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.second = nn.LayerNorm(DIM, 1e-8), nn.LayerNorm(DIM, 1e-8)
        self.attention = nn.MultiheadAttention(DIM, 1, DROPOUT, batch_first=True)
        linears = nn.Linear(DIM, DIM), nn.Linear(DIM, DIM)
        self.feed = nn.Sequential(
            linears[0], nn.ReLU(), nn.Dropout(DROPOUT), linears[1], nn.Dropout(DROPOUT)
        )

    def forward(self, x, future):
        q = self.first(x)
        x = self.second(q + self.attention(q, x, x, attn_mask=future, need_weights=False)[0])
        return x + self.feed(x)


class Padded(nn.Module):
    def __init__(self, task, loss, batch_size):
        super().__init__()
        self.task, self.loss, self.batch_size = task, loss, batch_size
        graph = task.graph
        self.items, self.places = (
            nn.Embedding(graph.n_targets, DIM),
            nn.Embedding(graph.window, DIM),
        )
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.dropout, self.norm = nn.Dropout(DROPOUT), nn.LayerNorm(DIM, 1e-8)
        for name, parameter in self.named_parameters():
            if parameter.ndim == 2:
                nn.init.normal_(parameter, std=0.02)
            elif name.endswith("bias"):
                nn.init.zeros_(parameter)
        self.optimiser = torch.optim.Adam(self.parameters(), LR, fused=True)
        self.lengths = graph.users.unique(return_counts=True)[1]
        self.inputs, self.targets = (
            pad_sequence((items - graph.first_target).split(self.lengths.tolist()), True)
            for items in (graph.latest, graph.edges[:, 1])
        )

    def forward(self, inputs):
        width = inputs.shape[1]
        x = self.dropout(self.items(inputs) * DIM**0.5 + self.places.weight[:width])
        future = torch.ones(width, width, dtype=torch.bool).triu(1)
        for block in self.blocks:
            x = block(x, future)
        return self.norm(x)

    def epoch(self):
        for users in torch.randperm(len(self.lengths)).split(self.batch_size):
            width = self.lengths[users].max()
            real = torch.arange(width) < self.lengths[users, None]
            queries, targets = (
                self(self.inputs[users, :width])[real],
                self.targets[users, :width][real],
            )
            if self.loss == "softmax":
                loss = cross_entropy(queries @ self.items.weight.T, targets)
            else:
                both = torch.stack([targets, torch.randint_like(targets, len(self.items.weight))])
                positive, negative = (self.items(both) * queries).sum(2)
                loss = (softplus(-positive) + softplus(negative)).mean()
            self.optimiser.zero_grad()
            loss.backward()
            self.optimiser.step()

    def score_blocks(self, users, width):
        windows = self.task.windows["test"]
        firsts, lengths = windows.firsts[users], windows.lengths[users]
        read = [
            torch.tensor(windows.items[a : a + n]) for a, n in zip(firsts, lengths, strict=True)
        ]
        queries = self(pad_sequence(read, True))[range(len(users)), lengths - 1]
        return [queries @ self.items.weight.T]

    @torch.no_grad()
    def score(self, metric):
        return self.task.evaluate(self.eval(), "test", [metric])[metric]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", default="beauty")
    parser.add_argument("--loss", choices=["bce", "softmax"], default="bce")
    parser.add_argument("--batch-size", type=int, default=128)
    parser.add_argument("--epochs", type=int, default=3)
    options = parser.parse_args()
    torch.set_num_threads(1)
    task = task_of(options.dataset, task="next-item", settings={"older": False})
    settings = {"model.dim": DIM, "model.blocks": BLOCKS, "model.dropout": DROPOUT, "lr": LR}
    settings["batch_size"] = options.batch_size
    sides = {
        "negbench": Negbench(
            task, "sasrec", {"bce": "uniform", "softmax": "full"}[options.loss], settings
        ),
        "padded": Padded(task, options.loss, options.batch_size),
    }
    seconds = {name: [] for name in sides}
    for _ in range(options.epochs):
        for name, side in sides.items():
            started = time.process_time()
            side.epoch()
            seconds[name].append(time.process_time() - started)
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    for name, side in sides.items():
        print(
            f"{name:<9} {medians[name]:6.2f} s an epoch, test NDCG@10 {side.score('ndcg@10'):.2%}"
        )
    print(f"negbench is {medians['padded'] / medians['negbench']:.1f} times as fast")


if __name__ == "__main__":
    main()
