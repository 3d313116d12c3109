"""Link prediction on a made-up graph of ogbl-collab's size, beside one a tenth as large.

    python benchmarks/large_graphs.py gcn                   # an epoch, with the defaults
    python benchmarks/large_graphs.py paper                 # the RANS paper's GCN, in one batch
    python benchmarks/large_graphs.py feature-similarity    # one negative for each edge
    python benchmarks/large_graphs.py heart                 # the lists of a hundredth of the edges
    python benchmarks/large_graphs.py agreement             # those lists against the exact ones

Use idle cores, or `--threads 1 --clock process_time`.
"""

import argparse
import time

import numpy as np
import torch
from sides import Negbench
from sides import task_of as real_task

from negbench.data.request import GraphSettings
from negbench.data.splits.split import Split
from negbench.tasks.link import heart as heart_lists
from negbench.tasks.link.task import Link

SIZES = 23_500, 235_000
EDGES_A_NODE, FEATURES, COMMUNITY = 5, 128, 50


def task_of(n_nodes):
    """Uneven degrees, most edges within communities, and node numbers that tell nothing."""
    random = np.random.default_rng(0)
    weights = random.pareto(2.5, n_nodes) + 0.3
    a, far = random.choice(n_nodes, (2, EDGES_A_NODE * n_nodes), p=weights / weights.sum())
    near = a - a % COMMUNITY + random.integers(COMMUNITY, size=len(a))
    pairs = random.permutation(n_nodes)[np.c_[a, np.where(random.random(len(a)) < 0.7, near, far)]]
    keys = np.unique(np.sort(pairs[pairs[:, 0] != pairs[:, 1]]) @ [n_nodes, 1])
    edges = np.c_[divmod(random.permutation(keys), n_nodes)]
    valid, test, train = np.split(edges, [len(edges) // 100, len(edges) // 50])
    arrays = {"train": train, "valid": valid, "test": test}
    arrays |= {
        f"{part}_negatives": random.integers(n_nodes, size=(999, 2)) for part in ("valid", "test")
    }
    arrays["features"] = random.standard_normal((n_nodes, FEATURES), np.float32)
    options = GraphSettings().model_dump() | {"negatives": "uniform-pairs"}
    return Link(
        Split("link", list(map(str, range(n_nodes))), 0, arrays, options), torch.device("cpu")
    )


def gcn(task):
    return Negbench(task, "gcn", task.default_sampler, {}).epoch


def paper(task):
    whole = {"batch_size": len(task.graph.edges)}
    return Negbench(task, "gcn", "uniform-pairs", whole, "paper").epoch


def feature_similarity(task):
    sampler = Negbench(task, "mf", "feature-similarity", {"model.dim": 1}).trainer.sampler
    return lambda: sampler.start_epoch(0)


def heart(task):
    graph, generator = task.graph, torch.Generator().manual_seed(0)
    return lambda: list(
        heart_lists.heart_candidates(graph, graph, task.tensor("valid").unique(), generator)
    )


def agreement():
    def lists(task, few_nodes, seed):
        heart_lists._FEW_NODES, ends = few_nodes, task.tensor("test").unique()[:170]
        generator = torch.Generator().manual_seed(seed)
        return torch.cat(
            list(heart_lists.heart_candidates(task.graph, task.graph, ends, generator))
        )

    for name in ("cora", "chameleon", "made up"):
        task = task_of(SIZES[0]) if name == "made up" else real_task(name)
        exact, others = lists(task, 10**9, 0), (lists(task, 0, 0), lists(task, 10**9, 1))
        local, again = ((exact[:, :, None] == o[:, None]).any(2).float().mean() for o in others)
        print(f"{name}: {local:.1%} of the exact lists; another seed for ties keeps {again:.1%}")


if __name__ == "__main__":
    cases = {
        case.__name__.replace("_", "-"): case for case in (gcn, paper, feature_similarity, heart)
    }
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("case", choices=[*cases, "agreement"])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--turns", type=int, default=2, help="each size's quickest counts")
    parser.add_argument("--clock", choices=["perf_counter", "process_time"], default="perf_counter")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    if options.case == "agreement":
        raise SystemExit(agreement())
    clock = getattr(time, options.clock)

    def seconds(work):
        started = clock()
        work()
        return clock() - started

    sides = [cases[options.case](task_of(size)) for size in SIZES]
    sides[0]()  # so that neither pays for what happens once in a process
    turns = [[seconds(side) for side in sides] for _ in range(options.turns)]
    small, large = map(min, zip(*turns, strict=True))
    print(f"{small:.2f} s, and {large:.2f} s at ten times the size: {large / small:.1f}x")
