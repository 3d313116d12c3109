"""Which column is what: by `--columns`, by its name, or without a header by its place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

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
_ENDS_OF_AN_EDGE = ("source", "src", "from", "target", "dst", "destination", "to")
_ASK = "Pass --columns user=NAME,item=NAME, with names from the header or numbers from 1"
ROW_ORDER = -1  # in place of a position, for time=row


@dataclass(frozen=True)
class Roles:
    positions: dict[str, int]  # user, item, and perhaps rating, time and clock (the time of day)
    assumed: bool  # that the user comes first and the item second


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", _untyped(name)).removesuffix("id")


def _untyped(name: str) -> str:
    """In lower case, and without the type that RecBole writes after a name."""
    return re.sub(r":(token|float)(_seq)?$", "", name.strip().lower())


def parse_columns(columns: str | None) -> dict[str, str]:
    wanted, entries = {}, columns.split(",") if columns else []
    for usual_role, entry in zip(USUAL_NAMES, entries, strict=False):
        word, _, column = entry.rpartition("=")
        roles = [role for role, names in USUAL_NAMES.items() if plain(word) in names.split()]
        wanted[roles[0] if roles else word or usual_role] = column.strip()
    if len(wanted) < len(entries) or not set(wanted) <= set(USUAL_NAMES):
        raise InputError(f"{_ASK}, and add rating=NAME or time=NAME if you need them.")
    if "user" in wanted and wanted["user"] == wanted.get("item"):
        raise InputError(f"--columns names {wanted['user']} twice.")
    return wanted


def names_both_ends(wanted: Mapping[str, str], header: list[str]) -> bool:
    """Whether this line is the header."""
    named = [wanted[role] for role in ("user", "item") if not wanted.get(role, "1").isdecimal()]
    if named:
        return all(_untyped(name) in map(_untyped, header) for name in named)
    return all(_usual_ends(header).values())


def position_of(fields: Fields, column: str) -> int | None:
    if column.isdecimal() and len(column) < 10 and 1 <= int(column) <= len(fields.names):
        return int(column) - 1
    for spelt in (str, _untyped):
        if spelt(column) in (names := list(map(spelt, fields.names))):
            return names.index(spelt(column))
    return None


def find_roles(fields: Fields, wanted: Mapping[str, str], graph: bool) -> Roles:
    found = {}
    for role, column in wanted.items():
        if (position := position_of(fields, column)) is not None:
            found[role] = position
        elif role == "time" and column.lower() == "row":
            found[role] = ROW_ORDER
        elif role == "time" and column.count("+") == 1:
            day, clock = (_position(fields, name.strip(), wanted) for name in column.split("+"))
            found |= {"time": day, "clock": clock}
        else:
            _position(fields, column, wanted)
    assumed = not fields.header and not {"user", "item"} & set(found)
    found |= _ends(fields, found, graph)
    for role in ("user", "item"):
        if fields.holds(found[role], DATE):
            raise InputError(
                f"{fields.name}: column {fields.names[found[role]]} holds times, such as "
                f"{fields.samples[found[role]][0]!r}, so it is not the {role}. {_ASK}, and add "
                f"time={fields.names[found[role]]}."
            )
    if found.get("time") != ROW_ORDER and "clock" not in found:
        free = [p for p in range(len(fields.names)) if p not in found.values()]
        usual = [p for p in _usual(fields.header or [], "time") if p in free]
        found |= find_time(fields, found.get("time"), usual, free)
    if "rating" not in found:
        first_two = {found["user"], found["item"]} == {0, 1}
        numbers = first_two and fields.holds(2, r"(?i)[-+\d.,e]+|true|false|yes|no", share=0.5)
        usual = _usual(fields.header, "rating") if fields.header else [2] * numbers
        if free := [position for position in usual if position not in found.values()]:
            found["rating"] = free[0]
    return Roles(found, assumed)


def _position(fields: Fields, column: str, wanted: Mapping[str, str]) -> int:
    if (position := position_of(fields, column)) is not None:
        return position
    if column.isdecimal():
        raise InputError(
            f"{fields.name} has {len(fields.names)} columns, numbered from 1, and no {column}."
        )
    lacking = [name for name in wanted.values() if position_of(fields, name) is None]
    raise InputError(f"{fields.name} has no header with {', '.join(lacking)}: {fields.shown()}.")


def _usual(header: list[str], role: str) -> list[int]:
    """The likeliest first. Beside `user`, which may hold names, `user_id` is the key."""
    names = USUAL_NAMES[role].split()
    ranks = {
        position: (names.index(plain(name)), not _untyped(name).endswith("id"))
        for position, name in enumerate(header)
        if plain(name) in names and _untyped(name) != "content"
    }
    return sorted(ranks, key=ranks.__getitem__)


def _usual_ends(header: list[str]) -> dict[str, list[int]]:
    """Beside a product, `source` is where a visit came from; beside a user, `target` is a label."""
    usual = {role: _usual(header, role) for role in ("user", "item")}
    edge, others = (
        {r: [p for p in usual[r] if (plain(header[p]) in _ENDS_OF_AN_EDGE) == is_] for r in usual}
        for is_ in (True, False)
    )
    return edge if all(edge.values()) and not all(others.values()) else others


def _ends(fields: Fields, given: dict[str, int], graph: bool) -> dict[str, int]:
    names = fields.names
    found = {role: position for role, position in given.items() if role in ("user", "item")}
    for role, usual in _usual_ends(fields.header or []).items():
        usual = [position for position in usual if position not in given.values()]
        keys = [position for position in usual if _untyped(names[position]).endswith("id")] or usual
        if role not in found and usual:
            found[role] = usual[0] if plain(names[usual[0]]) == role else keys[0]
            if len(keys) > 1 and plain(names[found[role]]) != role:
                choices = " or ".join(f"--columns {role}={names[position]}" for position in keys)
                raise InputError(
                    f"{fields.name}: more than one column may be the {role}: {choices}."
                )
    if len(found) == 2:
        return found
    stems = {re.sub(r"\d", "", name) for name in names[:2]}
    if fields.header and len(names) > 1:  # such as node_id, node_id or protein1, protein2
        two_words = len(names) == 2 and not has_digit("".join(names))
        in_order = graph and (two_words or (len(stems) == 1 and stems != {""}))
    else:
        # Two words that never come again may be a header as well as ids.
        tops = {word for column in fields.samples[:2] for word in column[:1]}
        rest = {word for column in fields.samples[:2] for word in column[1:]}
        in_order = 2 <= len(names) <= 5 and bool(
            not rest or tops & rest or has_digit("".join(tops))
        )
    if in_order and not {"user", "item"} & set(given):
        return {"user": 0, "item": 1}
    if len(names) > 5 and all(
        fields.holds(p, r"\d(\.\d)?", or_nothing=True) for p in range(1, len(names))
    ):
        raise InputError(
            f"{fields.name} looks like a matrix, with a column for each item. Write a row for "
            f"each pair, under the header user,item (in pandas: melt). If it is none: {_ASK}."
        )
    hint = (
        " For a graph, add --task link." * (len(stems) == 1)
        if fields.header
        else f" {ADJACENCY_HINT}"
    )
    raise InputError(
        f"{fields.name}: cannot tell the user and the item: {fields.shown()}. {_ASK}.{hint}"
    )
