"""Finding a text table's separator and header from its first lines."""

import csv
import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from statistics import mode
from typing import Any

from negbench.data.user_files.formats.fields import MISSING
from negbench.errors import InputError

SEPARATORS = ("\t", ",", ";", "|", "::", " ")
# With anything else straight after the mark, a line may start with an id such as #1.
COMMENT = re.compile(r"^[ \t]*[#%](?:[ \t#%=*-].*)?$", re.MULTILINE)
ADJACENCY_HINT = "For lines of 'user item item ...', pass --format adjacency."
_NUMBER_OR_DATE = re.compile(r"[-+]?[.,]?\d[-+\d.,:/ eETZ]*")
_RULE = re.compile(r"[| ]*--[-+|,; \t]*")  # as SQL clients draw under a header
_TWO_IDS_WITH_COLONS = re.compile(r"[^\s:]+::[^\s:]+ +[^\s:]+::[^\s:]+")  # a::1 b::2

IsHeader = Callable[[list[str]], bool]


@dataclass(frozen=True)
class Layout:
    separator: str
    first_row: int  # index of the first line that holds data
    width: int
    header: list[str] | None
    title_lines: int

    @property
    def delimiter(self) -> str:
        """The one character that stands for the separator in the parsers."""
        return "\t" if self.separator == "::" else self.separator


def find_layout(name: str, lines: list[str], is_header: IsHeader, ids: Container[str]) -> Layout:
    """`is_header` knows the names that are looked for. A line that starts with an id is a row."""
    filled = {index: line for index, line in enumerate(lines) if line.strip('\t,;| "')}
    body = {index: line for index, line in filled.items() if line[0] not in "#%"}
    for index, line in filled.items():
        if any(_fields(line, s)[0] in ids for s in SEPARATORS if s in line.strip()):
            break
        above = [body[i] for i in body if i < index]
        below = [body[i] for i in body if i > index][:5]
        for separator in SEPARATORS:
            header = _header(line, below, separator, is_header)
            # Further down, "u,v" is more likely an edge between two nodes named by letters.
            if header and not (above and max(map(len, header)) == 1):
                rows = [_fields(title, separator) for title in above]
                if sum(len(r) == len(header) and has_digit(r[0]) and r[1] != "" for r in rows) > 2:
                    raise InputError(f"{name} has rows above its header. Move it to the top.")
                ruled = bool(_RULE.fullmatch(body.get(index + 1, "")))
                return Layout(separator, index + 1 + ruled, len(header), header, len(above))
    return _without_known_header(name, lines, body, ids) if body else Layout(",", 0, 0, None, 0)


def _header(line: str, below: list[str], separator: str, is_header: IsHeader) -> list[str] | None:
    header = _fields(line.lstrip("#% "), separator)
    if len(header) < 2:
        return None
    rows = [_fields(row, separator) for row in below] or [header]
    if line.startswith("#\t") and len(rows[0]) != len(header):
        header = header[1:]  # else # heads a column of row numbers
    # Prose such as "# user item pairs" names both, but is not as wide as the rows.
    prose = separator == " " or line[0] in "#%"
    fits = any(len(row) == len(header) if prose else len(row) > 1 for row in rows)
    is_title = rows[0] != header and rows[0][0] and is_header(rows[0])
    return header if is_header(header) and fits and not is_title else None


def _without_known_header(
    name: str, lines: list[str], body: dict[int, str], ids: Container[str]
) -> Layout:
    separator = _separator(list(body.values()))
    rows = {i: row for i in body if sum(map(bool, row := _fields(body[i], separator))) > 1}
    if not rows:
        raise InputError(f"{name} is not a table: each line needs two fields or more.")
    widths = [len(row) for row in rows.values()]
    # Above rows that start with ids, a line of another width is a title.
    usual = mode(widths)
    first = next(i for i, row in rows.items() if not ids or row[0] in ids or len(row) == usual)
    top, *others = (row for i, row in rows.items() if i >= first)
    for number, line in enumerate(lines[:first], 1):
        marked = line.startswith(("#", "%")) and not COMMENT.match(line)
        if marked and len(_fields(line, separator)) == len(top):
            raise InputError(
                f"{name}, line {number}: {line[:60]!r} may be a comment or a row. "
                f"Put a space after the {line[0]}, or add a header such as user{separator}item."
            )
    header = top if top[0] not in ids and _stands_out(top, others) else None
    if not header and not ids and len(set(widths)) > 2:
        raise InputError(f"{name} has no header, and rows of many lengths. {ADJACENCY_HINT}")
    return Layout(separator, first + bool(header), len(top), header, list(body).index(first))


def _stands_out(top: list[str], rows: list[list[str]]) -> bool:
    """Whether the first row has words where all the others have figures."""
    over_figures = []
    for position, word in enumerate(top):
        below = [row[position] for row in rows if row[position:] and row[position]]
        if below and word and word.lower() not in MISSING:
            if position < 2 and not has_digit(word) and all(map(has_digit, below)):
                return True
            if all(map(_NUMBER_OR_DATE.fullmatch, below)):
                over_figures.append(not _NUMBER_OR_DATE.fullmatch(word))
    return top[:3] == ["", "0", "1"] or (bool(over_figures) and all(over_figures))


def _separator(lines: list[str]) -> str:
    """Of those that part most lines: a tab, else the first mark, as in 7;0,5, else :: or spaces."""
    usual = [s for s in SEPARATORS if 2 * sum(len(_fields(x, s)) > 1 for x in lines) > len(lines)]
    if marks := [s for s in usual if s in (",", ";", "|") and "\t" not in usual]:
        return min(marks, key=lambda s: sum(len(_fields(line, s)[0]) for line in lines))
    if not usual or (usual[0] == "::" and _TWO_IDS_WITH_COLONS.fullmatch(lines[-1])):
        return " "
    return usual[0]


def _fields(line: str, separator: str) -> list[str]:
    if separator == "::":
        line, separator = line.replace("::", "\t"), "\t"
    try:
        quoted = '"' in line and next(csv_rows([line.strip(" ")], separator))
    except csv.Error:
        quoted = []
    return [field.strip() for field in quoted] if quoted else split_line(line, separator)


def csv_rows(lines: Iterable[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def split_line(line: str, delimiter: str) -> list[str]:
    """For a line without proper quoting: a quote is text, unless two enclose a whole field."""
    fields = [field.strip() for field in line.split(None if delimiter == " " else delimiter)]
    return [re.sub(r'^"([^"]*)"$', r"\1", field) for field in fields] if '"' in line else fields


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
