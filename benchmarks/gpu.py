"""Runs the CUDA tests, times epochs on the GPU, and writes both to docs/gpu-results.md.

    make gpu

It needs `movielens`, `gowalla` and `cora`. Nothing else should be using the GPU.
"""

import argparse
import os
import signal
import statistics
import subprocess
import sys
from datetime import date
from pathlib import Path

import torch
from sides import Negbench, task_of

ROOT = Path(__file__).resolve().parents[1]
CASES = [
    *(("movielens", "mf", sampler) for sampler in ("uniform", "dns", "debiased", "shared")),
    ("movielens", "lightgcn", "uniform"),
    *(("gowalla", "mf", sampler) for sampler in ("uniform", "shared")),
    ("gowalla", "lightgcn", "uniform"),
    ("cora", "gcn", "uniform-pairs"),
]
CPU_THREADS, TURNS = 2, 3
PAGE = """# On a GPU

Written by `make gpu` on {today}: {gpu}, PyTorch {torch}.

The CUDA tests: {tests}.

Milliseconds an epoch at default settings, the median of three after a warm-up. The CPU is two
threads of the same machine. [GPUs](running.md#gpus) says what a recorded step is.

| Data | Case | CPU | GPU, step by step | GPU, recorded | CPU over recorded |
|---|---|---:|---:|---:|---:|
{rows}
"""


def test_summary(seconds):
    """Tests that run out of time are interrupted, not killed, so that their failures are shown."""
    workers = str(min(12, os.cpu_count()))
    command = [sys.executable, "-m", "pytest", "-q", "-m", "cuda", "-n", workers, "--tb=short"]
    threads = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "MKL", "OPENBLAS")}
    options = {"cwd": ROOT, "env": os.environ | threads, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*command, "-rf"], **options) as tests:
        try:
            output, ending = tests.communicate(timeout=seconds)[0], ""
        except subprocess.TimeoutExpired:
            tests.send_signal(signal.SIGINT)
            output, ending = tests.communicate()[0], ", and the rest did not run in time"
    print(output, flush=True)
    return tests.returncode, output.splitlines()[-1].strip("= ") + ending


def timed(dataset, model, sampler):
    """The sides take turns, an epoch each, after one to warm up."""
    devices = "cpu", "cuda", "cuda"
    sides = [Negbench(task_of(dataset, device), model, sampler, {}) for device in devices]
    sides[1].trainer.replay = None
    _, *turns = ([side.epoch() for side in sides] for _ in range(1 + TURNS))
    cpu, launched, recorded = map(statistics.median, zip(*turns, strict=True))
    figures = (f"{1000 * seconds:.0f}" for seconds in (cpu, launched, recorded))
    cells = f"`{dataset}`", f"`{model}`, `{sampler}`", *figures, f"{cpu / recorded:.0f}x"
    return f"| {' | '.join(cells)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=ROOT / "docs" / "gpu-results.md")
    parser.add_argument("--test-seconds", type=float, default=420, help="the tests' time limit")
    options = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("PyTorch sees no GPU.")
    status, summary = test_summary(options.test_seconds)
    torch.set_num_threads(CPU_THREADS)
    page = PAGE.format(
        today=date.today(),
        gpu=torch.cuda.get_device_name(),
        torch=torch.__version__,
        tests=summary,
        rows="\n".join(timed(*case) for case in CASES),
    )
    options.out.write_text(page)
    print(page)
    sys.exit(status)
