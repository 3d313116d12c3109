"""Opening a table in whichever format it is."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

import pyarrow as pa

from negbench.data.user_files.formats.delimited import open_delimited
from negbench.data.user_files.formats.fields import Batch, Fields
from negbench.data.user_files.formats.file import File
from negbench.data.user_files.formats.json_lines import open_json_lines
from negbench.data.user_files.formats.layout import IsHeader
from negbench.data.user_files.formats.matrix_market import open_matrix_market
from negbench.data.user_files.formats.parquet import open_parquet
from negbench.data.user_files.formats.workbook import sheet_as_text
from negbench.errors import InputError


def open_table(file: File, is_header: IsHeader, ids: Container[str] = ()) -> Fields:
    fields = _open(file, is_header, ids)
    return _with_partition(fields, file.partition) if file.partition and fields.samples else fields


def _open(file: File, is_header: IsHeader, ids: Container[str]) -> Fields:
    name = file.name.lower().removesuffix(".gz")
    if file.start.startswith(b"PAR1\x15") or name.endswith((".parquet", ".pq")):
        return open_parquet(file)
    if name.endswith((".xlsx", ".xlsm")):
        return replace(open_delimited(sheet_as_text(file), is_header, ids), unit="row")
    if name.endswith((".xls", ".ods", ".npy", ".npz", ".pkl", ".pt", ".zip", ".tar", ".tgz")):
        raise InputError(f"{file.name} is not a table. Save it as CSV, Parquet or xlsx.")
    start = next((block.text for block in file.blocks(4096)), "")
    if name.endswith(".mtx") or re.match(r"(?i)%+MatrixMarket", start):
        return open_matrix_market(file)
    if re.match(r"""\s*(\[\s*)?\{\s*["']""", start) or name.endswith((".jsonl", ".ndjson")):
        return open_json_lines(file)
    return open_delimited(file, is_header, ids)


def _with_partition(fields: Fields, partition: dict[str, str]) -> Fields:
    """Spark and Hive leave a column out of the files, and put it in their folders' names."""
    added = {key: value for key, value in partition.items() if key not in fields.names}
    width, values = len(fields.samples), list(added.values())

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        for batch in fields.batches([position for position in positions if position < width]):
            stored, rows = iter(batch.columns), len(batch.lines)
            columns = [
                next(stored) if position < width else pa.repeat(values[position - width], rows)
                for position in positions
            ]
            yield batch._replace(columns=columns)

    header = fields.header and [*fields.header, *added]
    samples = [*fields.samples, *([value] for value in values)]
    return replace(fields, header=header, samples=samples, batches=batches)
