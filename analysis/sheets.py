"""The cells of a CSV, TSV or xlsx file, as text, before anything is known of its columns."""

import csv
import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from analysis import limits
from analysis.errors import Refusal
from analysis.text import decode_text

Lines = Iterator[tuple[int, list[str]]]
Reading = tuple[str, Callable[[], Lines]]
LONGEST_LINE = 2**20
WORKBOOK = "xlsx"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"


def readings(path: Path, name: str) -> list[Reading]:
    """The ways to read a file: one for each separator, or for each visible sheet of a workbook.

    Each is the separator (or WORKBOOK) and a function that gives the numbered rows.
    """
    limits.checked_size(path, name, limits.MAX_TABLE_BYTES)
    raw = path.read_bytes()
    if raw.startswith(OLD_EXCEL):
        raise Refusal(f"{name} is an old or protected Excel file. Save it as xlsx or CSV.")
    if raw.startswith(b"PK\x03\x04"):
        return _worksheets(raw, name)
    text = decode_text(raw, name).rstrip("\x1a")
    return [(separator, partial(_text_rows, text, separator, name)) for separator in ",;\t|"]


def _text_rows(text: str, separator: str, name: str) -> Lines:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        for match in re.finditer(r"[^\r\n]*(?:\r{0,2}\n|\r)|[^\r\n]+", text):
            if match.end() - match.start() > LONGEST_LINE:
                raise csv.Error("too long a line")
            yield match[0]
        ended = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in reader:
            if ended:
                raise csv.Error("the file ends inside a cell")
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise Refusal(
            f"{name}, row {number}: a quotation mark is never closed, or the row is too long. "
            "Correct the row."
        ) from error


def _unreadable(name: str) -> Refusal:
    return Refusal(f"{name} is not a readable xlsx workbook. Save it again as xlsx or CSV.")


def _worksheets(raw: bytes, name: str) -> list[Reading]:
    import openpyxl

    try:
        unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(raw)).infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise _unreadable(name) from error
    if unpacked > limits.MAX_TABLE_BYTES:
        limit = limits.size_text(limits.MAX_TABLE_BYTES)
        raise Refusal(f"{name} unpacks to more than the limit of {limit}. Save it as CSV.")
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise _unreadable(name) from error

    def rows(title: str) -> Lines:
        sheet = book[title]
        sheet.reset_dimensions()  # other programs state them wrongly
        try:
            for number, row in enumerate(sheet.iter_rows(), 1):
                yield number, [_cell_text(cell.value, cell.number_format) for cell in row]
        except Exception as error:
            raise _unreadable(name) from error

    visible = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return [(WORKBOOK, partial(rows, title)) for title in visible]


def _cell_text(value: object, number_format: str | None) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and re.fullmatch("0+", number_format or ""):
        return str(value).zfill(len(number_format or ""))  # speaker 7 shown as 007
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else str(value)
