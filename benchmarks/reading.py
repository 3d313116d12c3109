"""Time and peak memory of `negbench split` on a large CSV, beside another checkout's.

python benchmarks/reading.py [--rows 20000000] [--against FOLDER]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv


def write_log(path, rows):
    """Shaped like MovieLens-20M, but in no order, which is the harder case."""
    random = np.random.default_rng(0)
    columns = {
        "userId": random.integers(rows // 145, size=rows),
        "movieId": (27_000 * random.random(rows) ** 3).astype(int),
        "rating": random.integers(1, 11, rows) / 2,
        "timestamp": random.integers(800_000_000, 1_430_000_000, rows),
    }
    csv.write_csv(pa.table(columns), path)


def split(checkout, log, kind):
    """The split's id, wall and CPU seconds, and peak GB (on Linux)."""
    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "negbench", "split", "--json", f"--dataset={log}"]
        started = time.perf_counter()
        process = subprocess.Popen(
            [*command, f"--split={kind}"],
            cwd=home,
            env=os.environ | {"PYTHONPATH": str(checkout), "NEGBENCH_HOME": home},
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        made = json.loads(process.stdout.read())
        _, _, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    return made["id"], seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e9


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=20_000_000)
    parser.add_argument("--against", type=Path, help="a checkout of another version")
    options = parser.parse_args()
    checkouts = [Path(__file__).parents[1], *filter(None, [options.against])]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "ratings.csv"
        # Written by another process, since a child's peak starts from its parent's.
        with get_context("spawn").Pool(1) as pool:
            pool.apply(write_log, (log, options.rows))
        print(f"{options.rows:,} rows, {log.stat().st_size / 1e6:.0f} MB")
        for kind in ("random", "temporal"):
            for checkout in checkouts:
                split_id, wall, cpu, peak = split(checkout.resolve(), log, kind)
                figures = f"{wall:.1f} s, {cpu:.1f} s of CPU, {peak:.2f} GB"
                print(f"{kind} split {split_id} by {checkout}: {figures}", flush=True)
