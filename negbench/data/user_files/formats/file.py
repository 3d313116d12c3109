"""One file of the user's, wherever it lies, as bytes or as text within the limits."""

import codecs
import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from negbench.errors import InputError

MAX_BYTES = 2**31
MAX_ROWS = 100_000_000
MAX_FIELDS = 500_000_000
MAX_COLUMNS = 50_000
MAX_LINE = 2_000_000
BLOCK = 2**22
_GZIP = b"\x1f\x8b"
# A byte that does not decode becomes NUL, so that one search finds the line of either.
codecs.register_error("negbench.nul", lambda error: ("\0", error.end))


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

    def blocks(self, size: int = BLOCK) -> Iterator[str]:
        """The text, in pieces of whole lines that each end with a line feed."""
        lines, encoding = 0, self.encoding or "UTF-8"
        with self.open() as stream:
            text = io.TextIOWrapper(stream, encoding, "negbench.nul")
            try:
                while block := text.read(size):
                    rest = text.readline(MAX_LINE + 1)
                    block = (block if lines else block.removeprefix("\ufeff")) + rest
                    if (nul := block.find("\0")) >= 0:
                        raise _not_text(self.name, lines + block.count("\n", 0, nul) + 1, encoding)
                    limit(self.name, len(rest), MAX_LINE, "characters", "has a line")
                    block += "" if block.endswith("\n") else "\n"
                    lines += block.count("\n")
                    limit(self.name, lines, MAX_ROWS, "rows")
                    yield block
            except UnicodeError:
                raise _not_text(self.name, lines + 1, encoding) from None


def _not_text(name: str, line: int, encoding: str) -> InputError:
    return InputError(
        f"{name}, line {line}: a byte is NUL, or is not {encoding} text. Say how it was saved: "
        "--encoding latin-1, cp1252 (Windows) or utf-16, for example."
    )


def limit(name: str, found: int, most: int, of: str, verb: str = "is") -> None:
    if found > most:
        raise InputError(f"{name} {verb} over the limit of {most:,} {of}.")
