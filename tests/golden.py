"""A tiny run of every built-in part, so that none changes its results without saying so.

`make golden` rewrites golden.json.
"""

import io
import json
import math
import os
import tempfile
from contextlib import chdir, redirect_stderr
from pathlib import Path
from unittest.mock import patch

import numpy as np
import torch

from negbench.api.arguments import Grid, Where
from negbench.api.runs import train
from negbench.core.files import digest
from negbench.core.registry import LOSSES, MODELS, SAMPLERS
from negbench.results.identity import revisions_of

FILE = Path(__file__).with_name("golden.json")
# Processors round differently, and a run with a near tie magnifies that. So each run's tolerance is
# five times what these nudges to its learning rate do to it, and at least the least one.
NUDGES = (-1e-5, -3e-6, 3e-6, 1e-5)
LEAST_TOLERANCE = {"losses": 1e-4, "scores": 2e-3}
# Of the samplers and losses.
HOST = {"recommend": "lightgcn", "next-item": "sasrec", "link": "gcn", "node": "grace"}
TRAINING = {"epochs": 4, "eval_every": 1, "batch_size": 256, "model.dim": 16}
# What a part needs to do all that it does within four epochs.
BRISK = {
    "rans": {"sampler.delta": 1.0, "sampler.eta": 0.1},
    "sensei": {"sampler.first_phase": 2},
    "sl-at-k": {"loss.every": 2},
    "srns": {"sampler.warm_up": 2},
}

WAYS_OUT = """\
These golden runs changed, and the revisions of their parts did not:
{changes}
Shipped results of that part may be out of date. There are two ways out:
  1. It computes something else: raise `revision` on its class (the task's, for a change to the
     loop or a metric). That marks its shipped rows as stale, to be shipped again.
  2. It only draws other random numbers: show that with `make gate`, and say so in the commit.
After either, run `make golden`."""


def write_data():
    """Three communities of 50 nodes, as a graph and as users who share items."""
    random = np.random.RandomState(0)
    nodes = np.arange(150)
    alike = nodes[:, None] % 3 == nodes % 3
    chance = np.where(alike, 0.3, 0.02) * random.uniform(0.3, 1.3, 150)
    pairs = np.argwhere(random.random_sample((150, 150)) < chance)
    np.savetxt("log.csv", pairs, "u%d,i%d", header="user,item", comments="")
    np.savetxt("edges.csv", pairs[pairs[:, 0] < pairs[:, 1]], "%d", ",")
    features = random.random_sample((150, 12)) + (nodes[:, None] % 3 == np.arange(12) % 3)
    np.savetxt("features.csv", np.c_[nodes, features], ["%d", *["%.3f"] * 12], ",")
    labels = np.where(random.random_sample(150) < 0.6, nodes % 3, random.randint(3, size=150))
    np.savetxt("labels.csv", np.c_[nodes, labels], "%d", ",")


def run(lr, task, model, sampler=None, loss=None):
    """Its record, or None if these parts do not go together."""
    graph = task in ("link", "node")
    data = {"task": task} | ({"features": "features.csv"} if graph else {})
    data |= {"columns": "time=row"} if task == "next-item" else {}
    data |= {"labels": "labels.csv"} if task == "node" else {}
    data |= {"ratios": "0.6,0.2,0.2"} if task == "link" else {}  # enough to monitor Hits@20
    trained = hasattr(MODELS.load(model), "encode")
    grid = Grid(
        ["edges.csv" if graph else "log.csv"],
        data,
        *([name] if name else [] for name in (model, sampler, loss)),
        settings=TRAINING | {"lr": lr} | BRISK.get(sampler or loss, {}) if trained else {},
    )
    (record,) = train(grid, Where(device="cpu", threads=1)).lines
    assert record.status != "failed", record.reason
    return record if record.status == "done" else None


def records(lr):
    """Each model on its tasks, each sampler on every task it can, and each loss once a task."""
    write_data()
    for model in MODELS.entries:
        yield from (run(lr, task, model) for task in HOST if task in MODELS.load(model).tasks)
    for task, model in HOST.items():
        yield from (run(lr, task, model, sampler) for sampler in SAMPLERS.entries)
        yield from (run(lr, task, model, loss=loss) for loss in LOSSES.entries)
    yield from (run(lr, "recommend", "mf", sampler) for sampler in SAMPLERS.entries)


@patch("negbench.kernels.tiles.gradient_type", lambda _: torch.float32)  # on every processor
def measured(nudge=0):
    runs = {}
    for record in filter(None, records(0.03 * (1 + nudge))):
        task, training = record.data.task, record.config.training
        # The monitor is the task's choice, of which shipped results know only by its revision.
        settings = record.config.flat() | {"monitor": None}
        name = " ".join(filter(None, [task, record.model, record.sampler, record.loss]))
        runs[name] = {
            "revisions": revisions_of(task, record.config),
            "given": digest([settings, record.split]),
            "monitor": training and training.monitor,
            "losses": {f"loss {e.epoch}": round(e.loss, 6) for e in record.history},
            "scores": {name: round(score, 6) for name, score in record.metrics["test"].items()},
        }
    return dict(sorted(runs.items()))


def with_tolerances(runs):
    nudged = [measured(nudge) for nudge in NUDGES]
    for name, own in runs.items():
        own["tolerance"] = {}
        for kind, least in LEAST_TOLERANCE.items():
            moves = [
                abs(own[kind][k] - other[name][kind][k]) for other in nudged for k in own[kind]
            ]
            own["tolerance"][kind] = round(max(least, 5 * max(moves, default=0)), 6)
    return runs


def change(then, now):
    """The first figure that moved by more than rounding could move it."""
    if then["monitor"] != now["monitor"]:
        return f"the monitor went from {then['monitor']} to {now['monitor']}"
    for kind, tolerance in then["tolerance"].items():
        for name, old in then[kind].items():
            if abs(old - (new := now[kind].get(name, math.inf))) > tolerance:
                return f"{name} went from {old} to {new}"
    return None


def comparable(then, now):
    """Other settings or another revision make shipped rows stale as it is."""
    return all(then[key] == now[key] for key in ("revisions", "given"))


def unannounced(stored, runs):
    return "\n".join(
        f"  {name}: {found}"
        for name, now in runs.items()
        if name in stored and comparable(stored[name], now) and (found := change(stored[name], now))
    )


def stored():
    return json.loads(FILE.read_text())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder), redirect_stderr(io.StringIO()):
        os.environ["NEGBENCH_HOME"] = folder
        runs = with_tolerances(measured())
    if FILE.exists() and (changes := unannounced(stored(), runs)):
        print(f"Taken as changes of the random stream alone, which the gate must show:\n{changes}")
    lines = (f"{json.dumps(name)}: {json.dumps(run)}" for name, run in runs.items())
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(f"Wrote {len(runs)} runs to {FILE}")
