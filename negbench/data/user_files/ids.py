"""Ids are text, except that among whole numbers, NULL is no id and 15.0 is 15."""

from collections.abc import Collection, Sequence

import pandas as pd

from negbench.data.user_files.conditions import where
from negbench.data.user_files.table import Column, Table

NO_ID = "no user or no item"
_WHOLE = r"-?\d+(?:\.0+)?"
_ROUNDED = r"-?\d[.,]\d+[Ee]\+\d\d$"


def clean_ids(table: Table, roles: Sequence[str], settled: Collection[str]) -> None:
    """`roles` share one kind of id. A `--where` on a column in `settled` has vouched for it."""
    for role in roles:
        ids = table[role]
        ids.refuse(ids.values.str.contains("\n"), "has a line break in an id")
        problem = "is an id that was rounded, as spreadsheets do. Export the column as text"
        ids.refuse(ids.values.str.match(_ROUNDED), problem)
    others = pd.concat([table[role].values[~table[role].missing] for role in roles])
    numbers = _are_numbers(others)
    for role in roles:
        ids = table[role]
        table.drop_values(NO_ID, role, ids.missing if numbers else ids.values.isin(["", "\\N"]))
        if table[role].name not in settled:
            _refuse_doubtful(table[role])
    pointed = others.str.contains(".", regex=False)
    if numbers and pointed.any() and not pointed.all():
        for role in roles:
            table.columns[role] = without_points(table[role])


def without_points(ids: Column) -> Column:
    return ids.respelt(ids.values.str.replace(r"^(-?\d+)\.0+$", r"\1", regex=True))


def _are_numbers(ids: "pd.Series[str]") -> bool:
    if ids.empty or not ids.str.fullmatch(_WHOLE).all():
        return False
    # 007 beside 7 shows that they are text.
    padded = ids[ids.str.match(r"0\d")]
    return set(ids.tolist()).isdisjoint(padded.str.lstrip("0").tolist())


def _refuse_doubtful(ids: Column) -> None:
    """NA or -1 may be somebody, but hardly the one with far the most rows; nor NULL among codes."""
    words = ~ids.values.str.contains(r"\d")
    only_word = words & (words.sum() == 1)  # such as "guest" or "undefined"
    suspects = ids.missing | (ids.values == "-1") | only_word
    if not suspects.any() or len(counts := ids.counts()) < 3:
        return
    dwarfs = (ids.values == counts.index[0]) & (counts.iloc[0] > 2 * counts.iloc[1])
    doubtful = (suspects & dwarfs) | (only_word & (ids.values == "NULL"))
    for marker in ids.values[doubtful]:
        ids.refuse(
            ids.values == marker,
            f"may be an id or mean none, in {counts[marker]:,} rows. To leave them out, pass "
            f"{where(ids, f'!={marker}')}; to keep it as an id, {where(ids, '=*')}",
        )
