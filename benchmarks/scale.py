"""Time and peak memory of whole commands, at one size of simulated data and at ten times it.

python benchmarks/scale.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time

SIZES = [(20_000, 10_000, 100_000), (200_000, 100_000, 1_000_000)]
EPOCHS = 3


def run(*arguments):
    """The command's record, its seconds and its peak in GB (on Linux)."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "negbench", *arguments, "--json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = process.stdout.read()
    _, _, usage = os.wait4(process.pid, 0)
    return json.loads(output), time.perf_counter() - started, usage.ru_maxrss / 1e6


if __name__ == "__main__":
    for users, items, pairs in SIZES:
        size = {"users": users, "items": items, "interactions": pairs}
        data = [f"--set=data.{key}={value}" for key, value in size.items()]
        with tempfile.TemporaryDirectory() as folder:
            os.environ["NEGBENCH_HOME"] = folder
            split, seconds, peak = run("split", *data)
            print(f"{split['counts']}\n  split: {seconds:.1f} s, {peak:.2f} GB")
            for model in ("mf", "lightgcn"):
                options = f"--model={model}", f"--epochs={EPOCHS}", f"--runs={folder}/runs"
                record, seconds, peak = run("train", *data, *options, "--device=cpu", "--threads=1")
                parts = record["seconds"]
                print(
                    f"  {model}, batches of {record['config']['training']['batch_size']}: "
                    f"{parts['train'] / EPOCHS:.2f} s an epoch, evaluation "
                    f"{parts['evaluate']:.1f} s, in all {seconds:.1f} s, {peak:.2f} GB",
                    flush=True,
                )
