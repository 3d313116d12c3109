"""Columns of text in memory: each distinct value once, and a number for each row."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from negbench.data.dataset import Array
from negbench.data.user_files.formats.fields import MISSING, Fields
from negbench.data.user_files.formats.file import MAX_FIELDS, MAX_ROWS, limit
from negbench.errors import InputError

_FIELDS_ENCODED_AT_ONCE = 2**23
# Trimmed from values: spaces, and the byte-order marks of files joined end to end.
_AROUND = "\ufeff" + "".join(filter(str.isspace, map(chr, range(0x3001))))
_ENCODED = pa.dictionary(pa.int32(), pa.large_string())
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

    def encoded(self) -> Any:
        return pa.DictionaryArray.from_arrays(self.codes, self.texts.combine_chunks())


@dataclass
class Table:
    """Every row that it loses is counted with its reason."""

    columns: dict[Any, Column]  # by position, or by role
    places: Places
    dropped: Counter[str] = field(default_factory=Counter)

    @staticmethod
    def joined(tables: Sequence["Table"]) -> "Table":
        """With the columns that all of them have."""
        if len(tables) == 1:
            return tables[0]
        places = Places.joined([table.places for table in tables])
        whole = Table({}, places, sum((table.dropped for table in tables), Counter()))
        for key, column in list(tables[0].columns.items()):
            if all(key in table.columns for table in tables):
                chunks = [table.columns.pop(key).encoded() for table in tables]
                whole.columns[key] = _column(column.name, chunks, places)
        return whole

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
    chunks: dict[int, list[Any]] = {position: [] for position in positions}
    places, comments, rows = [], 0, 0
    # Many at a time, or each small batch would list most of the users again.
    at_once = _FIELDS_ENCODED_AT_ONCE // len(positions)
    for fields in files:
        lines = [np.empty(0, np.int32)]
        batches = fields.batches(_same_columns(files[0], fields, positions))
        for _, group in groupby(batches, lambda batch: batch.lines[:1].sum() // at_once):
            columns, numbers, struck_out = zip(*group, strict=True)
            lines.append(np.concatenate(numbers).astype(np.int32))
            rows, comments = rows + len(lines[-1]), comments + sum(struck_out)
            limit(fields.name, rows, MAX_ROWS, "rows", "takes the table")
            limit(fields.name, rows * len(positions), MAX_FIELDS, "fields", "takes the table")
            for position, arrays in zip(positions, zip(*columns, strict=True), strict=True):
                if (array := pa.chunked_array(arrays)).null_count:
                    raise InputError(
                        f"{fields.name}: the column {files[0].names[position]!r} must hold one "
                        "number, text or date a row."
                    )
                if position in mostly_distinct and array.type == pa.string():
                    chunks[position] += pc.utf8_trim(array, _AROUND).chunks
                else:
                    chunks[position].append(array.dictionary_encode().combine_chunks())
        line = np.concatenate(lines)
        places.append(Places([fields], np.zeros(len(line), np.uint8), line))
    whole = Places.joined(places)
    read = {p: _column(files[0].names[p], chunks.pop(p), whole) for p in positions}
    return Table(read, whole, +Counter({"comment among the rows": comments}))


def _same_columns(first: Fields, other: Fields, positions: Sequence[int]) -> Sequence[int]:
    if other.names == first.names:
        return positions
    if first.header and all(other.names.count(first.names[p]) == 1 for p in positions):
        return [other.names.index(first.names[position]) for position in positions]
    raise InputError(
        f"{first.name} and {other.name} are not parts of one table: their columns are "
        f"{', '.join(first.names[:8])}, and {', '.join(other.names[:8])}."
    )


def _column(name: str, chunks: list[Any], places: Places) -> Column:
    if all(chunk.type == pa.string() for chunk in chunks):
        texts = pa.chunked_array(chunks, pa.string())
        return Column(name, texts, np.arange(len(texts), dtype=np.int32), places)
    whole = pa.concat_arrays([chunk.dictionary_encode().cast(_ENCODED) for chunk in chunks])
    column = Column(name, whole.dictionary, whole.indices.to_numpy(), places)
    # A file's own dictionary may list values that no row has.
    return column.respelt(pc.utf8_trim(whole.dictionary, _AROUND)).taken(slice(None), places)
