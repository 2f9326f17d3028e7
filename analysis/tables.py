"""Tables with named columns: read as people save them, written so that no cell is a formula."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from analysis import limits
from analysis.errors import Refusal
from analysis.files import atomic_path
from analysis.sheets import WORKBOOK, Lines, readings

TITLE_ROWS = 50
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.' ])\d{3}(\1\d{3})*((?!\1)[.,]\d+)?")
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
YES = {"1", "1.0", "1,0", "true", "t", "yes", "y", "same", "ss", "target", "wahr", "vrai"}
NO = {"0", "0.0", "0,0", "false", "f", "no", "n", "different", "ds", "nontarget", "falsch", "faux"}


@dataclass(frozen=True)
class Table:
    """`columns` are in lower snake case; `headings` are the same as the file spells them."""

    name: str
    folder: Path
    separator: str
    columns: tuple[str, ...]
    headings: tuple[str, ...]
    rows: list["Row"] = field(default_factory=list, repr=False)
    _marks: dict[str, set[str]] = field(default_factory=dict, repr=False)

    def decimal_marks(self, column: str) -> set[str]:
        """The marks that this column's unambiguous numbers use."""
        if column not in self._marks:
            cells = (row[column] for row in self.rows)
            plain = (c for c in cells if not GROUPED.fullmatch(c) and _is_number(c))
            self._marks[column] = {mark for cell in plain for mark in ".," if mark in cell}
        return self._marks[column]


@dataclass(frozen=True, slots=True)
class Row:
    """`line` is the row's number as a spreadsheet or an editor shows it."""

    table: Table = field(repr=False, compare=False)
    line: int
    values: tuple[str, ...]

    def __getitem__(self, column: str) -> str:
        columns = self.table.columns
        return self.values[columns.index(column)] if column in columns else ""

    @property
    def cells(self) -> dict[str, str]:
        return dict(zip(self.table.columns, self.values, strict=True))

    def refusal(self, problem: str) -> Refusal:
        return Refusal(f"{self.table.name}, row {self.line}: {problem}")

    def number(self, column: str) -> float:
        """A finite number, with a decimal point or comma."""
        text = unicodedata.normalize("NFKC", self[column]).replace("−", "-").replace("’", "'")
        if grouped := GROUPED.fullmatch(text):
            mark, repeated, decimals = grouped.groups()
            if repeated or decimals or mark in "' " or not self._is_decimal(mark, column):
                text = text.replace(mark, "")
        if not _is_number(text) or not math.isfinite(value := float(text.replace(",", "."))):
            raise self.refusal(f"{column} is {quoted(self[column])}. Give a finite number.")
        return value

    def flag(self, column: str) -> bool:
        text = self[column].lower().replace("-", "")
        if text not in YES | NO or self[column].startswith("-"):
            raise self.refusal(f"{column} is {quoted(self[column])}. Give 1 or 0, or yes or no.")
        return text in YES

    def path(self, column: str) -> Path:
        """The file that a cell names, relative to the table."""
        if not self[column]:
            raise self.refusal(f"{column} is empty. Name a file.")
        return self.table.folder / self[column].replace("\\", "/")

    def _is_decimal(self, mark: str, column: str) -> bool:
        """Whether 1,234 or 1.234 is a little over one, judged by the rest of the column."""
        if self.table.separator == WORKBOOK and mark == ".":
            return True
        if marks := self.table.decimal_marks(column):
            return mark in marks
        if mark == "." and self.table.separator != ";":
            return True
        raise self.refusal(
            f"{column} is {quoted(self[column])}, where the mark may set off decimals or "
            "thousands. Remove thousands separators, or give a fourth decimal."
        )


def _is_number(text: str) -> bool:
    return bool(NUMBER.fullmatch(text.replace(",", ".")))


def quoted(text: str) -> str:
    """A user's text as a one-line message shows it."""
    text = " ".join(text.split())
    return f"“{text[:100]}{'…' * (len(text) > 100)}”" if text else "empty"


def column_name(heading: str) -> str:
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", heading).lower()).strip("_")


def read_table(
    path: Path,
    required: Sequence[str] = (),
    *,
    aliases: Mapping[str, Sequence[str]] | None = None,
    name: str | None = None,
) -> Table:
    """The header is the first row with every required column, so titles above it are passed over.

    With nothing required, it is the first of the fullest rows near the top.
    """
    name = name or path.name
    ways = readings(path, name)
    best: tuple[tuple[int, int], int, int, list[str], list[str]] | None = None
    for index, (_, lines) in enumerate(ways):
        for number, cells in _top(lines()):
            columns = _columns(cells, required, aliases or {})
            found = sum(column in columns for column in required)
            whole = bool(required) and found == len(required)
            merit = (found, 0 if whole else sum(map(bool, columns)))
            if any(columns) and (best is None or merit > best[0]):
                best = (merit, index, number, columns, cells)
    if best is None:
        raise Refusal(f"{name} has no header row. Put the column names in the first row.")
    _, index, header, columns, headings = best
    if missing := [column for column in required if column not in columns]:
        raise Refusal(
            f"{name} has no column {', '.join(missing)}; its header seems to be "
            f"{quoted(', '.join(filter(None, headings)))}. Add or rename the column."
        )
    named = [at for at, column in enumerate(columns) if column]
    if len(named) > limits.MAX_TABLE_COLUMNS:
        raise Refusal(f"{name} has over {limits.MAX_TABLE_COLUMNS:,} columns. Remove some.")
    if twice := [columns[at] for at in named if columns[at] in columns[:at]]:
        raise Refusal(f"{name} has two columns named {twice[0]}. Rename or remove one.")
    separator, lines = ways[index]
    kept = tuple(columns[at] for at in named), tuple(_clean(headings[at]) for at in named)
    table = Table(name, path.parent, separator, *kept)
    _fill(table, lines(), header, named, len(columns))
    return table


def _top(lines: Lines) -> Lines:
    try:
        yield from islice(lines, TITLE_ROWS)
    except Refusal:
        return  # under the wrong separator; under the right one it is raised again


def _columns(
    cells: list[str], required: Sequence[str], aliases: Mapping[str, Sequence[str]]
) -> list[str]:
    columns = [column_name(cell) for cell in cells[: 20 * limits.MAX_TABLE_COLUMNS]]
    squashed = [column.replace("_", "") for column in columns]
    for wanted in (*required, *aliases):
        for spelling in (wanted, *aliases.get(wanted, ())):
            key = column_name(spelling).replace("_", "")
            if wanted not in columns and key in squashed:
                columns[squashed.index(key)] = wanted
    return columns


def _clean(cell: str) -> str:
    cell = cell.strip()
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).strip("\ufeff\u200b ")
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]  # how exports keep 007 from Excel
    return cell[1:] if cell[:1] == "'" and cell[1:].startswith(FORMULA_STARTS) else cell


def _fill(table: Table, lines: Lines, header: int, named: list[int], width: int) -> None:
    most = min(limits.MAX_TABLE_ROWS, limits.MAX_TABLE_CELLS // len(named))
    seen = 0
    for number, cells in lines:
        if number <= header:
            continue
        cells += [""] * (width - len(cells))
        row = Row(table, number, tuple(_clean(cells[at]) for at in named))
        # Digits under no heading are the second half of a number with a decimal comma.
        spilt = table.separator == "," and "".join(cells[named[-1] + 1 :]).isdigit()
        if spilt or (table.separator != WORKBOOK and "".join(cells[width:]).strip()):
            raise row.refusal(
                "there are more cells than the header has columns. "
                "Put quotation marks round any cell that holds the separator."
            )
        if any(row.values) and row.values != table.headings:
            table.rows.append(row)
        seen += len(cells)  # a workbook can announce empty cells without end
        if len(table.rows) > most or seen > 2 * limits.MAX_TABLE_CELLS:
            raise Refusal(
                f"{table.name} is over the limit of {limits.MAX_TABLE_ROWS:,} rows or "
                f"{limits.MAX_TABLE_CELLS:,} cells. Split it into parts."
            )
    if not table.rows:
        raise Refusal(f"{table.name} has no rows below its header. Add the data.")


def safe_cell(value: object) -> str:
    """Spreadsheets show a cell that starts with an apostrophe as text."""
    text = "" if value is None else str(int(value) if isinstance(value, bool) else value)
    risky = text.lstrip().startswith(FORMULA_STARTS) or text.startswith(("\t", "\r"))
    if risky and not isinstance(value, float) and not NUMBER.fullmatch(text):
        text = f"'{text}"
    # Where the separator is a semicolon or a tab, a spreadsheet starts a new cell there.
    return re.sub(r'([;\t\r\n])(?=[ "]*[=+@-])', r"\1'", text)


def csv_text(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(safe_cell, columns))
    writer.writerows(map(safe_cell, row) for row in rows)
    return text.getvalue()


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    text = csv_text(columns, rows)
    try:
        with atomic_path(path) as partial:
            # Excel takes UTF-8 only with a byte-order mark, which plain ASCII does not need.
            partial.write_text(text, "ascii" if text.isascii() else "utf-8-sig", newline="")
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
