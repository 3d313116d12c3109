"""A date that a user typed, in the units of the data's times, and back."""

import re
from typing import Any

import numpy as np
import pandas as pd

from negbench.data.dataset import Array
from negbench.errors import InputError

# By the number of digits: dates written as one number, and times since 1970.
_WRITTEN = {8: "%Y%m%d", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
_A_SECOND = {9: 1, 10: 1, 12: 10**3, 13: 10**3, 15: 10**6, 16: 10**6, 18: 10**9, 19: 10**9}


def moment(text: str, times: Array) -> Any:
    """`text` is a date such as 2024-02-01, in UTC, or one of the data's own numbers."""
    if times.dtype.kind != "M" and re.fullmatch(r"-?\d+(\.\d+)?", text):
        return float(text) if "." in text else int(text)
    date = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    if pd.isna(date) or not re.match(r"\d{4}-\d\d?-\d", text):
        raise InputError(f"{text!r} is not a date such as 2024-02-01 or 2024-02-01T13:45.")
    if times.dtype.kind == "M":
        return date.tz_localize(None).to_datetime64()
    unit = _unit(times.max())
    if unit is None:
        raise InputError(
            f"The times run from {times.min()} to {times.max()}, which are no dates. "
            f"In place of {text}, give such a number."
        )
    return int(date.strftime(unit)) if isinstance(unit, str) else round(date.timestamp() * unit)


def in_seconds(times: Array) -> Array:
    """Dates as seconds since 1970. Numbers stay as the data has them."""
    if times.dtype.kind == "M":
        times = (times - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    return times.astype(np.float64)


def spelt(time: Any) -> str:
    if isinstance(time, np.datetime64):
        return str(pd.Timestamp(time).floor("s"))
    unit = _unit(time)
    return spelt(np.datetime64(int(time // unit), "s")) if isinstance(unit, int) else str(time)


def _unit(time: Any) -> str | int | None:
    digits = str(int(time))
    if len(digits) in _WRITTEN and digits.startswith(("19", "20")):
        return _WRITTEN[len(digits)]
    return _A_SECOND.get(len(digits))
