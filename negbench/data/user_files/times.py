"""A column of numbers or dates as values that sort by time. An ambiguous date is never guessed."""

from contextlib import suppress
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from negbench.data.dataset import Array
from negbench.data.user_files.table import Column

DateOrder = Literal["day-first", "month-first", "year-first"]

_THREE_NUMBERS = r"^(\d{1,4})[./-] ?(\d{1,2})[./-] ?(\d{1,4})\.?,?(?:[ T]+|$)"
_AS_YEAR_MONTH_DAY = {
    "year-first": r"\1-\2-\3 ",
    "day-first": r"\3-\2-\1 ",
    "month-first": r"\3-\1-\2 ",
}
MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# pandas would fill in a missing year or day from today's date.
_NAMES_A_DAY = (
    rf"(?i)\d[a-z]*[ ./-]+{MONTH}[ .,/-]+\d\d(?:\d\d|[^:\d]|$)"
    rf"|{MONTH}[ .-]+\d\d?\D.*\b\d{{4}}\b"
)
_NO_DATE = "is not a number or a date such as 2024-02-01 13:45"


def read_times(column: Column, order: DateOrder | None, clock: Column | None = None) -> Array:
    """For each row a number, or a datetime64 in UTC. `clock` adds the time of day."""
    times = _times(column, order)
    if clock and times.dtype.kind != "M":
        days = pd.to_datetime(column.values, format="%Y%m%d", errors="coerce")
        # Other numbers count the days from some first one.
        times = times * 86_400 if days.isna().any() else days.to_numpy("datetime64[us]")
    times = times[column.codes]
    if clock:
        seconds = _seconds(clock)
        times = times + ((seconds * 1e6).astype("m8[us]") if times.dtype.kind == "M" else seconds)
    return times


def _times(column: Column, order: DateOrder | None) -> Array:
    # Whole numbers and ISO dates are nearly all logs, and Arrow reads them fifty times as fast.
    for kind in (pa.int64(), pa.timestamp("us"), pa.timestamp("us", "UTC")):
        with suppress(pa.ArrowInvalid):
            column.texts[:100].cast(kind)
            times: Array = column.texts.cast(kind).to_numpy()
            return _in_one_unit(times) if kind == pa.int64() else times
    texts = column.values
    if _numbers(texts.iloc[column.codes[:1]]).notna().all():
        numbers = _numbers(texts)
        column.refuse(~np.isfinite(numbers), "is not a number, as the first time is")
        return _in_one_unit(numbers.to_numpy())
    dates = _dates(column, texts.drop_duplicates(), order).dt.tz_localize(None)
    return np.take(dates.to_numpy("datetime64[us]"), pd.factorize(texts)[0])


def _in_one_unit(times: Array) -> Array:
    """Where seconds since 1970 are mixed with milliseconds or finer units, all in microseconds."""
    largest = times.max()
    if largest < 6e11 or times.min(where=times >= 6e8, initial=largest) > largest / 100:
        return times
    scales = np.select([times >= 6e17, times >= 6e14, times >= 6e11], [1e-3, 1, 1e3], 1e6)
    scaled: Array = times * scales
    return scaled if scaled.max() < 2.2e15 else times


def _seconds(clock: Column) -> Array:
    """Since midnight, from 23:00, 11:00 PM, 23, 2300 or 230000."""
    texts = clock.values
    if texts.str.fullmatch(r"\d{1,6}").all():
        largest = texts.astype(int).max()
        texts = texts.str.zfill(2 if largest < 24 else 4 if largest < 2400 else 6)
        texts = texts.str.ljust(6, "0").str.replace(r"(..)(..)(..)", r"\1:\2:\3", regex=True)
    times = _parsed("1970-01-01 " + texts)
    clock.refuse(times.isna(), "is not a time of day. Name one column with --columns time=NAME")
    return clock.rows((times - pd.Timestamp(0, tz="UTC")).dt.total_seconds())


def _numbers(values: "pd.Series[str]") -> "pd.Series[Any]":
    # A comma is a decimal one, unless it could part thousands.
    pointed = values.str.replace(r"^(\d+),(\d{1,2}|\d{4,})$", r"\1.\2", regex=True)
    pointed = pointed.str.replace(r"^(\d{4,}),(\d+)$", r"\1.\2", regex=True)
    return pd.to_numeric(pointed, errors="coerce")


def _dates(column: Column, texts: "pd.Series[str]", order: DateOrder | None) -> "pd.Series[Any]":
    """The one reading of day and month that fits the whole column."""
    numeric = texts.str.match(_THREE_NUMBERS.replace(r"(\d", r"(?:\d"))
    open_to_doubt = numeric & ~texts.str.match(r"\d{4}")
    plain = texts[~open_to_doubt]
    dates = _parsed(_rewritten(plain, "year-first"))
    column.refuse(dates.isna(), _NO_DATE)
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
        column.refuse(days[closest].isna(), f"is not a {closest} date")
    chosen = fitting[0]
    for other in fitting[1:]:
        problem = f"may be {chosen} or {other}. Say which with --date-order"
        column.refuse(days[chosen] != days[other], problem)
    settled = _parsed(rewritten[chosen])
    column.refuse(settled.isna(), _NO_DATE)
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
