"""Finding a text table's separator and header from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass

from negbench.errors import InputError

SEPARATORS = ("\t", ",", ";", "|", "::", " ")
# With anything else straight after the mark, a line may start with an id such as #1.
COMMENT = re.compile(r"^[ \t]*[#%](?:[ \t#%=*-].*)?$", re.MULTILINE)
ADJACENCY_HINT = "For lines of 'user item item ...', pass --format adjacency."
MISSING = ("na", "n/a", "#n/a", "<na>", "nan", "nat", "null", "(null)", "none", "\\n", "?", "-")
_FIGURES = re.compile(r"[-+]?[.,]?\d[-+\d.,:/ eETZ]*")  # a number or a date

IsHeader = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Layout:
    separator: str
    first_row: int  # index of the first line that holds data
    width: int
    header: list[str] | None
    title_lines: int


def find_layout(name: str, lines: list[str], is_header: IsHeader, ids: Container[str]) -> Layout:
    """`is_header` knows the names that are looked for. A line that starts with an id is a row."""
    body = [i for i, line in enumerate(lines) if line.strip('\t,;| "') and line[0] not in "#%"]
    for index, line in enumerate(lines):
        if any(fields_of(line, s)[0] in ids for s in SEPARATORS if s in line.strip()):
            break
        above = sum(i < index for i in body)
        below = [lines[i] for i in body[above:] if i > index][:5]
        for separator in (s for s in SEPARATORS if s in line):
            header = fields_of(line.lstrip("#% "), separator)
            rows = [fields_of(row, separator) for row in below]
            if line.startswith("#\t") and rows and len(rows[0]) != len(header):
                header = header[1:]  # else # heads a column of row numbers
            if not is_header(header) or (
                rows and rows[0] != header and rows[0][0] and is_header(rows[0])
            ):
                continue
            # Prose such as "# user item pairs" names both, but is not as wide as the rows.
            prose = separator == " " or index not in body
            fits = [len(row) == len(header) if prose else len(row) > 1 for row in rows]
            # Further down, "u,v" is more likely an edge between two nodes named by letters.
            if (any(fits) or not rows) and not (above and max(map(len, header)) == 1):
                _refuse_rows_above(name, [lines[i] for i in body[:above]], separator, header)
                return Layout(separator, index + 1, len(header), header, above)
    return _without_known_header(name, lines, body, ids)


def _refuse_rows_above(name: str, lines: list[str], separator: str, header: list[str]) -> None:
    rows = [fields_of(line, separator) for line in lines if has_digit(line)]
    if sum(len(row) == len(header) and all(row[:2]) and has_digit(row[0]) for row in rows) > 2:
        raise InputError(f"{name} has rows above its header. Move the header to the top.")


def _without_known_header(
    name: str, lines: list[str], body: list[int], ids: Container[str]
) -> Layout:
    if not body:
        return Layout(",", len(lines), 0, None, 0)
    separator = _separator([lines[i] for i in body])
    rows = {i: fields_of(lines[i], separator) for i in body if separator}
    rows = {i: row for i, row in rows.items() if sum(map(bool, row)) > 1}
    if not rows:
        raise InputError(f"{name} is not a table: each line needs two fields or more.")
    ((usual_width, _),) = Counter(map(len, rows.values())).most_common(1)
    first = next(
        i for i, row in rows.items() if not ids or row[0] in ids or len(row) == usual_width
    )
    top, width = rows[first], len(rows[first])
    for index, line in enumerate(lines[:first]):
        marked = line.startswith(("#", "%")) and not COMMENT.match(line)
        if marked and len(fields_of(line, separator)) == width:
            raise InputError(
                f"{name}, line {index + 1}: {line[:60]!r} may be a comment or a row. "
                f"Put a space after the {line[0]}, or add a header such as user{separator}item."
            )
    headed = top[0] not in ids and _stands_out(top, [row for i, row in rows.items() if i > first])
    if not headed and not ids and len({len(row) for row in rows.values()}) > 2:
        raise InputError(f"{name} has no header, and rows of many lengths. {ADJACENCY_HINT}")
    return Layout(separator, first + headed, width, top if headed else None, body.index(first))


def _stands_out(top: list[str], rows: list[list[str]]) -> bool:
    """Whether the first row has words where all the others have figures."""
    over_figures = []
    for position, word in enumerate(top):
        below = [row[position] for row in rows if row[position:] and row[position]]
        if below and word and word.lower() not in MISSING:
            if position < 2 and not has_digit(word) and all(map(has_digit, below)):
                return True
            if all(map(_FIGURES.fullmatch, below)):
                over_figures.append(not _FIGURES.fullmatch(word))
    return top[:3] == ["", "0", "1"] or (bool(over_figures) and all(over_figures))


def _separator(lines: list[str]) -> str:
    # In "a::1 b::2" the colons are part of the ids.
    colons = re.compile(r"(?![^\s:]+::[^\s:]+ +[^\s:]+::[^\s:]+$)[^\t,;|]*::[^\t,;|]*")
    if 2 * sum(bool(colons.fullmatch(line)) for line in lines) > len(lines):
        return "::"
    usual = [s for s in "\t,;| " if 2 * sum(len(fields_of(x, s)) > 1 for x in lines) > len(lines)]
    if not usual or usual[0] in "\t ":
        return "".join(usual[:1])
    # In "7;0,5" and in "7,9,a;b", the one that ends the first field separates.
    marks = [s for s in usual if s != " "]
    return min(marks, key=lambda s: sum(len(fields_of(line, s)[0]) for line in lines))


def fields_of(line: str, separator: str) -> list[str]:
    if separator == "::":
        line, separator = line.replace("::", "\t"), "\t"
    line = line.strip() if separator == " " else line
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return [field.strip() for field in line.split(None if separator == " " else separator)]
    row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [field.strip() for field in row]


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
