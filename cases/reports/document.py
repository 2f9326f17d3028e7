"""What a section is made of. The page, the PDF and the DOCX are all drawn from this.

All text is plain: nothing in it is read as mark-up, and its line breaks are kept.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from django.urls import reverse
from django.utils import dateformat, timezone

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Plot


@dataclass(frozen=True)
class Record:
    """A stored result: what the report calls it, and the page that shows it."""

    label: str
    url: str

    @classmethod
    def at(cls, label: str, route: str, *args: object) -> "Record":
        return cls(label, reverse(route, args=args))

    def cite(self, text: object) -> "Span":
        return Span(str(text), self)


@dataclass(frozen=True)
class Span:
    text: str
    record: Record | None = None
    style: Literal["", "strong", "code"] = ""


Text = str | Span | Sequence[str | Span]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: Text
    style: Literal["", "conclusion", "caution", "note"] = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Text]


@dataclass(frozen=True)
class Facts:
    """Labels and their values. A row with an empty value is left out."""

    rows: Sequence[tuple[str, Text]]
    record: Record | None = None


@dataclass(frozen=True)
class Table:
    """`numeric` columns are set to the right, and `marked` rows in bold. Both count from 0."""

    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Text]]
    record: Record | None = None
    numeric: Sequence[int] = ()
    marked: Sequence[int] = ()


@dataclass(frozen=True)
class Figure:
    """`draw` is called in a worker, and only if its section differs from the last version's."""

    caption: str
    draw: Callable[[], "Plot"]
    record: Record


Block = Heading | Paragraph | Bullets | Facts | Table | Figure


@dataclass(frozen=True)
class Section:
    """`methods`, `references` and `limitations` are gathered into the report's own sections.

    `stale` says why what it shows is out of date, which blocks review and issue. `leanings` are
    the ways that findings by ear point, each after its suspect: 1 to the first proposition, -1 to
    the second.
    """

    title: str
    blocks: Sequence[Block]
    methods: Sequence[str] = ()
    references: Sequence[str] = ()
    limitations: Sequence[str] = ()
    stale: Sequence[str] = ()
    leanings: Sequence[tuple[str, int]] = ()
    appendix: bool = False


def paragraphs(typed: str) -> list[Block]:
    """What a person typed, parted at its blank lines."""
    return [Paragraph(part.strip()) for part in re.split(r"\n\s*\n", typed) if part.strip()]


def day(moment: datetime) -> str:
    return dateformat.format(timezone.localtime(moment), "j F Y")


def minute(moment: datetime) -> str:
    return dateformat.format(timezone.localtime(moment), "j F Y, H:i T")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
