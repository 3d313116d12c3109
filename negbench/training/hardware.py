"""Choosing the device, and describing it for the record."""

import platform
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import torch

from negbench import __version__
from negbench.errors import InputError
from negbench.kernels.compiler.jit import instructions


def choose_device(name: str, threads: int | None) -> torch.device:
    if threads:
        torch.set_num_threads(threads)
    if name == "cuda" and not torch.cuda.is_available():
        raise InputError("--device cuda was given, but PyTorch sees no GPU.")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def default_generator(device: torch.device) -> torch.Generator:
    """The one that dropout draws from."""
    if device.type == "cuda":
        return torch.cuda.default_generators[torch.cuda.current_device()]
    return torch.default_generator


@contextmanager
def without_denormals() -> Iterator[None]:
    """Numbers below 1e-38, as a softmax makes them, are many times slower on a CPU than zeros."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def wait_for(device: torch.device) -> None:
    if device.type == "cuda":
        torch.cuda.synchronize()


def environment(device: torch.device) -> dict[str, Any]:
    return {
        "negbench": __version__,
        "python": platform.python_version(),
        "torch": torch.__version__,
        "numba": version("numba"),
        "hardware": torch.cuda.get_device_name() if device.type == "cuda" else _processor(),
        "path": "kernels" if device.type == "cpu" else "plain",
        "instructions": " ".join(instructions()),
        "cores": joblib.cpu_count(),
        "threads": torch.get_num_threads(),
    }


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())
