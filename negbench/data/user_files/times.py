"""A column of numbers or dates as values that sort by time. An ambiguous date is never guessed."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from negbench.data.user_files.text import refuse

DateOrder = Literal["day-first", "month-first", "year-first"]

_THREE_NUMBERS = r"^(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})\.?,?(?:[ T]+|$)"
_AS_YEAR_MONTH_DAY = {
    "year-first": r"\1-\2-\3 ",
    "day-first": r"\3-\2-\1 ",
    "month-first": r"\3-\1-\2 ",
}
_MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# pandas would fill in a missing year or day from today's date.
_NAMES_A_DAY = (
    rf"(?i)\d[a-z]*[ ./-]+{_MONTH}[ .,/-]+\d\d(?:\d\d|[^:\d]|$)"
    rf"|{_MONTH}[ .-]+\d\d?\D.*\b\d{{4}}\b"
)
_NO_DATE = "is not a number or a date such as 2024-02-01 13:45"


def read_times(path: Path, values: "pd.Series[str]", order: DateOrder | None) -> "pd.Series[Any]":
    if _numbers(values.head(1)).notna().all():
        numbers = _numbers(values)
        refuse(path, values, ~np.isfinite(numbers), "is not a number, as the first time is")
        return numbers
    distinct, codes = values.drop_duplicates(), pd.factorize(values)[0]
    dates = _dates(path, distinct, order).dt.tz_localize(None).to_numpy("datetime64[us]")
    return pd.Series(dates.astype(np.int64)[codes], values.index)


def _numbers(values: "pd.Series[str]") -> "pd.Series[Any]":
    # A comma is a decimal one, unless it could part thousands.
    pointed = values.str.replace(r"^(\d+),(\d{1,2}|\d{4,})$", r"\1.\2", regex=True)
    pointed = pointed.str.replace(r"^(\d{4,}),(\d+)$", r"\1.\2", regex=True)
    return pd.to_numeric(pointed, errors="coerce")


def _dates(path: Path, texts: "pd.Series[str]", order: DateOrder | None) -> "pd.Series[Any]":
    """The one reading of day and month that fits the whole column."""
    numeric = texts.str.match(_THREE_NUMBERS.replace(r"(\d", r"(?:\d"))
    open_to_doubt = numeric & ~texts.str.match(r"\d{4}")
    plain = texts[~open_to_doubt]
    dates = _parsed(_rewritten(plain, "year-first"))
    refuse(path, plain, dates.isna(), _NO_DATE)
    if not open_to_doubt.any():
        return dates

    doubted = texts[open_to_doubt]
    orders = [order] if order else list(_AS_YEAR_MONTH_DAY)
    rewritten = {name: _rewritten(doubted, name) for name in orders}
    # The day alone is quick to read, and rules most readings out.
    days = {name: _iso(text.str.replace(" .*", "", regex=True)) for name, text in rewritten.items()}
    fitting = [name for name in orders if days[name].notna().all()]
    if not fitting:
        closest = min(orders, key=lambda name: days[name].isna().sum())
        refuse(path, doubted, days[closest].isna(), f"is not a {closest} date")
    chosen = fitting[0]
    for other in fitting[1:]:
        problem = f"may be {chosen} or {other}. Say which with --date-order"
        refuse(path, doubted, days[chosen] != days[other], problem)
    settled = _parsed(rewritten[chosen])
    refuse(path, doubted, settled.isna(), _NO_DATE)
    return dates.reindex(texts.index).fillna(settled)


def _rewritten(texts: "pd.Series[str]", order: str) -> "pd.Series[str]":
    texts = texts.str.replace(_THREE_NUMBERS, _AS_YEAR_MONTH_DAY[order], regex=True)
    # Years of two digits run from 1969 to 2068, as in POSIX.
    texts = texts.str.replace(r"^(69|[789]\d)-(\d+)-", r"19\1-\2-", regex=True)
    texts = texts.str.replace(r"^(\d\d)-(\d+)-", r"20\1-\2-", regex=True)
    return texts.str.replace(" UTC$", "Z", regex=True).str.strip()


def _iso(texts: "pd.Series[str]") -> "pd.Series[Any]":
    whole = texts.str.match(r"\d{4}-\d\d?-\d\d?(?: |$)|\d{8}T")
    return _in_format(texts.where(whole), "ISO8601")


def _parsed(texts: "pd.Series[str]") -> "pd.Series[Any]":
    dates = _iso(texts)
    rest = texts[dates.isna()].str.replace(r"(?i) ?([ap]m)$", r" \1", regex=True)
    for clock in ("%I:%M:%S %p", "%I:%M %p", "%I:%M:%S.%f %p"):
        dates = dates.fillna(_in_format(rest, f"%Y-%m-%d {clock}"))
        rest = rest[dates.loc[rest.index].isna()]
    # Only month names take pandas's slow parser.
    return dates.fillna(_in_format(rest[rest.str.contains(_NAMES_A_DAY)], "mixed"))


def _in_format(texts: "pd.Series[str]", format: str) -> "pd.Series[Any]":
    digits = texts.where(texts.str.contains(r"\d"))  # in any format, pandas takes "now" and "today"
    return pd.to_datetime(digits, format=format, utc=True, errors="coerce").dt.as_unit("us")
