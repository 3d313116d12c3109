"""Users' rows of interactions or edges. Ids stay text, and every row left out is counted."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from negbench.data.user_files.cells import Cells, is_parquet, parquet_cells, text_cells
from negbench.data.user_files.columns import ADJACENCY_HINT, find_columns, find_shape
from negbench.data.user_files.text import COMMENT, read_text, refuse
from negbench.data.user_files.times import DateOrder, read_times
from negbench.errors import InputError

_TOTALS = ("total", "totals", "total:", "grand total", "sum")
_ROUNDED_BY_A_SPREADSHEET = r"\d[.,]\d{1,5}E\+\d\d$"

Rows = tuple[pd.DataFrame, Counter[str]]


@dataclass(frozen=True)
class Reading:
    columns: str | None = None
    min_rating: float | None = None
    times: bool = False  # parsed only for the splits that use them
    format: str = "table"
    date_order: DateOrder | None = None


def read_parts(paths: dict[int, Path], reading: Reading) -> Rows:
    tables = {part: read_table(path, reading) for part, path in paths.items()}
    rows = pd.concat([rows.assign(part=part) for part, (rows, _) in tables.items()], join="inner")
    return rows, sum((dropped for _, dropped in tables.values()), Counter())


def read_table(path: Path, reading: Reading) -> Rows:
    """The columns `user` and `item`, and `time` if it is wanted, indexed by line number."""
    if reading.format == "adjacency":
        return _read_adjacency(path, reading)
    cells = _read_cells(path, reading.columns)
    shape = cells.shape
    rows = pd.DataFrame({role: cells.rows[position] for role, position in shape.columns.items()})
    dropped = Counter({"comment among the rows": cells.comments})

    def drop(reason: str, unwanted: "pd.Series[bool]") -> None:
        nonlocal rows
        dropped[reason] += int(unwanted.sum())
        rows = rows[~unwanted]

    drop("no user or no item", (rows["user"] == "") | (rows["item"] == ""))
    if shape.header:
        user, item = (shape.header[shape.columns[role]] for role in ("user", "item"))
        # Files joined end to end bring their byte-order marks along.
        users, items = (rows[role].str.lstrip("\ufeff") for role in ("user", "item"))
        drop("repeated header", (users == user) & (items == item))
    if rows.empty:
        raise InputError(f"{path} holds no rows.")
    if shape.separator:
        drop("row of totals", is_total(cells.rows[0]).loc[rows.index])
        for ids in (rows["user"], rows["item"]):
            _refuse_damaged_ids(path, ids)

    if reading.min_rating is not None:
        if "rating" not in rows:
            raise InputError(
                f"--min-rating needs ratings: add rating=NAME to --columns for {path}."
            )
        drop("no rating", rows["rating"] == "")
        ratings = _ratings(rows["rating"])
        parted = rows["rating"].str.match(r"[1-9]\d{0,2},\d{3}$")
        refuse(
            path, rows["rating"], parted, "may be thousands or a decimal. Write it without a comma"
        )
        refuse(path, rows["rating"], ~(ratings.abs() < float("inf")), "is not a rating")
        drop("rating too low", ratings < reading.min_rating)
    elif "rating" in rows:
        problem = "may mark a negative; --min-rating says which rows are positives"
        refuse(path, rows["rating"], _ratings(rows["rating"]) <= 0, problem)

    if reading.times and "time" in rows:
        drop("no time", rows["time"] == "")
        times = read_times(path, rows["time"], reading.date_order)
        return rows[["user", "item"]].assign(time=times), +dropped
    return rows[["user", "item"]], +dropped


def _read_cells(path: Path, columns: str | None) -> Cells:
    if is_parquet(path):
        return parquet_cells(path, lambda header: find_columns(str(path), header, columns))
    cells = text_cells(path, lambda lines: find_shape(str(path), lines, columns))
    shape, rows = cells.shape, cells.rows
    if shape.separator == " " and not shape.header and not columns:
        # Read as a table, adjacency lines would lose all but each user's first item.
        problem = f"starts a line shorter than the first. {ADJACENCY_HINT}"
        refuse(path, rows[0], rows[shape.width - 1] == "", problem)
    return cells


def is_total(first_column: "pd.Series[str]") -> "pd.Series[bool]":
    """True for the last row, if a spreadsheet has summed the others there."""
    last = first_column.iloc[-1]
    totals = first_column == last
    return totals & (last.lower() in _TOTALS and totals.sum() == 1)


def _refuse_damaged_ids(path: Path, ids: "pd.Series[str]") -> None:
    distinct = ids.drop_duplicates()
    refuse(path, distinct, distinct.str.contains("\n"), "has a line break or an unclosed quote")
    problem = "is an id that a spreadsheet has rounded. Export the column as text"
    refuse(path, distinct, distinct.str.match(_ROUNDED_BY_A_SPREADSHEET), problem)


def _read_adjacency(path: Path, reading: Reading) -> Rows:
    if reading.columns or reading.min_rating is not None:
        raise InputError("Adjacency lines have no columns and no ratings.")
    texts = COMMENT.sub("", read_text(path)).split("\n")
    lines = {number: ids for number, text in enumerate(texts, 1) if (ids := text.split())}
    pairs = [(user, item) for user, *items in lines.values() for item in items]
    if not pairs:
        raise InputError(f"{path} holds no lines of 'user item item ...', with spaces between.")
    users = pd.Series({number: ids[0] for number, ids in lines.items()})
    if (words := ~users.str.contains(r"\d")).mean() < 0.5:
        # No header tells where these lines begin and end, so a title would become a user.
        outer = words.cummin() | words[::-1].cummin()[::-1]
        refuse(path, users, outer, "looks unlike the other users. Start a title with '# '")
    lonely = Counter({"no user or no item": sum(len(ids) == 1 for ids in lines.values())})
    return pd.DataFrame(pairs, columns=["user", "item"]), +lonely


def _ratings(values: "pd.Series[str]") -> "pd.Series[float]":
    spelt = {"true": "1", "yes": "1", "false": "0", "no": "0"}
    codes, distinct = pd.factorize(values)
    numbers = pd.Series(distinct).str.lower().replace(spelt).str.replace(",", ".")
    return pd.Series(pd.to_numeric(numbers, errors="coerce").to_numpy(float)[codes], values.index)
