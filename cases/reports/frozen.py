"""A document as JSON: the form in which a version is stored, and which every format reads.

A text is a list of spans, each {text, style, record}. A record is null, or {label, url, number,
marked}; print shows the number only where it is marked, at its last citation in a block.
Sections, paragraphs, tables, figures and records get their numbers here, so that every format
has the same ones.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from string import ascii_uppercase
from typing import Any

from cases.reports import document as parts
from cases.reports.document import Block, Record, Section, Span, Text

Json = dict[str, Any]
RECORDS = "records"
_BREAKS = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def printable(text: str) -> str:
    """Pasted text brings control characters, which neither a font nor XML can hold."""
    return _UNPRINTABLE.sub(" ", _BREAKS.sub("\n", text))


def _record(record: Record | None) -> Json | None:
    return asdict(record) | {"label": printable(record.label)} if record else None


def _text(text: Text) -> list[Json]:
    pieces = [text] if isinstance(text, str | Span) else text
    spans = [piece if isinstance(piece, Span) else Span(piece) for piece in pieces]
    return [
        {"text": printable(span.text), "style": span.style, "record": _record(span.record)}
        for span in spans
        if span.text
    ]


def _block(block: Block) -> Json:
    match block:
        case parts.Heading():
            fields: Json = {"text": _text(block.text)}
        case parts.Paragraph():
            fields = {"text": _text(block.text), "style": block.style}
        case parts.Bullets():
            fields = {"entries": [_text(item) for item in block.items]}
        case parts.Facts():
            rows = [[_text(label), _text(value)] for label, value in block.rows]
            fields = {"rows": [row for row in rows if row[1]]}
        case parts.Table():
            fields = {
                "caption": _text(block.caption),
                "columns": [_text(column) for column in block.columns],
                "rows": [[_text(cell) for cell in row] for row in block.rows],
                "numeric": list(block.numeric),
                "marked": list(block.marked),
            }
        case parts.Figure():
            fields = {"caption": _text(block.caption)}
    record = _record(getattr(block, "record", None))
    return {"kind": type(block).__name__.lower(), "number": "", "record": record, **fields}


def plain_section(section: Section) -> Json:
    """Without numbers or images, so that it depends on nothing outside itself."""
    blocks = [_block(block) for block in section.blocks]
    return {"title": printable(section.title), "appendix": section.appendix, "blocks": blocks}


def freeze(
    front: Json, sections: Mapping[str, Section], images: Mapping[str, Sequence[str]]
) -> Json:
    """`images` gives each section's figures, in order, by their hashes in the store."""
    stored = [plain_section(section) | {"key": key} for key, section in sections.items()]
    for section in stored:
        for block, sha256 in zip(figures(section), images[section["key"]], strict=True):
            block["image"] = sha256
    records = _number_records(stored)
    if records:
        stored.append(plain_section(_records_section(records)) | {"key": RECORDS})
    _number_parts(stored)
    return front | {"sections": stored}


def _number_records(sections: list[Json]) -> list[tuple[str, str]]:
    numbers: dict[tuple[str, str], int] = {}
    for section in sections:
        for block in section["blocks"]:
            holders = [*(span for text in texts(block) for span in text), block]
            last = {}
            for record in filter(None, (holder["record"] for holder in holders)):
                key = (record["label"], record["url"])
                record["number"] = f"R{numbers.setdefault(key, len(numbers) + 1)}"
                record["marked"], last[key] = False, record
            for record in last.values():
                record["marked"] = True
    return list(numbers)


def _records_section(records: list[tuple[str, str]]) -> Section:
    about = (
        "Each number and figure in this report comes from one of these records, which the "
        "laboratory keeps at the address shown and discloses with the case."
    )
    rows: list[list[Text]] = [
        [f"R{n}", label, Span(url, style="code")] for n, (label, url) in enumerate(records, 1)
    ]
    table = parts.Table("The records cited.", ["Mark", "Record", "Address"], rows)
    return Section("Stored records", [parts.Paragraph(about), table], appendix=True)


def _number_parts(sections: list[Json]) -> None:
    count: Counter[str] = Counter()
    for section in sections:
        kind = "appendix" if section["appendix"] else "section"
        count[kind] += 1
        mark = ascii_uppercase[count[kind] - 1] if section["appendix"] else str(count[kind])
        section["number"], count["paragraph"] = mark, 0
        for block in section["blocks"]:
            kind = block["kind"]
            if kind in ("table", "figure"):
                count[kind] += 1
                block["number"] = f"{kind.capitalize()} {count[kind]}"
            elif kind == "paragraph" and not block["style"]:
                count[kind] += 1
                block["number"] = f"{mark}.{count[kind]}"


def figures(section: Json) -> list[Json]:
    return [block for block in section["blocks"] if block["kind"] == "figure"]


def images_of(document: Json) -> set[str]:
    shown = {block["image"] for section in document["sections"] for block in figures(section)}
    return shown | ({document["logo"]} - {""})


def text_rows(block: Json) -> Iterator[list[list[Json]]]:
    """A block's texts in reading order, with those of one table row together."""
    for name in ("text", "caption"):
        if name in block:
            yield [block[name]]
    yield from ([entry] for entry in block.get("entries", ()))
    if "columns" in block:
        yield block["columns"]
    yield from block.get("rows", ())


def texts(block: Json) -> Iterator[list[Json]]:
    return (text for row in text_rows(block) for text in row)


def words(text: list[Json]) -> str:
    return "".join(span["text"] for span in text)


def lines(section: Json) -> list[str]:
    rows = (row for block in section["blocks"] for row in text_rows(block))
    return [" | ".join(words(text) for text in row) for row in rows]
