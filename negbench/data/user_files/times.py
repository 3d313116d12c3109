"""A column of numbers or dates as values that sort by time. An ambiguous date is never guessed."""

from contextlib import suppress
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from negbench.data.dataset import Array
from negbench.data.user_files.table import Column

DateOrder = Literal["day-first", "month-first", "year-first"]

_YEAR_FIRST = r"^(\d{4})[./-] ?(\d\d?)[./-] ?(\d\d?)\.?,?(?:[ T]+|$)"
_IN_ANY_ORDER = r"^(\d\d?)[./-] ?(\d\d?)[./-] ?(\d{1,4})\.?,?(?:[ T]+|$)"
_AS_ISO = {"year-first": r"\1-\2-\3 ", "day-first": r"\3-\2-\1 ", "month-first": r"\3-\1-\2 "}
MONTH = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# pandas would fill in a missing year or day from today's date.
_DAY_MONTH_YEAR = rf"\d[a-z]*[ ./-]+{MONTH}[ .,/-]+\d\d(?:\d\d|[^:\d]|$)"
_MONTH_DAY_YEAR = rf"{MONTH}[ .-]+\d\d?\D.*\b\d{{4}}\b"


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
    distinct = texts.drop_duplicates()
    dates = _parsed(_rewritten(distinct, order or _likeliest_order(column, distinct)))
    column.refuse(dates.isna(), "is no date in the order of the others, nor like 2024-02-01 13:45")
    return np.take(dates.dt.tz_localize(None).to_numpy("datetime64[us]"), pd.factorize(texts)[0])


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
    decimal = ~values.str.fullmatch(r"\d{1,3}(?:,\d{3})+")
    return pd.to_numeric(values.str.replace(",", ".").where(decimal), errors="coerce")


def _likeliest_order(column: Column, texts: "pd.Series[str]") -> str:
    """Of day, month and year. Refuses a column that two orders fit."""
    days = texts[texts.str.match(r"\d\d?[./-]")].str.replace(r"[ T,]+\d+:.*", "", regex=True)
    read = {order: _parsed(_rewritten(days.drop_duplicates(), order)) for order in _AS_ISO}
    best, *others = sorted(read, key=lambda order: read[order].isna().sum())
    for other in (order for order in others if read[order].notna().all()):
        problem = f"may be {best} or {other}. Say which with --date-order"
        column.refuse(read[best] != read[other], problem)
    return best


def _rewritten(texts: "pd.Series[str]", order: str) -> "pd.Series[str]":
    for spelling, iso in [
        (_YEAR_FIRST, _AS_ISO["year-first"]),
        (_IN_ANY_ORDER, _AS_ISO[order]),
        (r"^(69|[789]\d)(-\d+-)", r"19\1\2"),  # years of two digits run from 1969, as in POSIX
        (r"^(\d\d-\d+-)", r"20\1"),
        (" UTC$", "Z"),
    ]:
        texts = texts.str.replace(spelling, iso, regex=True)
    return texts.str.strip()


def _parsed(texts: "pd.Series[str]") -> "pd.Series[Any]":
    dates = _in_format(texts.where(texts.str.match(r"\d{4}-\d\d?-\d\d?(?: |$)|\d{8}T")), "ISO8601")
    rest = texts[dates.isna()].str.replace(r"(?i) ?([ap]m)$", r" \1", regex=True)
    rest = rest[rest.str.contains(r"\d")]  # in any format, pandas takes "now" and "today"
    for clock in ("%I:%M:%S %p", "%I:%M %p", "%I:%M:%S.%f %p"):
        dates = dates.fillna(_in_format(rest, f"%Y-%m-%d {clock}"))
        rest = rest[dates.loc[rest.index].isna()]
    # Only month names take pandas's slow parser.
    named = rest.str.contains(f"(?i){_DAY_MONTH_YEAR}|{_MONTH_DAY_YEAR}")
    return dates.fillna(_in_format(rest[named], "mixed"))


def _in_format(texts: "pd.Series[str]", format: str) -> "pd.Series[Any]":
    return pd.to_datetime(texts, format=format, utc=True, errors="coerce").dt.as_unit("us")
