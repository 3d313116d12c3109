"""A sheet of an Excel workbook as tab-separated text, whose lines are the sheet's rows."""

import csv
import io
import re
import warnings
import zipfile
from typing import Any

from negbench.data.user_files.formats.file import File, limit
from negbench.errors import InputError, unknown

MAX_WORKBOOK_BYTES = 2**29
_LONGEST_EXACT_NUMBER = 10**15  # Excel rounds the digits after these to zeros


def sheet_as_text(file: File) -> File:
    import openpyxl

    with file.open() as stream, warnings.catch_warnings(action="ignore"):
        try:
            size = sum(member.file_size for member in zipfile.ZipFile(stream).infolist())
            limit(file.name, size, MAX_WORKBOOK_BYTES, "bytes", "unpacks to")
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            sheets = {sheet.title: sheet for sheet in book.worksheets}
            if file.sheet and file.sheet not in sheets:
                raise unknown("sheet", file.sheet, sheets)
            names = [file.sheet] if file.sheet else sheets
            texts = {name: _text(file, sheets[name]) for name in names}
        except (zipfile.BadZipFile, KeyError, ValueError, TypeError, SyntaxError, OSError) as error:
            raise InputError(f"{file.name} is not a whole xlsx workbook: {error}") from None
    filled = {name: text for name, text in texts.items() if re.search(rb"\S\t+\S", text)}
    if len(filled) > 1:
        raise InputError(
            f"{file.name} has the sheets {', '.join(filled)}. "
            f"Name one, as in '{file.name}/{max(filled, key=lambda name: len(filled[name]))}'."
        )
    content = b"".join(filled.values())
    return File(file.name, lambda: io.BytesIO(content))


def _text(file: File, sheet: Any) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    sheet.reset_dimensions()  # some programs write wrong ones
    for count, row in enumerate(sheet.iter_rows(values_only=True)):
        writer.writerow(map(_spelt, row))
        limit(file.name, text.tell(), MAX_WORKBOOK_BYTES, "bytes", "unpacks to")
        limit(file.name, count, 2**20, "rows")
    return text.getvalue().encode()


def _spelt(value: Any) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) >= _LONGEST_EXACT_NUMBER:
            return f"{value:.15E}"
        value = int(value) if value == int(value) else value
    return "" if value is None else str(value).replace("\n", " ")
