"""A document as PDF/A-2b. Its text reaches Typst as data, so none of it is read as mark-up."""

import json
import re
import shutil
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from cases import storage
from cases.reports import fonts, frozen

TEMPLATE = Path(__file__).with_name("report.typ")
# PDF/A forbids the empty box that plain PDF would print for a missing glyph.
_NO_GLYPH = re.compile(r'the text `"(.+?)"` could not be displayed', re.DOTALL)
_ESCAPED = re.compile(r"\\u\{([0-9a-f]+)\}")


def render(document: frozen.Json, made_at: datetime, unstored: Mapping[str, bytes] = {}) -> bytes:
    """`unstored` gives, by name, any of its images that are not in the store."""
    import typst

    with storage.scratch_folder() as folder:
        for name in frozen.images_of(document):
            png = unstored.get(name) or storage.path(name).read_bytes()
            (folder / f"{name}.png").write_bytes(png)
        for font in fonts.bundled():
            shutil.copy(font, folder)
        compiler = typst.Compiler(
            Path(shutil.copy(TEMPLATE, folder)),
            root=folder,
            font_paths=[folder],
            sys_inputs={"document": json.dumps(document)},
        )
        try:
            pdf = compiler.compile(pdf_standards="a-2b", timestamp=int(made_at.timestamp()))
        except typst.TypstError as error:
            if missing := _NO_GLYPH.search(error.message):
                characters = _ESCAPED.sub(lambda code: chr(int(code[1], 16)), missing[1])
                raise fonts.no_font_for(characters, _place_of(characters, document)) from error
            raise
    assert isinstance(pdf, bytes)
    return pdf


def _place_of(characters: str, document: frozen.Json) -> str:
    for section in document["sections"]:
        if any(characters in line for line in frozen.lines(section)):
            return f"the section “{section['title']}”"
    return "the report's heading"
