"""Finding a text table's separator, header and columns from its first lines."""

import csv
import re
from dataclasses import dataclass

from negbench.data.user_files.text import COMMENT
from negbench.errors import InputError

SEPARATORS = ("\t", ",", ";", "|", " ")
# Header names, compared without case, punctuation or a trailing "id", the likeliest first.
# Without a header, the columns are taken in this order, which is MovieLens's.
USUAL_NAMES = {
    "user": "user u customer visitor member reviewer source src from fromnode node1",
    "item": "item i movie product artist track song book article business sku asin "
    "target dst destination to tonode node2 v",
    "rating": "rating label stars clicked click",
    "time": "timestamp time datetime date ts createdat eventtime",
}
_ENDS_OF_AN_EDGE = ("source", "src", "from", "target", "dst", "destination", "to")
ADJACENCY_HINT = "For lines of 'user item item ...', pass --format adjacency."
_EXAMPLE = "--columns user=NAME,item=NAME (names from the header, or numbers from 1)"


@dataclass(frozen=True)
class Shape:
    separator: str  # empty for Parquet
    first_row: int  # index of the first line that holds data
    width: int
    columns: dict[str, int]  # role -> position
    header: list[str] | None


def find_shape(name: str, lines: list[str], columns: str | None) -> Shape:
    wanted = _parse_columns(columns) if columns else {}
    for index, line in enumerate(lines):
        for separator in SEPARATORS:
            header = _fields(line.lstrip("#% "), separator)
            # A tab after the mark of a comment, unless # heads a column of row numbers.
            if line.startswith("#\t") and not _has_width(
                lines[index + 1 :], separator, len(header)
            ):
                header = header[1:]
            found = _match(header, wanted)
            # Prose such as "# user item pairs" names both, but is not as wide as the rows.
            if found and _fits(lines[index + 1 :], separator, len(header)):
                # Further down, "u,v" is more likely an edge between two nodes named by letters.
                if len(header[found["user"]]) == 1 and not wanted and _data_lines(lines[:index]):
                    continue
                return Shape(separator, index + 1, len(header), found, header)
    if named := [column for column in wanted.values() if not column.isdecimal()]:
        raise InputError(f"{name} has no header line with the columns {', '.join(named)}.")
    return _without_usual_header(name, lines, wanted)


def find_columns(name: str, header: list[str], columns: str | None) -> dict[str, int]:
    """Each role's position, in a file that always has a header."""
    wanted = _parse_columns(columns) if columns else {}
    named = {
        role: header[int(column) - 1] if _is_position(column, len(header)) else column
        for role, column in wanted.items()
    }
    if found := _match(header, named, by_name=True):
        return found
    raise InputError(
        f"{name}: cannot tell the user and the item among {', '.join(header[:20])}. "
        f"Pass {_EXAMPLE}."
    )


def _is_position(column: str, width: int) -> bool:
    return column.isdecimal() and len(column) < 10 and 1 <= int(column) <= width


def _parse_columns(columns: str) -> dict[str, str]:
    wanted = {}
    entries = columns.split(",")
    for default_role, entry in zip(USUAL_NAMES, entries, strict=False):
        role, _, column = entry.rpartition("=")
        role = _role_of(role) if role else default_role
        wanted[role] = column.strip()
    if len(wanted) < len(entries) or not {"user", "item"} <= set(wanted) <= set(USUAL_NAMES):
        raise InputError(f"Write {_EXAMPLE}, and add rating=NAME or time=NAME if you need them.")
    if wanted["user"] == wanted["item"]:
        raise InputError(f"--columns names {wanted['user']} twice.")
    return wanted


def _role_of(word: str) -> str:
    return next((role for role, names in USUAL_NAMES.items() if plain(word) in names.split()), word)


def _untyped(name: str) -> str:
    """In lower case, and without the type that RecBole writes after a name."""
    return re.sub(r":(token|float)(_seq)?$", "", name.strip().lower())


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", _untyped(name)).removesuffix("id")


def _fields(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == " " else line
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [field.strip() for field in row]


def _is_blank(line: str) -> bool:
    return not line.strip("".join(SEPARATORS) + '"')


def _data_lines(lines: list[str]) -> list[int]:
    return [i for i, line in enumerate(lines) if not _is_blank(line) and line[0] not in "#%"]


def _widths(lines: list[str], separator: str) -> list[int]:
    return [len(_fields(x, separator)) for x in lines if not (_is_blank(x) or COMMENT.match(x))]


def _has_width(lines: list[str], separator: str, width: int) -> bool:
    widths = _widths(lines, separator)
    return 2 * widths.count(width) >= len(widths)


def _fits(lines: list[str], separator: str, width: int) -> bool:
    if separator == " ":
        return _has_width(lines, separator, width)
    widths = _widths(lines, separator)
    return 2 * widths.count(1) <= len(widths)


def _match(
    header: list[str], wanted: dict[str, str], by_name: bool = False
) -> dict[str, int] | None:
    """Each role's position, if this line is the header."""
    simple, exact = [plain(field) for field in header], [_untyped(field) for field in header]
    found: dict[str, int] = {}
    for role, usual_names in USUAL_NAMES.items():
        names = usual_names.split()
        if role not in wanted:
            # Beside `user`, which may hold names, `user_id` is the key.
            usual = [
                (names.index(field), not exact[i].endswith("id"), i)
                for i, field in enumerate(simple)
                if field in names and exact[i] not in map(_untyped, wanted.values())
            ]
            found |= {role: min(usual)[-1]} if usual else {}
        elif _untyped(wanted[role]) in exact and (by_name or not wanted[role].isdecimal()):
            found[role] = exact.index(_untyped(wanted[role]))
        else:
            return None
    if "user" not in found or "item" not in found:
        return None
    # Beside a product, `source` is where a visit came from; beside a user, `target` is a label.
    ends = {
        simple[found[role]] in _ENDS_OF_AN_EDGE for role in ("user", "item") if role not in wanted
    }
    return found if len(ends) < 2 else None


def filled_rows(name: str, lines: list[str], needs: str) -> tuple[str, dict[int, list[str]]]:
    """The separator, and by their index the lines with two fields or more, comments aside."""
    body = _data_lines(lines)
    if not body:
        raise InputError(f"{name} holds no rows.")
    separator = _separator([lines[i] for i in body])
    rows = {i: _fields(lines[i], separator) for i in body if separator}
    filled = {i: row for i, row in rows.items() if sum(map(bool, row)) > 1}
    if not filled:
        raise InputError(f"{name} is not a table: each line needs {needs}.")
    return separator, filled


def _without_usual_header(name: str, lines: list[str], wanted: dict[str, str]) -> Shape:
    separator, rows = filled_rows(name, lines, "a user and an item")
    first, *others = rows
    width = len(rows[first])
    if len({len(rows[i]) for i in others}) > 2:
        raise InputError(f"{name} has rows of many lengths. {ADJACENCY_HINT}")
    for index, line in enumerate(lines[:first]):
        if (
            line.startswith(("#", "%"))
            and not COMMENT.match(line)
            and len(_fields(line, separator)) == width
        ):
            raise InputError(
                f"{name}, line {index + 1}: {line[:60]!r} may be a comment or a row. "
                f"Put a space after the {line[0]}, or add a header such as user{separator}item."
            )
    if not all(_is_position(column, width) for column in wanted.values()):
        raise InputError(f"{name} has {width} columns, numbered from 1; --columns names another.")
    columns = {role: int(column) - 1 for role, column in wanted.items()}
    columns = columns or dict(zip(USUAL_NAMES, range(width), strict=False))

    if not others:
        return Shape(separator, first, width, columns, None)

    words, titles = [], []
    for position in (columns["user"], columns["item"]):
        top, below = rows[first][position], ["".join(rows[i][position:][:1]) for i in others]
        words.append(bool(top) and not _has_digit(top) and top not in below)
        titles.append(words[-1] and all(map(_has_digit, filter(None, below))))
    if wanted and any(titles):
        named = {role: rows[first][position] for role, position in columns.items()}
        return Shape(
            separator, first + 1, width, (_match(rows[first], named) or {}) | columns, rows[first]
        )
    # Two words that never come again may be a header as well as ids.
    if not wanted and (any(titles) or (all(words) and not _recur(rows, first))):
        raise InputError(
            f"{name}, line {first + 1}: cannot tell the user and the item from "
            f"{lines[first][:80]!r}. Pass {_EXAMPLE}."
        )
    return Shape(separator, first, width, columns, None)


def _separator(lines: list[str]) -> str:
    usual = [s for s in SEPARATORS if 2 * sum(len(_fields(x, s)) > 1 for x in lines) > len(lines)]
    if not usual:
        return ""
    if usual[0] in "\t ":
        return usual[0]
    # In "7;0,5" and in "7,9,a;b", the one that ends the first field separates.
    marks = [s for s in usual if s != " "]
    return min(marks, key=lambda s: sum(len(_fields(line, s)[0]) for line in lines))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _recur(rows: dict[int, list[str]], first: int) -> bool:
    return any(set(rows[first][:2]) & set(row[:2]) for i, row in rows.items() if i > first)
