"""Large tables: getting them cheaply, and refusing what cannot fit before it is allocated."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil  # type: ignore[import-untyped]
import torch
from torch import Tensor

from negbench.errors import InputError
from negbench.kernels.compiler.jit import is_cpu_float

_MAPPED_ANEW = 2**23  # floats; the allocator asks the system for each block of this size


def zeros_like(table: Tensor) -> Tensor:
    """NumPy asks for huge pages, so a large table does not fault at every 4 KB that is touched."""
    if table.numel() < _MAPPED_ANEW or not is_cpu_float(table):
        return table.new_zeros(table.shape)
    block = np.zeros(table.numel() + 16, np.float32)
    start = -block.ctypes.data % 64 // 4  # so that rows begin on cache lines
    return torch.from_numpy(block[start : start + table.numel()]).view(table.shape)


def empty_like(table: Tensor) -> Tensor:
    return table.new_empty(table.shape) if table.numel() < _MAPPED_ANEW else zeros_like(table)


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
