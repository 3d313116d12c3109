"""Reading the pickled arrays that some publishers serve, without letting one run code.

No NumPy function is handed to the pickle. It fills in plain descriptions, and the arrays are then
built here from their bytes.
"""

import pickle
from pathlib import Path
from typing import Any

import numpy as np

from negbench.errors import InputError


class _Described:
    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


_ALLOWED: dict[tuple[str, str], Any] = {
    ("numpy", "dtype"): _Described,
    ("numpy", "ndarray"): _Described,
    ("numpy.core.multiarray", "_reconstruct"): _Described,
    ("numpy._core.multiarray", "_reconstruct"): _Described,
    ("_codecs", "encode"): lambda text, _: text.encode("latin1"),  # how protocol 2 writes bytes
}


class _ArraysOnly(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}")
        return _ALLOWED[module, name]


def read_pickle(path: Path, skip: int = 0) -> Any:
    """An array of numbers or a dict of them, after `skip` other pickles in the same file."""
    with path.open("rb") as file:
        try:
            *_, value = (_ArraysOnly(file, encoding="bytes").load() for _ in range(skip + 1))
            if isinstance(value, dict):
                return {key: _built(array) for key, array in value.items()}
            return _built(value)
        except (pickle.UnpicklingError, EOFError, ValueError, TypeError, AttributeError) as error:
            raise InputError(f"{path.name} is not a pickle of plain arrays: {error}.") from error


def _built(array: _Described) -> Any:
    _, shape, kind, fortran, content = array.state
    dtype = np.dtype(kind.arguments[0]).newbyteorder(kind.state[1])
    return np.frombuffer(content, dtype).reshape(shape, order="F" if fortran else "C")
