"""Copies between a GPU and the CPU's kernels. Each waits for the device, so they are bundled."""

from collections.abc import Sequence

import torch
from torch import Tensor

CPU = torch.device("cpu")


def moved(vectors: Sequence[Tensor], device: torch.device) -> Sequence[Tensor]:
    """Vectors of one type and device, on `device` after at most one copy."""
    if vectors[0].is_cpu and device == CPU:
        return vectors
    return torch.split(torch.cat(list(vectors)).to(device), [len(vector) for vector in vectors])
