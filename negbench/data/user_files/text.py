"""A user's file as bytes or text, within the size limit, and messages that point into it."""

import gzip
import io
import re
import zlib
from pathlib import Path
from typing import Any

import pandas as pd

from negbench.errors import InputError

MAX_BYTES = 2**31
# With anything else straight after the mark, a line may start with an id such as #1.
COMMENT = re.compile(r"^[ \t]*[#%](?:[ \t#%=*-].*)?$", re.MULTILINE)
_GZIP = b"\x1f\x8b"


def check_file(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
    if not path.is_file():
        raise InputError(f"{path} must be a file, and not a folder or a pipe.")


def read_bytes(path: Path) -> bytes:
    check_file(path)
    with path.open("rb") as file:
        opened: Any = gzip.open(file) if file.peek(2).startswith(_GZIP) else file  # noqa: SIM115
        content = io.BytesIO()
        try:
            while chunk := opened.read(2**24):
                content.write(chunk)
                if content.tell() > MAX_BYTES:
                    raise InputError(f"{path} unpacks to over the limit of {MAX_BYTES:,} bytes.")
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{path} is not a whole gzip file: {error}.") from None
    return content.getvalue()


def read_text(path: Path) -> str:
    content = read_bytes(path)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8'.") from None
    if (nul := text.find("\0")) >= 0:
        line = text.count("\n", 0, nul) + 1
        raise InputError(f"{path}, line {line}: a NUL byte is not text. Save it as 'CSV UTF-8'.")
    return text


def refuse(path: Path, values: "pd.Series[str]", bad: "pd.Series[bool]", problem: str) -> None:
    """Names the first bad value. The index holds line numbers, unless it has another name."""
    if bad.any():
        line, value = next(iter(values[bad].items()))
        place = f"{values.index.name or 'line'} {line}"
        raise InputError(f"{path}, {place}: {value[:60]!r} {problem.rstrip('.')}.")
