"""Large tables: getting them cheaply, and refusing what cannot fit before it is allocated."""

import ctypes
import platform
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import joblib
import numpy as np
import psutil  # type: ignore[import-untyped]
import torch
from torch import Tensor

from negbench.errors import InputError
from negbench.kernels.compiler.jit import is_cpu_float

_MAPPED_ANEW = 2**23  # floats; the allocator asks the system for each block of this size
_GLIBC = platform.libc_ver()[0] == "glibc"
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_MMAP_MAX = -1, -3, -4  # of malloc.h


def zeros_like(table: Tensor) -> Tensor:
    """NumPy asks for huge pages, so a large table does not fault at every 4 KB that is touched."""
    if table.numel() < _MAPPED_ANEW or not is_cpu_float(table):
        return table.new_zeros(table.shape)
    block = np.zeros(table.numel() + 16, np.float32)
    start = -block.ctypes.data % 64 // 4  # so that rows begin on cache lines
    return torch.from_numpy(block[start : start + table.numel()]).view(table.shape)


class FreedMemory:
    """Has glibc keep freed blocks for the next step, where it would hand them back to the system.

    On a large graph, faulting them in again takes as long as the step's own work. Keeping them
    nearly doubles the peak, so it lasts only while there is room for that.
    """

    def __init__(self) -> None:
        self.kept, self.due = False, 0.0

    def after_step(self) -> None:
        if _GLIBC and time.monotonic() >= self.due:
            import resource

            self.due = time.monotonic() + 1
            peak = 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
            room = min(psutil.virtual_memory().available, capacity(torch.device("cpu")) - peak)
            share = min(1, torch.get_num_threads() / joblib.cpu_count())  # beside other runs
            self.keep(room > peak / 2 if self.kept else share * room > 2 * peak)

    def keep(self, wanted: bool) -> None:
        if wanted != self.kept:
            self.kept, libc = wanted, ctypes.CDLL(None)
            libc.mallopt(_M_MMAP_THRESHOLD, 4 * _MAPPED_ANEW)  # where glibc's own would settle
            libc.mallopt(_M_MMAP_MAX, 0 if wanted else 2**16)
            libc.mallopt(_M_TRIM_THRESHOLD, -1 if wanted else 8 * _MAPPED_ANEW)
            libc.malloc_trim(0)


def capacity(device: torch.device) -> int:
    if device.type == "cuda":
        return int(torch.cuda.get_device_properties(device).total_memory)
    return min([int(psutil.virtual_memory().total), *_group_limits()])


def _group_limits(root: Path = Path("/")) -> Iterator[int]:
    """Those of Linux's control groups, version 1 or 2, as containers and Slurm set them."""
    own, mount = root / "proc/self/cgroup", root / "sys/fs/cgroup"
    for line in own.read_text().splitlines() if own.exists() else []:
        _, controllers, group = line.split(":", 2)
        name = "memory.limit_in_bytes" if controllers else "memory.max"
        for level in (Path(group), *Path(group).parents):
            # A level may be hidden from a container, and "max" stands for no limit.
            with suppress(OSError, ValueError):
                yield int((mount / controllers / level.relative_to("/") / name).read_text())


def check_fits(what: str, floats: int, device: torch.device, remedy: str) -> None:
    """`floats` is a lower bound, in float32 values, so nothing that would fit is refused."""
    if 4 * floats > (limit := capacity(device)):
        raise InputError(
            f"{what} needs at least {4 * floats / 1e9:,.1f} GB, and this {device.type.upper()} "
            f"has {limit / 1e9:,.1f} GB. {remedy}"
        )
