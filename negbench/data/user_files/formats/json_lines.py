"""JSON Lines, whose keys are the header."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from negbench.data.user_files.formats.fields import SAMPLED_ROWS, Batch, Fields
from negbench.data.user_files.formats.file import MAX_COLUMNS, Block, File, limit
from negbench.errors import InputError

# Numbers stay as written. pyarrow's reader would round long ids, and refuses 7 beside "7".
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_SPELT = {None: "", True: "true", False: "false"}


def open_json_lines(file: File) -> Fields:
    first = [row for block in islice(file.blocks(), 1) for row in _objects(file, block).values()]
    header = list(dict.fromkeys(key for row in first for key in row))
    limit(file.name, len(header), MAX_COLUMNS, "columns")
    samples = [[_text(row.get(key)) or "" for row in first[:SAMPLED_ROWS]] for key in header]

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        for block in file.blocks():
            rows = _objects(file, block)
            yield Batch([_column(file, rows, header[p]) for p in positions], np.array(list(rows)))

    return Fields(file.name, header, samples, batches, "line")


def _objects(file: File, block: Block) -> dict[int, Any]:
    rows = {}
    for line, text in block.lines():
        if text := text.lstrip("\ufeff").strip():
            with suppress(ValueError, RecursionError):
                rows[line] = _DECODER.decode(text)
            if not isinstance(rows.get(line), dict):
                raise InputError(
                    f"{file.name}, line {line}: {text[:60]!r} is not one whole JSON object. "
                    "Write an object on each line, as jq -c '.[]' does with a list."
                )
    return rows


def _column(file: File, rows: dict[int, Any], key: str) -> Any:
    try:
        return pa.array([_text(row.get(key)) for row in rows.values()], pa.string())
    except UnicodeError:
        raise InputError(f"{file.name}: {key!r} holds broken Unicode.") from None


def _text(value: Any) -> str | None:
    return None if isinstance(value, list | dict) else _SPELT.get(value, value)
