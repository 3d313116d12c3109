"""The reference run that times are divided by, so that they carry from one processor to another.

It is plain PyTorch, since a slowdown in negbench's own loop would cancel out. Stored baselines hold
its time, so its work must stay as it is.
"""

import time
from functools import cache
from statistics import median

import torch
from torch.nn.functional import embedding, softplus

from negbench.results.record import Record
from negbench.studies.gate.baseline import Yardstick
from negbench.training.hardware import environment, wait_for

# A repeat is as long as a short run, so that a busy machine delays both alike.
_NODES, _DIM, _BATCH, _STEPS, _REPEATS = 2000, 32, 512, 1000, 7


class Timer:
    """Of one job. It times each setup once."""

    def __init__(self) -> None:
        self._seconds = cache(_reference_seconds)

    def beside(self, record: Record) -> Yardstick | None:
        """None for a run from other hardware, such as a cluster's."""
        ran, device = record.environment, torch.device(record.environment["device"])
        at_hand = device.type == "cpu" or torch.cuda.is_available()
        if not at_hand or environment(device)["hardware"] != ran["hardware"]:
            return None
        setup = f"{device.type}, threads: {ran['threads']}"
        return Yardstick(setup=setup, seconds=self._seconds(device, ran["threads"]))


def _reference_seconds(device: torch.device, threads: int) -> float:
    """Of some steps of matrix factorisation with BPR."""
    generator = torch.Generator().manual_seed(0)
    table = torch.randn(_NODES, _DIM, generator=generator).to(device).requires_grad_()
    batches = torch.randint(_NODES, (_STEPS, 3, _BATCH), generator=generator).to(device)

    def once() -> float:
        started = time.perf_counter()
        for batch in batches:
            user, positive, negative = embedding(batch, table)
            loss = softplus((user * (negative - positive)).sum(1)).mean()
            table.data -= 0.01 * torch.autograd.grad(loss, table)[0]
        wait_for(device)
        return time.perf_counter() - started

    usual = torch.get_num_threads()
    torch.set_num_threads(threads)
    try:
        return median(once() for _ in range(_REPEATS))
    finally:
        torch.set_num_threads(usual)
