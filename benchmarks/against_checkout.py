"""Epoch times of this code over those of another checkout, to see that a change slowed nothing.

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

CASES = [
    *(("ml-100k", "mf", name) for name in SAMPLERS.entries if name != "feature-similarity"),
    *(("ml-100k", "lightgcn", name) for name in ("uniform", "dns", "mixgcf", "debiased")),
    *(("cora", "gcn", name) for name in ("uniform-pairs", "rans", "nmrn")),
]
# Only the documented API, which every checkout has.
SIDE = """
import json, sys
from negbench import api
for line in sys.stdin:
    settings = {"epochs": 4, "eval_every": 4}
    preset = "paper" if "gcn" in json.loads(line) else None  # the same model in every checkout
    where = {"device": "cpu", "threads": 1, "force": True}
    run = api.train(*json.loads(line), settings=settings, preset=preset, **where)
    print(run["train_seconds"].item() / 4, flush=True)
"""


def start(checkout, folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
    return subprocess.Popen(
        [sys.executable, "-c", SIDE], cwd=folder, env=environment, text=True, **pipes
    )


def epoch_seconds(side, case):
    print(json.dumps(case), file=side.stdin, flush=True)
    return float(side.stdout.readline())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--samplers", nargs="+", default=list(SAMPLERS.entries))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        sides = [start(root, folder) for root in (Path(__file__).parents[1], options.checkout)]
        for case in (case for case in CASES if case[2] in options.samplers):
            turns = [[epoch_seconds(side, case) for side in sides] for _ in range(options.turns)]
            ours, theirs = map(min, zip(*turns, strict=True))
            print(f"{', '.join(case)}: {ours:.4f} s against {theirs:.4f} s, {ours / theirs:.2f}x")
        for side in sides:
            side.communicate()
