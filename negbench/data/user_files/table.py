"""Columns of text in memory: each distinct value once, and a number for each row."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from negbench.data.dataset import Array
from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.formats.file import MAX_FIELDS, MAX_ROWS, limit
from negbench.data.user_files.formats.layout import MISSING
from negbench.errors import InputError

_ROWS_ENCODED_AT_ONCE = 2**21
_AROUND = "\ufeff" + "".join(filter(str.isspace, map(chr, range(0x3001))))
_TRUTHS = {"true": "1", "yes": "1", "t": "1", "y": "1", "false": "0", "no": "0", "f": "0", "n": "0"}


@dataclass(frozen=True)
class Places:
    """Where each row came from."""

    files: list[Fields]
    file: Array  # its index in `files`
    line: Array

    def __getitem__(self, rows: Array) -> "Places":
        return Places(self.files, self.file[rows], self.line[rows])

    def of(self, row: int) -> str:
        fields = self.files[self.file[row]]
        return f"{fields.name}, {fields.unit} {self.line[row]}"

    @staticmethod
    def joined(several: Sequence["Places"]) -> "Places":
        if len(several) == 1:
            return several[0]
        firsts = np.cumsum([0, *(len(places.files) for places in several)])
        small = np.min_scalar_type(firsts[-1])
        file = [p.file.astype(small) + small.type(n) for p, n in zip(several, firsts, strict=False)]
        files = [fields for places in several for fields in places.files]
        return Places(files, np.concatenate(file), np.concatenate([p.line for p in several]))


@dataclass(frozen=True)
class Column:
    """Whatever is asked of a column is worked out for its values, and not for each row."""

    name: str
    texts: Any  # Arrow chunks of the values that occur; distinct, unless they are times
    codes: Array  # each row's index in `texts`
    places: Places

    @cached_property
    def values(self) -> "pd.Series[str]":
        values: pd.Series[str] = self.texts.to_pandas()
        return values

    @cached_property
    def missing(self) -> "pd.Series[bool]":
        """The values that are empty, or that programs write for a missing one."""
        markers = pa.array(["", *MISSING])
        found = [pc.is_in(pc.ascii_lower(chunk), markers) for chunk in self.texts.chunks]
        return pd.Series(pa.chunked_array(found, pa.bool_()).to_numpy(), dtype=bool)

    @cached_property
    def numbers(self) -> "pd.Series[float]":
        """With true and yes as 1, and NaN for what is no number."""
        spelt = self.values.str.lower().replace(_TRUTHS).str.replace(",", ".")
        return pd.to_numeric(spelt, errors="coerce").astype(float)

    def rows(self, of_values: "pd.Series[Any]") -> Array:
        by_row: Array = of_values.to_numpy()[self.codes]
        return by_row

    def counts(self) -> "pd.Series[int]":
        """The rows of each value, the commonest first."""
        counts = pd.Series(np.bincount(self.codes, minlength=len(self.texts)), self.values)
        return counts.sort_values(ascending=False, kind="stable")

    def refuse(self, bad: "pd.Series[bool]", problem: str) -> None:
        """Names the first row that has a bad value. `bad` may cover only some of `values`."""
        if bad.any():
            self.refuse_rows(np.isin(self.codes, bad.index[bad.to_numpy(bool)]), problem)

    def refuse_rows(self, bad: Array, problem: str) -> None:
        if bad.any():
            row = int(bad.argmax())
            value = self.texts[self.codes[row]].as_py()
            raise InputError(f"{self.places.of(row)}: {value[:60]!r} {problem.rstrip('.')}.")

    def respelt(self, texts: Any) -> "Column":
        """With another spelling for each value. Those that become equal are merged."""
        merged = pa.array(texts, pa.large_string()).dictionary_encode()
        codes = merged.indices.to_numpy()[self.codes]
        return Column(self.name, pa.chunked_array([merged.dictionary]), codes, self.places)

    def taken(self, rows: Array | slice, places: Places) -> "Column":
        codes, used = self.codes[rows], np.zeros(len(self.texts), bool)
        used[codes] = True
        if used.all():
            return Column(self.name, self.texts, codes, places)
        renumbered = used.cumsum(dtype=np.int32) - 1
        return Column(self.name, self.texts.filter(used), renumbered[codes], places)

    @staticmethod
    def joined(columns: Sequence["Column"]) -> "Column":
        if len(columns) == 1:
            return columns[0]
        texts = [c.texts.cast(pa.large_string()).combine_chunks() for c in columns]
        encoded = [
            pa.DictionaryArray.from_arrays(c.codes, t) for c, t in zip(columns, texts, strict=True)
        ]
        places = Places.joined([column.places for column in columns])
        return _column(columns[0].name, encoded, places)


@dataclass
class Table:
    """Every row that it loses is counted with its reason."""

    columns: dict[Any, Column]  # by position, or by role
    places: Places
    dropped: Counter[str] = field(default_factory=Counter)

    def __len__(self) -> int:
        return len(self.places.line)

    def __getitem__(self, key: int | str) -> Column:
        return self.columns[key]

    def drop(self, reason: str, unwanted: Array) -> None:
        if unwanted.any():
            self.dropped[reason] += int(unwanted.sum())
            kept = ~unwanted
            self.places = self.places[kept]
            for key, column in self.columns.items():
                self.columns[key] = column.taken(kept, self.places)

    def drop_values(self, reason: str, key: int | str, unwanted: "pd.Series[bool]") -> None:
        if unwanted.any():
            self.drop(reason, self[key].rows(unwanted))

    def drop_totals(self, key: int | str) -> None:
        """The last row, if a spreadsheet has summed the others there."""
        codes = self[key].codes
        last = self[key].texts[codes[-1]].as_py().lower() if len(self) else ""
        totals = last in ("total", "totals", "total:", "grand total", "sum")
        if totals and (codes == codes[-1]).sum() == 1:
            self.drop("row of totals", codes == codes[-1])


def read_columns(
    files: Sequence[Fields], positions: Sequence[int], mostly_distinct: Collection[int] = ()
) -> Table:
    """Some columns of one table, which may lie in several files. Positions are the first file's."""
    encoded: list[list[Any]] = [[] for _ in positions]
    waiting: list[list[Any]] = [[] for _ in positions]
    places, comments, rows, rows_waiting = [], 0, 0, 0

    def encode() -> None:
        for position, done, arrays in zip(positions, encoded, waiting, strict=True):
            if arrays:
                whole = pa.chunked_array(arrays)
                if position in mostly_distinct:
                    done.extend(whole.chunks)
                else:
                    done.append(whole.dictionary_encode().combine_chunks())
                arrays.clear()

    for fields in files:
        lines = [np.empty(0, np.int32)]
        for batch in fields.batches(_same_columns(files[0], fields, positions)):
            rows, rows_waiting = rows + len(batch.lines), rows_waiting + len(batch.lines)
            limit(fields.name, rows, MAX_ROWS, "rows", "takes the table")
            limit(fields.name, rows * len(positions), MAX_FIELDS, "fields", "takes the table")
            for done, arrays, array in zip(encoded, waiting, batch.columns, strict=True):
                if pa.types.is_dictionary(array.type):
                    encode()
                    done.append(array)
                else:
                    arrays.append(array)
            lines.append(batch.lines.astype(np.int32))
            comments += batch.comments
            if rows_waiting >= _ROWS_ENCODED_AT_ONCE:
                encode()
                rows_waiting = 0
        line = np.concatenate(lines)
        places.append(Places([fields], np.zeros(len(line), np.uint8), line))
    encode()
    whole = Places.joined(places)
    columns = {p: _column(files[0].names[p], encoded.pop(0), whole) for p in positions}
    return Table(columns, whole, +Counter({"comment among the rows": comments}))


def _same_columns(first: Fields, other: Fields, positions: Sequence[int]) -> Sequence[int]:
    if other.names == first.names:
        return positions
    if first.header and all(other.names.count(first.names[p]) == 1 for p in positions):
        return [other.names.index(first.names[position]) for position in positions]
    raise InputError(
        f"{first.name} and {other.name} are not parts of one table: their columns are "
        f"{', '.join(first.names[:8])}, and {', '.join(other.names[:8])}."
    )


def _column(name: str, arrays: list[Any], places: Places) -> Column:
    """Values lose the spaces around them, and the byte-order marks of files joined end to end."""
    encoded = [pa.types.is_dictionary(array.type) for array in arrays]
    indices = [
        a.indices.to_numpy() if is_ else None for a, is_ in zip(arrays, encoded, strict=True)
    ]
    # One at a time, so that no second copy of a column of times is held.
    for index, array in enumerate(arrays):
        arrays[index] = pc.utf8_trim(array.dictionary if encoded[index] else array, _AROUND)
    kind = pa.large_string() if any(encoded) else pa.string()
    texts = pa.chunked_array([array.cast(kind) for array in arrays], kind)
    if not any(encoded):
        return Column(name, texts, np.arange(len(texts), dtype=np.int32), places)
    merged = texts.combine_chunks().dictionary_encode()
    numbers = np.split(merged.indices.to_numpy(), np.cumsum(list(map(len, arrays)))[:-1])
    codes = [own if rows is None else own[rows] for own, rows in zip(numbers, indices, strict=True)]
    # A file's own dictionary may list values that no row has.
    distinct = pa.chunked_array([merged.dictionary])
    return Column(name, distinct, np.concatenate(codes), places).taken(slice(None), places)
