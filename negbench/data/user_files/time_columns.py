"""Which column says when a row happened. The day and the time of day may be two."""

import re

from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.times import MONTH
from negbench.errors import InputError

_DAY = rf"""(?ix:
    \d{{4}}[./-]\d\d?[./-]\d\d? | \d\d?[./-]\d\d?[./-]\d{{4}} | \d\d?/\d\d?/\d\d
    | (\w+,?[ ])? (\d\d?[ -]{MONTH}[ -] | {MONTH}[ ]\d\d?,?[ ]) \d\d(\d\d)?  # Fri, 1 Mar 2024
)"""
DATE = rf"{_DAY}([ T,]+\d\d?:\d\d.*)?"
_DAY_NUMBER = r"(19|20)\d\d[01]\d[0-3]\d"
_WHOLE_DAY = rf"{_DAY}([ T]00:00:00[.0]*)?|{_DAY_NUMBER}"
_UNIX_TIME = r"([6-9]\d{8}|1\d{9})(\d{3}){0,3}(\.\d+)?"  # 1989 to 2033, in s, ms, µs or ns
_ANY_TIME = rf"{DATE}|{_UNIX_TIME}|{_DAY_NUMBER}(\d{{4}}|\d{{6}})?"
_CLOCK = r"(?i)\d\d?:\d\d(:[\d.]+)?( ?[ap]m)?"
_CLOCK_NAME = r"(?i)((event|order|invoice|local)[_ ]?)?time|hour(_?min)?|hhmm|time_?of_?day|clock"
_DAY_NAME = r"(?i)date|day|^dt$"
_ID_NAME = r"(?i)^(?!date|time|day).*(id|number|no|code|key)$"


def find_time(
    fields: Fields, given: int | None, usual: list[int], free: list[int]
) -> dict[str, int]:
    """The position of the `time`, and perhaps of a `clock`. `usual` have a usual name for it."""
    if not fields.header:
        fourth = 3 in free and fields.holds(3, r"-?\d.*")
        usual = _dated(fields, free) or [3] * fourth
    if given is None and not usual:
        return {}
    days = [position for position in free if fields.holds(position, _WHOLE_DAY)]
    time = min(usual, key=days.__contains__) if given is None else given  # the finest
    if _is_clock(fields, time):
        named = [p for p in days if given is None and re.search(_DAY_NAME, fields.names[p])]
        if days := [p for p in days if p in usual or p in named]:
            return {"time": days[0], "clock": time}
    clocks = [position for position in free if _is_clock(fields, position)]
    if clocks and fields.holds(time, _WHOLE_DAY) and (given is None or not fields.header):
        return {"time": time, "clock": clocks[0]}
    return {"time": time}


def refuse_doubtful_time(fields: Fields, roles: dict[str, int], free: list[int]) -> None:
    """For a file whose times the user has not named."""
    names, time = fields.names, roles.get("time")
    others = [names[position] for position in _dated(fields, free)]
    if time is not None and _is_clock(fields, time):
        days = [names[p] for p in free if names[p].lower() in ("day", "date", "month", "year")]
        others = [f"{day}+{names[time]}" for day in days] or others
    elif time is not None and _dated(fields, [time]):
        lacks_clock = "clock" not in roles and fields.holds(time, _WHOLE_DAY)
        clocks = [names[p] for p in free if lacks_clock and fields.holds(p, _CLOCK)]
        others = [f"{names[time]}+{clock}" for clock in clocks]
    if others:
        otherwise = "--split random" if time is None else f"--columns time={names[time]}"
        raise InputError(
            f"{fields.name}: {others[0]} may say when each row happened. If so, pass --columns "
            f"time={others[0]}, so that no model trains on the future. If not, pass {otherwise}."
        )


def _is_clock(fields: Fields, position: int) -> bool:
    """23:00 under a name for it or none; 2300 only under such a name."""
    if re.fullmatch(_CLOCK_NAME, fields.names[position]):
        return fields.holds(position, rf"{_CLOCK}|\d{{1,6}}")
    return not fields.header and fields.holds(position, _CLOCK)


def _dated(fields: Fields, positions: list[int]) -> list[int]:
    """Those that hold dates, or numbers like them under a name that is not an id's."""
    patterns = {p: DATE if re.search(_ID_NAME, fields.names[p]) else _ANY_TIME for p in positions}
    return [p for p in positions if fields.holds(p, patterns[p])]
