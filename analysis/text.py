"""Text files as people save them."""

import codecs

from analysis.errors import Refusal


def decode_text(raw: bytes, name: str) -> str:
    """Unicode by its byte-order mark, else UTF-8, else Windows' western code page."""
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    for encoding in ("utf-16",) if wide else ("utf-8-sig", "cp1252"):
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text
    raise Refusal(f"{name} is not text in a known encoding. Save it as UTF-8.")
