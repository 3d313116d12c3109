"""Which column says when a row happened. The day and the time of day may be two."""

import re

from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.times import MONTH
from negbench.errors import InputError

# What the first values of a column look like.
_DAY = r"\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-]\d{4}|\d\d?/\d\d?/\d\d"
_SPELT_DAY = rf"(?i:(?:\w+,? )?(?:\d\d?[ -]{MONTH}[ -]|{MONTH} \d\d?,? )\d\d(?:\d\d)?)"
DATE = rf"(?:{_DAY}|{_SPELT_DAY})(?:[ T,]+\d\d?:\d\d.*)?"
_WHOLE_DAY = rf"(?:{_DAY}|{_SPELT_DAY})(?:[ T]00:00:00[.0]*)?|(?:19|20)\d\d[01]\d[0-3]\d"
_CLOCK = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?|\d{1,6}"
_EPOCH = r"(?:[6-9]\d{8}|1\d{9})(?:\d{3}){0,3}(?:\.\d+)?"  # 1989 to 2033, in s, ms, µs or ns
_CLOCK_NAME = r"(?i)((event|order|invoice|local)[_ ]?)?time|hour|hour_?min|hhmm|time_?of_?day|clock"
_DAY_NAME = r"(?i)date|day|^dt$"
_TIME_NAME = r"(?i)time|date|day|(?-i:At$)|[_ ](at|on|ts)$|^(t|when|epoch|\d+)$"


def find_time(
    fields: Fields, given: int | None, usual: list[int], free: list[int]
) -> dict[str, int]:
    """The position of the `time`, and perhaps of a `clock`. `usual` have a usual name for it."""
    times = usual if fields.header else _dated(fields, free)
    times = times or [
        p for p in free if p == 3 and not fields.header and fields.holds(p, r"-?\d[-\w\s.,:/+]*")
    ]
    if given is None and not times:
        return {}
    time = times[0] if given is None else given
    if _is_clock(fields, time):
        named = [p for p in free if p in times or re.search(_DAY_NAME, fields.names[p])]
        days = [p for p in (named if given is None else times) if fields.holds(p, _WHOLE_DAY)]
        return {"time": days[0], "clock": time} if days else {"time": time}
    if not fields.holds(time, _WHOLE_DAY) or (given is not None and fields.header):
        return {"time": time}
    finer = [p for p in _dated(fields, times) if not fields.holds(p, _WHOLE_DAY)]
    if finer and given is None:
        return {"time": finer[0]}
    clocks = [position for position in free if _is_clock(fields, position)]
    return {"time": time, "clock": clocks[0]} if clocks else {"time": time}


def refuse_doubtful_time(fields: Fields, roles: dict[str, int], free: list[int]) -> None:
    """For a file whose times the user has not named."""
    names = fields.names
    if "time" not in roles and (dated := _dated(fields, free)):
        raise InputError(
            f"{fields.name}: column {names[dated[0]]} holds times. If they say when each row "
            f"happened, pass --columns time={names[dated[0]]}, so that no model trains on the "
            "future. If not, pass --split random."
        )
    days = [names[p] for p in free if re.fullmatch("(?i)day|date|month|year", names[p])]
    if days and "time" in roles and _is_clock(fields, roles["time"]):
        time = names[roles["time"]]
        raise InputError(
            f"{fields.name}: beside {days[0]}, column {time} may be only the time of day. If "
            f"{days[0]} says which day, pass --columns time={days[0]}+{time}. If {time} alone "
            f"orders the rows, pass --columns time={time}."
        )


def _is_clock(fields: Fields, position: int) -> bool:
    name = fields.names[position]
    named = re.fullmatch(_CLOCK_NAME, name) or (
        name.isdecimal() and fields.holds(position, ".*:.*")
    )
    return bool(named) and fields.holds(position, _CLOCK)


def _dated(fields: Fields, positions: list[int]) -> list[int]:
    """Those that hold dates, or seconds since 1970 under no name or one that suggests a time."""
    return [
        p
        for p in positions
        if fields.holds(p, DATE)
        or (fields.holds(p, f"{_EPOCH}|{_WHOLE_DAY}") and re.search(_TIME_NAME, fields.names[p]))
    ]
