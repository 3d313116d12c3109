"""Ranking and LightGCN's steps beside another checkout's, such as that of commit 15eefee.

    python benchmarks/kernels.py OTHER_CHECKOUT ranking     # every user of Gowalla
    python benchmarks/kernels.py OTHER_CHECKOUT lightgcn    # a tenth of an epoch of MovieLens

The sides take turns, and a ratio is the median over the turns. Use idle cores, or `--threads 1
--clock process_time`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

import torch
from sides import Negbench, task_of

# Each checkout's own benchmarks/sides.py hides where its modules lie.
SIDE = """
import itertools, json, sys, time, torch
from sides import Negbench, task_of
case, threads, clock, weights = json.loads(sys.argv[1])
torch.set_num_threads(threads)
if case == "ranking":
    side = Negbench(task_of("gowalla"), "mf", "uniform", {})
    side.trainer.model.load_state_dict(torch.load(weights))
else:
    settings = {"batch_size": 1024, "lr": 0.01, "l2": 1e-4, "model.layers": 2}
    side = Negbench(task_of("movielens"), "lightgcn", "uniform", settings)
    batches = (b for epoch in itertools.count() for b in side.trainer.sampler.batches(epoch, 1024))
    torch.set_flush_denormal(True)
def steps():
    side.trainer.state.modules.train()
    for batch in itertools.islice(batches, 55):
        side.trainer.step(batch)
for metric in sys.stdin:
    started = getattr(time, clock)()
    outcome = side.score(metric.strip()) if case == "ranking" else steps()
    seconds = getattr(time, clock)() - started
    print(seconds, outcome if case == "ranking" else side.score(metric.strip()), flush=True)
"""


def start(checkout, *arguments):
    paths = os.pathsep.join(str(checkout.resolve() / part) for part in ("", "benchmarks"))
    return subprocess.Popen(
        [sys.executable, "-P", "-c", SIDE, json.dumps(arguments)],
        env=os.environ | {"PYTHONPATH": paths},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def turn(side, metric):
    print(metric, file=side.stdin, flush=True)
    return [float(word) for word in side.stdout.readline().split()]


def compare(name, first, second, turns):
    pairs = [(turn(*first), turn(*second)) for _ in range(turns)]
    seconds = " against ".join(
        f"{median(t[0] for t in side):.2f} s" for side in zip(*pairs, strict=True)
    )
    scores = " and ".join(f"{100 * score:.4f}" for _, score in pairs[-1])
    ratio = median(b[0] / a[0] for a, b in pairs)
    print(f"{name}: {seconds}, {ratio:.2f}x as fast; test recall {scores}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("case", choices=["ranking", "lightgcn"])
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--turns", type=int, default=9)
    parser.add_argument("--clock", choices=["perf_counter", "process_time"], default="perf_counter")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        weights = f"{folder}/weights.pt"
        if options.case == "ranking":
            trained = Negbench(task_of("gowalla"), "mf", "uniform", {"lr": 0.01})
            for _ in range(5):
                trained.epoch()
            torch.save(trained.trainer.model.state_dict(), weights)
        ours, theirs = (
            start(root, options.case, options.threads, options.clock, weights)
            for root in (Path(__file__).parents[1], options.checkout)
        )
        usual = ours, "recall@20"
        compare("this checkout and the other", usual, (theirs, "recall@20"), options.turns)
        if options.case == "ranking":
            compare("K = 20 and K = 1,000", usual, (ours, "recall@1000"), options.turns)
        for side in (ours, theirs):
            side.communicate()
