"""Seconds of training until a peer's best validation Recall@20, for it and for negbench commands.

    python -m venv peers && peers/bin/pip install implicit cornac
    python benchmarks/time_to_quality.py --python peers/bin/python \\
        "--model ials --set model.sweeps=4" "--model mf --sampler dns --epochs 20"

A command is the options of `negbench train`. All sides train on one split and are scored by
negbench, and none pays for loading or scoring. A peer counts as having arrived within 0.5% of its
best, while negbench must reach the best itself. Use idle cores.
"""

import argparse
import io
import json
import shlex
import subprocess
import tempfile
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path

import numpy as np
import torch
from sides import task_of

from negbench.cli.main import main
from negbench.models.view import View

METRIC, NEAR_ENOUGH = "recall@20", 0.995
PEERS = {"als": "implicit's ALS", "bpr": "Cornac's BPR"}


def peer_curve(task, peer, options):
    """(seconds, score) after each stretch of training."""
    graph, (name, *settings) = task.graph, peer.split(",")
    with tempfile.TemporaryDirectory() as folder:
        pairs, shape = (
            graph.edges.numpy() - [0, graph.first_target],
            (graph.n_anchors, graph.n_targets),
        )
        np.savez(Path(folder, "train.npz"), pairs=pairs, shape=shape)
        side = Path(__file__).with_name("peer_side.py")
        subprocess.run(
            [options.python, side, name, folder, str(options.threads), *settings], check=True
        )
        for stored in map(np.load, sorted(Path(folder).glob("0*.npz"))):
            view = View(torch.from_numpy(stored["rows"]), graph.first_target)
            yield float(stored["seconds"]), task.evaluate(view, "valid", [METRIC])[METRIC]


def own_curve(command, options):
    with tempfile.TemporaryDirectory() as runs, io.StringIO() as out, io.StringIO() as notes:
        fixed = f"train --dataset {options.dataset} --device cpu --threads {options.threads} --json"
        with redirect_stdout(out), redirect_stderr(notes), suppress(SystemExit):
            main([*fixed.split(), "--runs", runs, *shlex.split(command)])
        if (
            len(lines := out.getvalue().splitlines()) != 1
            or json.loads(lines[0])["status"] != "done"
        ):
            raise SystemExit(f"{command} did not finish as one run:\n{notes.getvalue()}")
    record = json.loads(lines[0])
    epochs = [(e["seconds"], e["valid"][METRIC]) for e in record["history"] if e["valid"]]
    return epochs or [(record["seconds"]["train"], record["metrics"]["valid"][METRIC])]


def arrival(curve, score):
    return next((seconds for seconds, reached in curve if reached >= score), None)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("commands", nargs="*", help="each in quotes")
    parser.add_argument("--python", required=True, help="of an environment with the peers")
    parser.add_argument("--peer", action="append", help="als or bpr, and settings: bpr,lr=0.05")
    parser.add_argument("--dataset", default="movielens")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    task, targets = task_of(options.dataset), []
    for peer in options.peer or PEERS:
        curve, name = list(peer_curve(task, peer, options)), PEERS[peer[:3]] + peer[3:]
        best = max(score for _, score in curve)
        targets.append((name, best, seconds := arrival(curve, NEAR_ENOUGH * best)))
        print(f"{name}: {100 * best:.2f} after {seconds:.2f} s, of {curve[-1][0]:.2f} s in all")
    if options.commands:
        own_curve("--model mf --epochs 1", options)  # what happens once in a process
    for command in options.commands:
        curve = own_curve(command, options)
        print(f"{command}: at best {100 * max(score for _, score in curve):.2f}")
        for name, best, theirs in targets:
            ours = arrival(curve, best)
            verdict = f"{ours:.2f} s, {theirs / ours:.2f}x as soon" if ours else "not reached"
            print(f"  {name}: {verdict}", flush=True)
