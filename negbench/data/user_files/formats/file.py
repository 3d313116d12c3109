"""One file of the user's, wherever it lies, as bytes or as text within the limits."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from negbench.errors import InputError

MAX_BYTES = 2**31
MAX_ROWS = 100_000_000
MAX_FIELDS = 500_000_000
MAX_COLUMNS = 50_000
MAX_LINE = 2_000_000
BLOCK = 2**22
_GZIP = b"\x1f\x8b"
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")  # NUL, or a byte that did not decode


class Block(NamedTuple):
    first_line: int
    text: str  # whole lines, each with its line feed

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text[:-1].split("\n"), self.first_line)

    def pieces(self, size: int) -> Iterator["Block"]:
        lines = self.text[:-1].split("\n")
        for start in range(0, len(lines), size):
            yield Block(self.first_line + start, "\n".join(lines[start : start + size]) + "\n")


@dataclass(frozen=True)
class File:
    name: str  # for messages
    raw: Callable[[], Any]  # opens it, in binary
    encoding: str | None = None
    sheet: str | None = None  # of a workbook
    partition: dict[str, str] = field(default_factory=dict)  # from folders such as event=click/

    @classmethod
    def at(cls, path: Path | zipfile.Path, encoding: str | None = None, **details: Any) -> "File":
        if not path.is_file():
            raise InputError(f"{path} must be a file, and not a folder or a pipe.")
        if isinstance(path, Path):
            limit(str(path), path.stat().st_size, MAX_BYTES, "bytes")
        else:
            limit(str(path), path.root.getinfo(path.at).file_size, MAX_BYTES, "bytes", "unpacks to")
        return cls(str(path), lambda: path.open("rb"), encoding, **details)

    @contextmanager
    def open(self) -> Iterator[Any]:
        """Unpacked, if it is gzipped."""
        try:
            with self.raw() as raw:
                packed = raw.read(2) == _GZIP
                raw.seek(0)
                yield gzip.open(raw) if packed else raw  # noqa: SIM115
        except (gzip.BadGzipFile, zipfile.BadZipFile, EOFError, zlib.error) as error:
            raise InputError(f"{self.name} is not a whole gzip or zip file: {error}.") from None

    @cached_property
    def start(self) -> bytes:
        """The first bytes. Of a packed file, only once all of it has proved within the limits."""
        with self.open() as stream:
            start: bytes = stream.read(4096)
            size, lines = len(start), 0
            packed = isinstance(stream, gzip.GzipFile | zipfile.ZipExtFile)
            while packed and (block := stream.read(BLOCK)):
                size, lines = size + len(block), lines + block.count(b"\n")
                limit(self.name, size, MAX_BYTES, "bytes", "unpacks to")
                limit(self.name, lines, MAX_ROWS, "rows", "unpacks to")
        return start

    def blocks(self, size: int | None = None, first_line: int = 1) -> Iterator[Block]:
        line, encoding = first_line, self.encoding or "UTF-8"
        with self.open() as stream:
            source = io.TextIOWrapper(stream, encoding, "surrogateescape")
            try:
                for _ in range(first_line - 1):
                    source.readline()
                while text := source.read(size or BLOCK):
                    rest = source.readline(MAX_LINE + 1)
                    text = (text + rest).removeprefix("\ufeff").removesuffix("\n") + "\n"
                    if ("\0" in text or not text.isascii()) and (bad := _NOT_TEXT.search(text)):
                        line += text.count("\n", 0, bad.start())
                        raise UnicodeError
                    limit(self.name, len(rest), MAX_LINE, "characters", "has a line")
                    yield Block(line, text)
                    line += text.count("\n")
                    limit(self.name, line - 1, MAX_ROWS, "rows")
            except UnicodeError:
                raise InputError(
                    f"{self.name}, line {line}: a byte is NUL, or is not {encoding} text. Say how "
                    "it was saved: --encoding latin-1, cp1252 (Windows) or utf-16, for example."
                ) from None


def limit(name: str, found: int, most: int, of: str, verb: str = "is") -> None:
    if found > most:
        raise InputError(f"{name} {verb} over the limit of {most:,} {of}.")
