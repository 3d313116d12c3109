"""What the CPU kernels share.

Kernels are serial, so their results never depend on the thread count. Their signatures are
declared, so they are compiled (or read from numba's cache) on import and never inside a timed step.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy.typing as npt
from torch import Tensor

Array = npt.NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(signature: str) -> Callable[[Function], Function]:
    # Sums may be reordered, which vectorises them; NaN and infinity keep their meaning.
    compile_ = numba.njit(signature, cache=True, nogil=True, fastmath={"reassoc", "contract"})
    return cast(Callable[[Function], Function], compile_)


def array(tensor: Tensor) -> Array:
    return tensor.detach().contiguous().numpy()


@kernel("void(i8, i8)")
def check_index(index: int, size: int) -> None:
    """Kernels index unchecked, and node numbers may come from a user's sampler."""
    if not 0 <= index < size:
        raise IndexError("a node number is out of range")
