"""JSON Lines, whose keys are the header."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from negbench.data.user_files.formats.fields import SAMPLED_ROWS, Batch, Fields
from negbench.data.user_files.formats.file import MAX_COLUMNS, File, limit
from negbench.errors import InputError

# Numbers stay as written. pyarrow's reader would round long ids, and refuses 7 beside "7".
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_SPELT = {None: "", True: "true", False: "false"}


def open_json_lines(file: File) -> Fields:
    first = list(next(_objects(file)).values())
    header = list(dict.fromkeys(key for row in first for key in row))
    limit(file.name, len(header), MAX_COLUMNS, "columns")
    samples = [[_text(row.get(key)) or "" for row in first[:SAMPLED_ROWS]] for key in header]

    def batches(positions: Sequence[int]) -> Iterator[Batch]:
        for rows in _objects(file):
            columns = []
            for key in (header[position] for position in positions):
                texts = [_text(row.get(key)) for row in rows.values()]
                try:
                    columns.append(pa.array(texts, pa.string()))
                except UnicodeError:
                    raise InputError(f"{file.name}: {key!r} holds broken Unicode.") from None
                if columns[-1].null_count:
                    raise InputError(
                        f"{file.name}, line {list(rows)[texts.index(None)]}: {key!r} must hold "
                        "one number, text or date."
                    )
            yield Batch(columns, np.array(list(rows), np.int64))

    return Fields(file.name, header, samples, batches, "line")


def _objects(file: File) -> Iterator[dict[int, dict[str, Any]]]:
    """A block at a time, by line."""
    line = 0
    for block in file.blocks():
        rows = {}
        for text in block[:-1].split("\n"):
            line += 1
            if text := text.lstrip("\ufeff").strip():
                try:
                    rows[line] = _DECODER.decode(text)
                except (ValueError, RecursionError):
                    rows[line] = None
                if not isinstance(rows[line], dict):
                    raise InputError(
                        f"{file.name}, line {line}: {text[:60]!r} is not one whole JSON object. "
                        "Write an object on each line, as jq -c '.[]' does with a list."
                    )
        yield rows


def _text(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    return None if isinstance(value, list | dict) else _SPELT[value]
