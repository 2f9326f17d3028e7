"""A document as an editable DOCX, with Word's own styles, so that a lab can restyle it."""

import io
import re
from datetime import datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from cases import storage
from cases.reports import frozen
from cases.reports.frozen import Json

GUTTER = Mm(11)
TEXT_WIDTH_MM = 162
INK, MUTED, WARNING = (RGBColor.from_string(c) for c in ("000000", "4D5761", "8F1D1D"))
# Size in points, bold, colour. Times New Roman has the IPA, and every word processor has its like.
STYLES = {
    "Normal": (11, False, INK),
    "Title": (22, True, INK),
    "Heading 1": (13.5, True, INK),
    "Heading 2": (11, True, INK),
    "Caption": (9.5, False, INK),
    "Header": (9.5, True, WARNING),
    "Footer": (9, False, MUTED),
    "Laboratory": (14, True, INK),
    "Numbered": (11, False, INK),
    "Conclusion": (11, True, INK),
    "Caution": (11, False, INK),
    "Note": (9.5, False, MUTED),
    "Cell": (9.5, False, INK),
}
# Word sets a run from left to right unless it is told otherwise.
_RTL = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_TO_LEFT = re.compile(f"([{_RTL}]+(?:[ \u200c]+[{_RTL}]+)*)")


def render(document: Json, made_at: datetime) -> bytes:
    file = docx.Document()
    _set_styles(file)
    _set_page(file.sections[0], document)
    about = file.core_properties
    about.title, about.author = f"{document['title']}, {document['reference']}", document["author"]
    about.created = about.modified = made_at
    about.comments = about.last_modified_by = ""
    if document["logo"]:
        _picture(file, document["logo"], "The laboratory's logo", 50, 20)
    for name, style in (("lab", "Laboratory"), ("address", "Normal"), ("title", "Title")):
        if document[name]:
            file.add_paragraph(document[name], style)
    _facts(file, document["status"])
    for section in document["sections"]:
        mark = (
            f"Appendix {section['number']}. " if section["appendix"] else f"{section['number']}\t"
        )
        file.add_heading(mark + section["title"], 1)
        for block in section["blocks"]:
            _block(file, block, anchored=section["key"] == frozen.RECORDS)
    out = io.BytesIO()
    file.save(out)
    return out.getvalue()


def _element(tag: str, **attributes: object) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{k}"): str(v) for k, v in attributes.items()})


def _set_styles(file: Any) -> None:
    for name, (size_pt, bold, colour) in STYLES.items():
        if name not in file.styles:
            file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
        style = file.styles[name]
        # The template's theme fonts would win over a named one.
        style.element.get_or_add_rPr()._remove_rFonts()
        style.font.name, style.font.size, style.font.bold = "Times New Roman", Pt(size_pt), bold
        style.font.color.rgb = colour
    layout = {name: file.styles[name].paragraph_format for name in (*STYLES, "List Bullet")}
    layout["Normal"].space_after, layout["Normal"].line_spacing = Pt(7), 1.05
    layout["Cell"].space_before = layout["Cell"].space_after = Pt(2)
    layout["Heading 1"].space_after = layout["Heading 2"].space_after = Pt(6)
    layout["Heading 1"].tab_stops.add_tab_stop(GUTTER)
    layout["Header"].alignment = WD_ALIGN_PARAGRAPH.CENTER
    for name in ("Numbered", "Conclusion", "Caution", "Note", "Heading 2"):
        layout[name].left_indent = GUTTER
    layout["Numbered"].first_line_indent = -GUTTER
    layout["List Bullet"].left_indent = GUTTER + Mm(6)


def _set_page(page: Any, document: Json) -> None:
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm((210 - TEXT_WIDTH_MM) / 2)
    page.header.paragraphs[0].text = "\n".join(document["banners"])
    footer = page.footer.paragraphs[0]
    for words, field in ((f"{document['footer']} · Page ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(words)
        computed, shown = _element("fldSimple", instr=field), footer.add_run("1")
        footer._p.append(computed)
        computed.append(shown._r)


def _write(paragraph: Paragraph, text: list[Json], *, bold: bool = False) -> Paragraph:
    for span in text:
        for place, piece in enumerate(_RIGHT_TO_LEFT.split(span["text"])):
            run = paragraph.add_run(piece)
            run.bold = bold or span["style"] == "strong" or None
            run.font.rtl = bool(place % 2) or None
            if span["style"] == "code":
                run.font.name, run.font.size = "Courier New", Pt(8)
        if (record := span["record"]) and record["marked"]:
            _cite(paragraph, record, f"\u00a0[{record['number']}]")
    return paragraph


def _cite(paragraph: Paragraph, record: Json, words: str) -> None:
    run, link = paragraph.add_run(words), _element("hyperlink", anchor=f"_{record['number']}")
    paragraph._p.append(link)
    link.append(run._r)
    run.font.color.rgb, run.font.size = MUTED, Pt(9)


def _source(paragraph: Paragraph, record: Json | None) -> None:
    if record:
        _cite(paragraph, record, f" Source: {record['label']} [{record['number']}].")


def _caption(file: Any, block: Json) -> Paragraph:
    paragraph = file.add_paragraph(style="Caption")
    paragraph.add_run(f"{block['number']}. ").bold = True
    _source(_write(paragraph, block["caption"]), block["record"])
    return paragraph


def _block(file: Any, block: Json, *, anchored: bool) -> None:
    match block["kind"]:
        case "heading":
            _write(file.add_heading(level=2), block["text"])
        case "paragraph":
            number = f"{block['number']}\t" if block["number"] else ""
            style = block["style"].capitalize() or "Numbered"
            _write(file.add_paragraph(number, style), block["text"])
        case "bullets":
            for entry in block["entries"]:
                _write(file.add_paragraph(style="List Bullet"), entry)
        case "facts":
            _source(_facts(file, block["rows"]), block["record"])
        case "table":
            _caption(file, block).paragraph_format.keep_with_next = True
            _table(file, block, anchored=anchored)
        case "figure":
            _picture(file, block["image"], frozen.words(block["caption"]), 143, 200)
            _caption(file, block)


def _grid(
    file: Any, rows: list[list[Any]], shares: list[float]
) -> tuple[Any, list[list[Paragraph]]]:
    table = file.add_table(0, len(shares))
    table.autofit = False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Mm(TEXT_WIDTH_MM * share / sum(shares))
    cells = [[cell.paragraphs[0] for cell in table.add_row().cells] for _ in rows]
    style_id = file.styles["Cell"].style_id
    for paragraph in (paragraph for row in cells for paragraph in row):
        # By its id: looking a style up by name takes longer than all else in a long table.
        paragraph._p.style = style_id
    return table, cells


def _facts(file: Any, rows: list[list[Any]]) -> Paragraph:
    for row, cells in zip(rows, _grid(file, rows, [1, 3.4])[1], strict=True):
        _write(cells[0], row[0], bold=True)
        _write(cells[1], row[1])
    return file.add_paragraph(style="Caption")


def _table(file: Any, block: Json, *, anchored: bool) -> None:
    rows = [block["columns"], *block["rows"]]
    longest = [
        max(len(frozen.words(cell)) for cell in column) for column in zip(*rows, strict=True)
    ]
    table, cells = _grid(file, rows, [min(max(length, 9), 70) ** 0.7 for length in longest])
    table.style = "Table Grid"
    table.rows[0]._tr.get_or_add_trPr().append(_element("tblHeader"))
    for y, row in enumerate(rows):
        for x, text in enumerate(row):
            _write(cells[y][x], text, bold=y == 0 or y - 1 in block["marked"])
            if x in block["numeric"]:
                cells[y][x].alignment = WD_ALIGN_PARAGRAPH.RIGHT
        if anchored and y:
            cells[y][0]._p.append(_element("bookmarkStart", id=y, name=f"_{frozen.words(row[0])}"))
            cells[y][0]._p.append(_element("bookmarkEnd", id=y))
    file.add_paragraph(style="Cell")


def _picture(file: Any, sha256: str, about: str, width_mm: float, height_mm: float) -> None:
    """As large as fits in the width and the height."""
    shape = file.add_picture(io.BytesIO(storage.path(sha256).read_bytes()))
    scale = min(Mm(width_mm) / shape.width, Mm(height_mm) / shape.height)
    shape.width, shape.height = round(shape.width * scale), round(shape.height * scale)
    shape._inline.docPr.set("descr", about)
    file.paragraphs[-1].paragraph_format.keep_with_next = True
