"""Refusing what cannot fit before it is allocated, rather than being killed halfway."""

import psutil  # type: ignore[import-untyped]
import torch

from negbench.errors import InputError


def capacity(device: torch.device) -> int:
    if device.type == "cuda":
        return int(torch.cuda.get_device_properties(device).total_memory)
    return int(psutil.virtual_memory().total)


def check_fits(what: str, floats: int, device: torch.device, remedy: str) -> None:
    """`floats` is a lower bound, in float32 values, so nothing that would fit is refused."""
    if 4 * floats > (limit := capacity(device)):
        raise InputError(
            f"{what} needs at least {4 * floats / 1e9:,.1f} GB, and this {device.type.upper()} "
            f"has {limit / 1e9:,.1f} GB. {remedy}"
        )
