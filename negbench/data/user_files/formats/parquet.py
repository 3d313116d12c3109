"""Parquet, by pyarrow."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from negbench.data.user_files.formats import file as limits
from negbench.data.user_files.formats.fields import SAMPLED_ROWS, Batch, Fields, as_text
from negbench.data.user_files.formats.file import File, limit
from negbench.errors import InputError

_ROWS_AT_ONCE = 2**20


def open_parquet(file: File) -> Fields:
    with _opened(file) as parquet:
        facts, schema = parquet.metadata, parquet.schema_arrow
        limit(file.name, len(schema), limits.MAX_COLUMNS, "columns")
        # A few bytes can stand for a billion equal values.
        size = sum(facts.row_group(i).total_byte_size for i in range(facts.num_row_groups))
        limit(file.name, size, limits.MAX_BYTES, "bytes", "unpacks to")
        limit(file.name, facts.num_rows, limits.MAX_ROWS, "rows", "unpacks to")
        # pandas stores an index of evenly spaced ids as its start and step, and not as a column.
        ranges = {
            index["name"]: (int(index["start"]), int(index["step"]))
            for index in (schema.pandas_metadata or {}).get("index_columns", [])
            if isinstance(index, dict) and index["name"]
        }
        header = [*schema.names, *ranges]
    # As dictionaries, so that a long text that many rows share is held once.
    texts = [field.name for field in schema if field.type in (pa.string(), pa.large_string())]
    with _opened(file, read_dictionary=texts) as parquet:
        first = next(parquet.iter_batches(SAMPLED_ROWS, use_threads=False), ())
    samples = [[(text.as_py() or "")[:100] for text in as_text(c)] for c in first]
    samples += [[] for _ in header[len(samples) :]]

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        names, done = [header[position] for position in positions], 0
        limit(file.name, facts.num_rows * len(names), limits.MAX_FIELDS, "fields", "unpacks to")
        stored = [name for name in names if name not in ranges]
        with _opened(file, read_dictionary=texts) as parquet:
            for batch in parquet.iter_batches(_ROWS_AT_ONCE, columns=stored, use_threads=False):
                rows = done + np.arange(len(batch))
                read = dict(zip(batch.column_names, batch.columns, strict=True))
                read |= {
                    name: pa.array(start + step * rows) for name, (start, step) in ranges.items()
                }
                yield Batch([as_text(read[name]) for name in names], rows + 1)
                done += len(batch)

    unnamed = header == [str(position) for position in range(len(header))]
    return Fields(file.name, None if unnamed else header, samples, batches)


@contextmanager
def _opened(file: File, **options: Any) -> Iterator[Any]:
    try:
        with file.open() as stream:
            # Parquet is read from its end, and a packed stream cannot jump about.
            plain = isinstance(stream, io.BufferedReader)
            yield pq.ParquetFile(stream if plain else pa.BufferReader(stream.read()), **options)
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{file.name} is not a whole Parquet file: {error}") from None
