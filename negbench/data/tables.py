"""Reading users' text tables. Ids stay text, and every row that is left out is counted."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from negbench.data.columns import ADJACENCY_HINT, Shape, find_shape
from negbench.data.dataset import PARTS
from negbench.errors import InputError

MAX_CHARACTERS = 2**31
_LINES_THAT_SHOW_THE_SHAPE = 100
_PART_NAMES = {
    "train": 0,
    "training": 0,
    "valid": 1,
    "val": 1,
    "validation": 1,
    "dev": 1,
    "test": 2,
}
_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".data", ".rating", ".edges")

Rows = tuple[pd.DataFrame, Counter[str]]


@dataclass(frozen=True)
class Reading:
    columns: str | None = None
    min_rating: float | None = None
    times: bool = False  # parsed only for the splits that use them
    format: str = "table"


def find_parts(folder: Path) -> dict[int, Path]:
    """The files of a split already made, by their index in PARTS."""
    parts: dict[int, Path] = {}
    for path in sorted(folder.iterdir()):
        name = Path(path.name.lower().removesuffix(".gz"))
        last_word = re.split(r"[._ -]", name.stem)[-1]
        if last_word in _PART_NAMES and name.suffix in _SUFFIXES:
            part = _PART_NAMES[last_word]
            if part in parts:
                raise InputError(f"{folder} has both {parts[part].name} and {path.name}; keep one.")
            parts[part] = path
    if not {PARTS.index("train"), PARTS.index("test")} <= set(parts):
        raise InputError(
            f"{folder} is not a split: it needs a train and a test file, such as train.tsv and "
            "test.tsv. To split one file, name that file."
        )
    return dict(sorted(parts.items()))


def read_parts(paths: dict[int, Path], reading: Reading) -> Rows:
    tables = {part: read_table(path, reading) for part, path in paths.items()}
    rows = pd.concat([rows.assign(part=part) for part, (rows, _) in tables.items()], join="inner")
    return rows, sum((dropped for _, dropped in tables.values()), Counter())


def read_table(path: Path, reading: Reading) -> Rows:
    """The columns `user` and `item`, and `time` if it is wanted, indexed by line number."""
    if reading.format == "adjacency":
        return _read_adjacency(path, reading)
    cells, shape = read_cells(path, reading.columns)
    rows = pd.DataFrame({role: cells[position] for role, position in shape.columns.items()})
    if shape.separator == " " and not shape.header and not reading.columns:
        # Read as a table, adjacency lines would lose all but each user's first item.
        short = cells[shape.width - 1] == ""
        refuse(path, cells[0], short, f"starts a line shorter than the first. {ADJACENCY_HINT}")
    dropped: Counter[str] = Counter()

    def drop(reason: str, unwanted: "pd.Series[bool]") -> None:
        nonlocal rows
        dropped[reason] += int(unwanted.sum())
        rows = rows[~unwanted]

    drop("no user or no item", (rows["user"] == "") | (rows["item"] == ""))
    if shape.header:
        user, item = (shape.header[shape.columns[role]] for role in ("user", "item"))
        drop("repeated header", (rows["user"] == user) & (rows["item"] == item))
    if rows.empty:
        raise InputError(f"{path} holds no rows.")
    for role in ("user", "item"):
        refuse(path, rows[role], rows[role].str.contains("\n"), "has an unclosed quote")

    if reading.min_rating is not None:
        if "rating" not in rows:
            raise InputError(
                f"--min-rating needs ratings: add rating=NAME to --columns for {path}."
            )
        drop("no rating", rows["rating"] == "")
        ratings = _ratings(rows["rating"])
        refuse(path, rows["rating"], ratings.isna(), "is not a rating")
        drop("rating too low", ratings < reading.min_rating)
    elif "rating" in rows:
        problem = "may mark a negative; --min-rating says which rows are positives"
        refuse(path, rows["rating"], _ratings(rows["rating"]) <= 0, problem)

    if reading.times and "time" in rows:
        drop("no time", rows["time"] == "")
        return rows[["user", "item"]].assign(time=_times(path, rows["time"])), +dropped
    return rows[["user", "item"]], +dropped


def _read_adjacency(path: Path, reading: Reading) -> Rows:
    if reading.columns or reading.min_rating is not None:
        raise InputError("Adjacency lines have no columns and no ratings.")
    lines = [line.split() for line in read_text(path).split("\n") if not line.startswith("#")]
    pairs = [(line[0], item) for line in lines for item in line[1:]]
    if not pairs:
        raise InputError(f"{path} holds no lines of 'user item item ...', with spaces between.")
    lonely = Counter({"no user or no item": sum(len(line) == 1 for line in lines)})
    return pd.DataFrame(pairs, columns=["user", "item"]), +lonely


def read_text(path: Path) -> str:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    if path.stat().st_size > MAX_CHARACTERS:
        raise InputError(f"{path} is over the limit of {MAX_CHARACTERS:,} bytes.")
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            text: str = file.read(MAX_CHARACTERS + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file: {error}.") from None
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path} unpacks to more than the limit of {MAX_CHARACTERS:,} bytes.")
    if "\0" in text:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.")
    return text


def read_cells(path: Path, columns: str | None) -> tuple[pd.DataFrame, Shape]:
    """Every row that is not blank, as text, indexed by line number."""
    text = read_text(path)
    lines = text.split("\n", _LINES_THAT_SHOW_THE_SHAPE)[:_LINES_THAT_SHOW_THE_SHAPE]
    if "::" in text[:10_000] and not any(re.search("[\t,;|]", line) for line in lines):
        text, lines = text.replace("::", "\t"), [line.replace("::", "\t") for line in lines]
    try:
        shape = find_shape(str(path), lines, columns)
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}.") from None

    # Blank lines stand in for those above the data, so that pandas counts lines as an editor does.
    # The first has one field to spare, which a row fills only if a separator has strayed into it.
    body = "".join(text.split("\n", shape.first_row)[shape.first_row :])
    widest = shape.separator.join(['""'] * (shape.width + 1))
    hint = f" {ADJACENCY_HINT}" if shape.separator == " " else ""
    try:
        cells = pd.read_csv(
            io.StringIO(widest + "\n" * (shape.first_row + 1) + body),
            sep=r"\s+" if shape.separator == " " else shape.separator,
            header=None,
            dtype=str,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        line = re.search(r"(?:line|row) (\d+)", str(error))
        if "EOF inside string" in str(error) and line:
            raise InputError(f"{path}, line {line[1]}: a quote is never closed.") from None
        place = f", line {int(line[1]) - 1}" if line else ""
        raise InputError(
            f"{path}{place}: a row has more than {shape.width} fields.{hint}"
        ) from None
    cells = cells.apply(lambda column: column.str.strip())
    spare = cells.pop(shape.width)
    refuse(path, spare, spare != "", f"is a field more than the first row's {shape.width}.{hint}")
    return cells[(cells != "").any(axis=1)], shape


def refuse(path: Path, values: "pd.Series[str]", bad: "pd.Series[bool]", problem: str) -> None:
    if bad.any():
        line, value = next(iter(values[bad].items()))
        raise InputError(f"{path}, line {line}: {value[:60]!r} {problem.rstrip('.')}.")


def _ratings(values: "pd.Series[str]") -> "pd.Series[float]":
    spelt = {"true": "1", "yes": "1", "false": "0", "no": "0"}
    distinct = pd.Series(values.unique())
    numbers = distinct.str.lower().replace(spelt).str.replace(",", ".")
    return values.map(dict(zip(distinct, pd.to_numeric(numbers, errors="coerce"), strict=True)))


def _times(path: Path, values: "pd.Series[str]") -> "pd.Series[Any]":
    if pd.notna(pd.to_numeric(values.head(1), errors="coerce")).all():
        numbers = pd.to_numeric(values, errors="coerce")
        refuse(path, values, ~np.isfinite(numbers), "is not a number, as the first time is")
        return numbers
    # Only the year-first spelling is safe: 01/02/2024 is two different days.
    dates = pd.to_datetime(values, format="ISO8601", utc=True, errors="coerce")
    refuse(path, values, dates.isna(), "is not a number or a date written as 2024-02-01 13:45")
    return dates.dt.as_unit("us").astype("int64")
