"""Which column is what: by `--columns`, by its name, or without a header by its place."""

import re
from collections.abc import Mapping

from negbench.data.user_files.formats.fields import Fields
from negbench.data.user_files.formats.layout import ADJACENCY_HINT, has_digit
from negbench.data.user_files.time_columns import DATE, find_time
from negbench.errors import InputError

# Compared without case, punctuation or a trailing "id", the likeliest first.
USUAL_NAMES = {
    "user": "user u customer visitor member reviewer person source src from fromnode node1",
    "item": "item i movie product artist track song book article business sku asin isbn video "
    "content target dst destination to tonode node2 v",
    "rating": "rating label stars clicked click overall bookrating",
    "time": "timestamp timems unixreviewtime unixtime eventtimestamp time datetime date ts "
    "createdat eventtime eventdate orderdate invoicedate purchasedate",
}
ENDS = ("user", "item")
_ENDS_OF_AN_EDGE = ("source", "src", "from", "target", "dst", "destination", "to")
_RATING = r"(?i)[-+\d.,e]+|true|false|yes|no"
_ASK = "Pass --columns user=NAME,item=NAME, with names from the header or numbers from 1"


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", _untyped(name)).removesuffix("id")


def words_of(name: str) -> list[str]:
    """Of is_click or isClick, is and click."""
    return re.findall("[a-z]+", _untyped(re.sub("(?<=[a-z])(?=[A-Z])", " ", name)))


def _untyped(name: str) -> str:
    """In lower case, and without the type that RecBole writes after a name."""
    return re.sub(r":(token|float)(_seq)?$", "", name.strip().lower())


def _is_key(name: str) -> bool:
    return _untyped(name).endswith("id")


def parse_columns(columns: str | None) -> dict[str, str]:
    wanted, entries = {}, columns.split(",") if columns else []
    for usual_role, entry in zip(USUAL_NAMES, entries, strict=False):
        word, _, column = entry.rpartition("=")
        roles = [role for role, names in USUAL_NAMES.items() if plain(word) in names.split()]
        wanted[roles[0] if roles else word or usual_role] = column.strip()
    if len(wanted) < len(entries) or not set(wanted) <= set(USUAL_NAMES):
        raise InputError(f"{_ASK}, and add rating=NAME or time=NAME if you need them.")
    return wanted


def names_both_ends(wanted: Mapping[str, str], header: list[str]) -> bool:
    """Whether this line is the header."""
    if named := [wanted[role] for role in ENDS if not wanted.get(role, "1").isdecimal()]:
        return all(_untyped(name) in map(_untyped, header) for name in named)
    return all(_usual_ends(header).values())


def position_of(fields: Fields, column: str) -> int | None:
    numbers = [str(position + 1) for position in range(len(fields.names))]
    for names in (numbers, fields.names, list(map(_untyped, fields.names))):
        for spelling in (column, _untyped(column)):
            if spelling in names:
                return names.index(spelling)
    return None


def find_roles(fields: Fields, wanted: Mapping[str, str], graph: bool) -> dict[str, int]:
    """The positions of user and item, and perhaps of rating, time and clock (the time of day)."""
    found = _as_given(fields, wanted)
    found |= _ends(fields, found, graph)
    for role in ENDS:
        if fields.holds(found[role], DATE):
            name, first = fields.names[found[role]], fields.values(found[role])[0]
            raise InputError(
                f"{fields.name}: column {name} holds times, such as {first!r}, so it is not the "
                f"{role}. {_ASK}, and add time={name}."
            )
    free = [position for position in range(len(fields.names)) if position not in found.values()]
    if "clock" not in found and ("time" in found or "time" not in wanted):
        usual = [position for position in _usual(fields.names, "time") if position in free]
        found |= find_time(fields, found.get("time"), usual, free)
    after_ends = not fields.header and {found["user"], found["item"]} == {0, 1} and 2 in free
    third = after_ends and fields.holds(2, _RATING, share=0.5)
    ratings = [p for p in _usual(fields.names, "rating") or [2] * third if p not in found.values()]
    return {"rating": ratings[0]} | found if ratings else found


def _as_given(fields: Fields, wanted: Mapping[str, str]) -> dict[str, int]:
    """Without the time, where that is the order of the rows."""
    names = dict(wanted)
    if "time" in names and position_of(fields, names["time"]) is None:
        day_and_clock = [] if (time := names.pop("time")).lower() == "row" else time.split("+", 1)
        names |= zip(("time", "clock"), map(str.strip, day_and_clock), strict=False)
    found = {r: p for r, name in names.items() if (p := position_of(fields, name)) is not None}
    if lacking := ", ".join(name for role, name in names.items() if role not in found):
        raise InputError(f"{fields.name} has no column {lacking}: {fields.shown()}.")
    if "user" in found and found["user"] == found.get("item"):
        raise InputError(f"--columns names {names['user']} twice.")
    return found


def _usual(header: list[str], role: str) -> list[int]:
    """The likeliest first. Beside `rating`, `rating_id` is only the number of the row."""
    usual = USUAL_NAMES[role].split()
    found = [p for p, name in enumerate(header) if plain(name) in usual]
    found = [p for p in found if _untyped(header[p]) != "content"]  # a text, unlike content_id
    return sorted(found, key=lambda p: (_is_key(header[p]), usual.index(plain(header[p]))))


def _usual_ends(header: list[str]) -> dict[str, list[int]]:
    """Beside a product, `source` is where a visit came from; beside a user, `target` is a label."""
    usual = {role: _usual(header, role) for role in ENDS}
    edge = {r: [p for p in usual[r] if plain(header[p]) in _ENDS_OF_AN_EDGE] for r in ENDS}
    others = {r: [p for p in usual[r] if p not in edge[r]] for r in ENDS}
    return edge if all(edge.values()) and not all(others.values()) else others


def _ends(fields: Fields, given: dict[str, int], graph: bool) -> dict[str, int]:
    names, found = fields.names, {role: given[role] for role in ENDS if role in given}
    for role, usual in _usual_ends(names).items():
        if role not in found and (usual := [p for p in usual if p not in given.values()]):
            # `item` comes before `track`, and `track_id` before `track`, which may hold names.
            usual = [p for p in usual if plain(names[p]) == role] or usual
            found[role], *others = [p for p in usual if _is_key(names[p])] or usual
            if others:
                options = [f"--columns {role}={names[p]}" for p in (found[role], *others)]
                raise InputError(
                    f"{fields.name}: which is the {role}? Pass {' or '.join(options)}."
                )
    if len(found) == 2:
        return found
    if _starts_with_ends(fields, graph) and given.keys().isdisjoint(ENDS):
        return {"user": 0, "item": 1}
    cells = (value for position in range(1, len(names)) for value in fields.values(position))
    if len(names) > 5 and all(re.fullmatch(r"\d(\.\d)?", cell) for cell in cells):
        hint = "It looks like a matrix: write a row for each pair, under the header user,item."
    else:
        hint = "For a graph, add --task link." * (not graph) if fields.header else ADJACENCY_HINT
    problem = f"{fields.name}: cannot tell the user and the item: {fields.shown()}"
    raise InputError(f"{problem}. {_ASK}. {hint}".strip())


def _starts_with_ends(fields: Fields, graph: bool) -> bool:
    if len(fields.names) < 2:
        return False
    if fields.header:  # the only two, or two of one name, as protein1 and protein2
        first, second = (re.sub(r"\d", "", name) for name in fields.header[:2])
        return graph and first != "" and (first == second or fields.header == [first, second])
    # Two words that never come again may be a header as well as ids.
    tops = {word for column in fields.samples[:2] for word in column[:1]}
    rest = {word for column in fields.samples[:2] for word in column[1:]}
    return len(fields.names) <= 5 and bool(not rest or tops & rest or has_digit("".join(tops)))
