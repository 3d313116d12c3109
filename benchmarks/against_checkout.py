"""Epoch times of this code beside those of another checkout, to see that a change slowed nothing.

    python benchmarks/against_checkout.py OTHER_CHECKOUT

The sides take turns, a short run each, and each side's quickest turn counts. Use idle cores.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from negbench.core.registry import SAMPLERS

LINKS = "cora"
CASES = [
    *(("mf", name) for name in SAMPLERS.entries if name != "feature-similarity"),
    *(("lightgcn", name) for name in ("uniform", "dns", "mixgcf", "debiased")),
    *(("gcn", name) for name in ("uniform-pairs", "rans", "nmrn")),
]
# Defaults that have changed what an epoch has to do.
SAME_WORK = {"nmrn": {"nmrn.pool": 4}, "sensei": {"sensei.nearest": 5}}
# Only the documented API, which every checkout has.
SIDE = """
import json, sys
from negbench import api
for line in sys.stdin:
    case, settings, threads = json.loads(line)
    settings |= {"epochs": 4, "eval_every": 4}
    preset = "paper" if "gcn" in case else None  # the same model in every checkout
    where = {"device": "cpu", "threads": threads, "force": True}
    run = api.train(*case, settings=settings, preset=preset, **where)
    print(run["train_seconds"].item() / 4, flush=True)
"""


def start(checkout, folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    return subprocess.Popen(
        [sys.executable, "-c", SIDE], cwd=folder, env=environment, text=True, **pipes
    )


def epoch_seconds(side, case, threads):
    print(json.dumps([case, SAME_WORK.get(case[2], {}), threads]), file=side.stdin, flush=True)
    return float(side.stdout.readline())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--samplers", nargs="+", default=list(SAMPLERS.entries))
    parser.add_argument("--models", nargs="+", default=["mf", "lightgcn", "gcn"])
    parser.add_argument("--dataset", default="ml-100k", help="for mf and lightgcn")
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sides = [start(root, folder) for root in (Path(__file__).parents[1], options.checkout)]
        for model, sampler in CASES:
            if model not in options.models or sampler not in options.samplers:
                continue
            case = LINKS if model == "gcn" else options.dataset, model, sampler
            turns = [
                [epoch_seconds(side, case, options.threads) for side in sides]
                for _ in range(options.turns)
            ]
            ours, theirs = map(min, zip(*turns, strict=True))
            times = f"{ours:.4f} s against {theirs:.4f} s"
            print(f"{', '.join(case)}: {times}, {theirs / ours:.2f}x faster", flush=True)
        for side in sides:
            side.communicate()
