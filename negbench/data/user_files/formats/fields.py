"""What the reader of every format returns."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from negbench.data.dataset import Array

SAMPLED_ROWS = 100
MISSING = ("na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "(null)", "none", "\\n", "?", "-")


class Batch(NamedTuple):
    columns: list[Any]  # Arrow text, perhaps dictionary-encoded: "" if missing, null if nested
    lines: Array  # of each row, from 1
    comments: int = 0  # among the rows, where one may be a row that was struck out


@dataclass(frozen=True)
class Fields:
    """An opened table, of which only the first rows have been read."""

    name: str
    header: list[str] | None
    samples: list[list[str]]  # by column, the values of the first rows
    batches: Callable[[Sequence[int]], Iterator[Batch]]  # of the columns at these positions
    unit: str = "row"  # what `Batch.lines` counts
    separator: str = ""
    title_lines: int = 0  # above the table, and neither blank nor comments
    declares: Literal["graph", "bipartite"] | None = None

    @classmethod
    def of_arrays(cls, name: str, arrays: Sequence[Array]) -> "Fields":
        """For the entries of a matrix or a vector, which their libraries read whole."""
        columns = [as_text(pa.array(array).dictionary_encode()) for array in arrays]
        samples = [column[:SAMPLED_ROWS].to_pylist() for column in columns]

        def batches(positions: Sequence[int]) -> Iterator[Batch]:
            yield Batch([columns[p] for p in positions], np.arange(len(arrays[0])) + 1)

        return cls(name, None, samples, batches, "entry")

    @cached_property
    def names(self) -> list[str]:
        """The header, or where there is none, the numbers from 1."""
        header = self.header or [""] * len(self.samples)
        return [name or str(position + 1) for position, name in enumerate(header)]

    def values(self, position: int) -> list[str]:
        """The column's first values, without the missing ones."""
        return [v for v in self.samples[position] if v and v.lower() not in MISSING]

    def holds(self, position: int, pattern: str, share: float = 1) -> bool:
        fits = [bool(re.fullmatch(pattern, value)) for value in self.values(position)]
        return bool(fits) and sum(fits) >= share * len(fits)

    def shown(self) -> str:
        columns = zip(self.names[:12], self.samples, strict=False)
        firsts = [f"{name}={''.join(values[:1])[:24]!r}" for name, values in columns]
        firsts += ["..."] * (len(self.names) > 12)
        return f"its {len(self.names):,} columns are {', '.join(firsts)}"


def as_text(values: Any) -> Any:
    """An Arrow array of numbers, dates or text, as text. A float that is whole loses its point."""
    if pa.types.is_dictionary(values.type):
        texts = pa.concat_arrays([as_text(values.dictionary), pa.array([""])])
        indices = values.indices.cast(pa.int32()).fill_null(len(texts) - 1)
        return pa.DictionaryArray.from_arrays(indices, texts)
    if pa.types.is_timestamp(values.type):
        values = values.cast(pa.timestamp("us"), safe=False)
    try:
        text = values.cast(pa.string())
    except pa.ArrowException:
        return pa.nulls(len(values), pa.string())
    if pa.types.is_floating(values.type):
        numbers = values.cast(pa.float64()).to_numpy(zero_copy_only=False)
        whole = (np.abs(numbers) < 2**53) & (numbers == np.floor(numbers))
        digits = pa.array(np.where(whole, numbers, 0).astype(np.int64)).cast(pa.string())
        text = pc.if_else(whole, digits, pc.if_else(np.isnan(numbers), "", text))
    return text.fill_null("")
