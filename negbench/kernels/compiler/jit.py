"""What the CPU kernels share.

Signatures are declared, so kernels are compiled (or read from numba's cache) on import and never
inside a timed step. Threads only ever write different rows, so no result depends on their number.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import wraps
from pathlib import Path
from typing import Any, NoReturn, cast

import numba
import numpy as np
import numpy.typing as npt
import torch
from numba.core.registry import cpu_target
from platformdirs import user_cache_path
from torch import Tensor

from negbench.core.files import PACKAGE
from negbench.core.imports import source_digest
from negbench.errors import InputError

Array = npt.NDArray[Any]
prange: Callable[[int], range] = numba.prange
_EXTENSIONS = "avx2", "fma", "avx512f", "avx512bf16", "amx-bf16", "neon", "sve"
_WORK_FOR_A_THREAD = 2**17  # values; for fewer, waking it costs more than it saves

# With OpenMP, kernels run on PyTorch's threads and do not compete with them.
numba.config.THREADING_LAYER_PRIORITY = ["omp", "tbb", "workqueue"]  # type: ignore[attr-defined]
_torch_threads = torch.get_num_threads()
_MOST_THREADS: int = numba.get_num_threads()  # starts the pool, which resets PyTorch's count
torch.set_num_threads(_torch_threads)
_in_force = threading.local()


def kernel[Result](
    signature: str | list[str], threaded: bool = False
) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    def compiled(function: Callable[..., Result]) -> Callable[..., Result]:
        if numba.config.DISABLE_JIT:  # type: ignore[attr-defined]
            return _refuse
        with _cached_by_content(function.__module__) as cached:
            # Sums may be reordered, which vectorises them; NaN and infinity keep their meaning.
            compile_ = numba.njit(
                signature,
                cache=cached,
                nogil=True,
                fastmath={"reassoc", "contract"},
                error_model="numpy",
                parallel=threaded,
            )
            return cast(Callable[..., Result], compile_(function))

    return compiled


def _refuse(*_: object) -> NoReturn:
    raise InputError("NUMBA_DISABLE_JIT is set, and this run needs compiled kernels. Unset it.")


def instructions() -> list[str]:
    """Those of the vector extensions that matter to the kernels, and that they are compiled for."""
    *_, features = cpu_target.target_context.codegen().magic_tuple()
    return [name for name in _EXTENSIONS if f"+{name}" in features.split(",")]


@contextmanager
def _cached_by_content(module: str) -> Iterator[bool]:
    """numba watches only a kernel's own file, and would miss an edit to a function it calls."""
    config: Any = numba.config
    chosen = config.CACHE_DIR
    roots = [chosen] * bool(chosen) + [PACKAGE / "__pycache__", user_cache_path("negbench")]
    folders = (Path(root, "kernels", source_digest(module)) for root in roots)
    folder = next(filter(_is_writable, folders), None)
    config.CACHE_DIR = str(folder or chosen)
    try:
        yield folder is not None
    finally:
        config.CACHE_DIR = chosen


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return os.access(folder, os.W_OK)


def first_order[Result](backward: Callable[..., Result]) -> Callable[..., Result]:
    """For a backward pass that autograd cannot see into, so that its derivative would be zero."""

    @wraps(backward)
    def guarded(ctx: Any, upstream: Tensor) -> Result:
        if torch.is_grad_enabled():
            raise RuntimeError(
                "negbench's kernels have no second derivative, so create_graph=True cannot pass "
                "through them. Compute such scores from the embeddings, in plain PyTorch."
            )
        return backward(ctx, upstream)

    return guarded


def threads_for(work: int) -> int:
    """Into how many parts the next threaded kernel should cut this many values."""
    count = min(torch.get_num_threads(), _MOST_THREADS, work // _WORK_FOR_A_THREAD + 1)
    if count != getattr(_in_force, "count", None):  # setting it is slow
        numba.set_num_threads(count)
        _in_force.count = count
    return count


def is_cpu_float(tensor: Tensor) -> bool:
    """Whether kernels can read it. Any other tensor takes the plain PyTorch path."""
    return tensor.is_cpu and tensor.dtype == torch.float32


def array(tensor: Tensor) -> Array:
    return (tensor.detach() if tensor.requires_grad else tensor).contiguous().numpy()


def fresh_seed(generator: torch.Generator | None = None) -> int:
    """For a kernel's own random numbers, which thus follow a generator that checkpoints hold."""
    return int(torch.randint(2**62, (), generator=generator))


@kernel("u8(i8, i8)")
def random_bits(seed: int, index: int) -> np.uint64:
    """The number at `index` in a SplitMix64 stream (Steele et al. 2014)."""
    bits = np.uint64(seed) + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel("void(i8, i8)")
def check_index(index: int, size: int) -> None:
    """Kernels index unchecked, and node numbers may come from a user's sampler."""
    if not 0 <= index < size:
        raise IndexError("a node number is out of range")


@kernel("void(i8[::1], i8)")
def check_indices(indices: Array, size: int) -> None:
    """Before a threaded kernel, within which an error would be lost."""
    highest = np.uint64(0)  # a negative number is then a huge one
    for n in range(len(indices)):
        highest = max(highest, np.uint64(indices[n]))
    if len(indices):
        check_index(np.int64(highest), size)
