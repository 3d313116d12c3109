"""Ratios of epoch time: negbench against RecBole and PyG, and its samplers against `uniform`.

    python benchmarks/speed.py recbole --python RECBOLE_ENV/bin/python
    python benchmarks/speed.py pyg
    python benchmarks/speed.py samplers

The sides take turns, an epoch each, and a ratio is the median over those turns. Use idle cores.
"""

import argparse
from statistics import median

import torch
from sides import Negbench, Pyg, RecBole, task_of

from negbench.core.registry import SAMPLERS

SIZE = {"model.dim": 64, "batch_size": 1024}
# RecBole's BPR has no penalty, and its Xavier start is about this wide on movielens.
MF = SIZE | {"lr": 0.001, "l2": 0, "model.init_std": 0.02}
THEIR_MF = {"model": "BPR", "embedding_size": 64, "train_batch_size": 1024, "learning_rate": 0.001}
POOL = {"distribution": "uniform", "sample_num": 1, "dynamic": True, "candidate_num": 16}
THEIR_GCN = {"model": "LightGCN", "n_layers": 2, "reg_weight": 1e-4, "require_pow": True}
AS_IN_PYG = {"lr": 0.003, "weight_decay": 0, "model.layers": 2, "model.dropout": 0.2}
AS_IN_PYG |= {"model.remove_targets": False, "model.input_dropout": 0, "model.output_dropout": 0}
AGAINST_RECBOLE = [  # model, sampler, epochs, our settings, theirs
    ("mf", "uniform", 20, MF, THEIR_MF),
    ("mf", "uniform", 20, MF | {"momentum": 0}, THEIR_MF),
    ("mf", "dns", 10, MF | {"dns.pool": 16}, THEIR_MF | {"train_neg_sample_args": POOL}),
    (
        "lightgcn",
        "uniform",
        1,
        MF | {"lr": 0.01, "l2": 1e-4, "model.layers": 2},
        THEIR_MF | THEIR_GCN | {"learning_rate": 0.01},
    ),
]


def in_turns(first, second, epochs):
    """Each side's median seconds, and the median of second / first."""
    turns = [(first.epoch(), second.epoch()) for _ in range(epochs)]
    return *map(median, zip(*turns, strict=True)), median(b / a for a, b in turns)


def race(name, ours, theirs, epochs, metric):
    own, other, ratio = in_turns(ours, theirs, epochs)
    scores = " and ".join(f"{100 * side.score(metric):.2f}" for side in (ours, theirs))
    print(f"{name}: {own:.3f} s against {other:.3f} s, {ratio:.1f}x faster; ", end="")
    print(f"test {metric} after {epochs} epochs {scores}", flush=True)


def recbole(options):
    task = task_of("movielens")
    for model, sampler, epochs, settings, case in AGAINST_RECBOLE:
        if model in options.models:
            sides = Negbench(task, model, sampler, settings), RecBole(options.python, task, case)
            name = f"{model}, {sampler}" + ", without momentum" * ("momentum" in settings)
            race(name, *sides, epochs, "recall@20")


def pyg(options):
    for seed in range(3):
        task = task_of("cora", options.device, split_seed=seed)
        sides = Negbench(task, "gcn", "uniform-pairs", AS_IN_PYG), Pyg(task, 0.003)
        race(f"gcn, Cora's split {seed}", *sides, 100, "hits@100")


def samplers(options):
    task = task_of("movielens", options.device)
    for model in options.models:
        uniform = {k: Negbench(task, model, "uniform", {"uniform.k": k}, "paper") for k in (1, 8)}
        for name in options.samplers:
            # At eta 0, rans replaces its pool after every epoch, which is its worst case.
            side = Negbench(task, model, name, {"rans.eta": 0}, "paper")
            setup = side.trainer.state.progress.train_seconds
            k = 8 if name == "debiased" else 1
            # srns looks at its history from the third epoch, and all of it from the sixth.
            for _ in range(5 * (name == "srns")):
                side.epoch()
            _, seconds, ratio = in_turns(uniform[k], side, options.epochs)
            print(f"{model}, {name}: {seconds:.2f} s, {ratio:.2f}x uniform with k={k}, ", end="")
            print(f"after {setup:.1f} s of set-up", flush=True)


if __name__ == "__main__":
    others = [name for name in SAMPLERS.entries if name not in ("uniform", "feature-similarity")]
    parts = {part.__name__: part for part in (recbole, pyg, samplers)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=parts)
    parser.add_argument("--python", help="of an environment with recbole==1.2.1 and numpy<2")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--device", default="cpu", help="for pyg and samplers")
    parser.add_argument("--models", nargs="+", default=["mf", "lightgcn"])
    parser.add_argument("--samplers", nargs="+", default=others)
    parser.add_argument("--epochs", type=int, default=3, help="for samplers")
    options = parser.parse_args()
    if options.part == "recbole" and not options.python:
        parser.error("recbole needs --python")
    torch.set_num_threads(options.threads)
    parts[options.part](options)
