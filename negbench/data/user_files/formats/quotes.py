"""Making each row one line of strict CSV, whether its quotes enclose fields or are just text."""

import re
from collections.abc import Iterator
from itertools import chain

from negbench.data.user_files.formats.file import MAX_LINE

LINE_BREAK = "\0"  # inside a field; no text that is read has a NUL of its own
_OPEN_FIELD = re.compile(r'"(?:[^"]++|"")*+')


def strictly_quoted(blocks: Iterator[str], separator: str, width: int) -> Iterator[str]:
    """A field is quoted if it starts and ends with a quote, and doubles those between."""
    ends = re.escape(separator) + r"\n"
    strict = re.compile(
        rf'(?:[^"]++|(?<![^{ends}])"(?:[^"\n]++|"")*+"(?=[{ends}])|(?<=[^{ends} ])")*+'
    )
    field_end, closing = re.compile(f"[{ends}]"), re.compile(f'" *?(?=[{ends}])')
    unfinished = ""
    for block in chain(blocks, [""]):
        text, unfinished, pieces = unfinished + block, "", []
        done = 0 if '"' in text else len(text)
        pieces.append(text[:done])
        while done < len(text):
            quote = _end(strict, text, done)
            before = text[done:quote].rstrip(" " * (separator != " "))
            if quote == len(text) or (before or text[done - 1 : done])[-1:] not in separator + "\n":
                pieces.append(text[done : quote + 1])
                done = quote + 1
                continue
            pieces.append(before)
            end = _end(_OPEN_FIELD, text, quote)
            if end == len(text) and block and end - quote < MAX_LINE:
                whole, line_feed, row = "".join(pieces).rpartition("\n")
                pieces, unfinished = [whole, line_feed], row + text[quote:]
                break
            closed = closing.match(text, end)
            if closed and not _swallows_rows(text, quote, end, separator, width):
                pieces.append(text[quote : end + 1].replace("\n", LINE_BREAK))
                done = closed.end()
            else:
                done = next(field_end.finditer(text, quote)).start()
                pieces.append('"' + text[quote:done].replace('"', '""') + '"')
        if whole := "".join(pieces):
            yield whole


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    return next(pattern.finditer(text, start)).end()


def _swallows_rows(text: str, start: int, end: int, separator: str, width: int) -> bool:
    """Whether two stray quotes only happen to pair up, since each line between is a whole row."""
    lines = text[text.rfind("\n", 0, start) + 1 : text.index("\n", end)].split("\n")
    rows = [line.split(separator) for line in lines]
    prose = separator != "\t" and any(" " in row[0] for row in rows[1:])
    spans = "\n" in text[start:end]
    return spans and not prose and all(len(row) == width for row in rows)
