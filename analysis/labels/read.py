"""Reading an annotation file, whose content says which format it is in."""

import re
from pathlib import Path

from analysis import limits
from analysis.errors import Refusal
from analysis.labels.elan import parse_elan
from analysis.labels.lines import RTTM_TYPES, content_lines, parse_audacity, parse_rttm
from analysis.labels.textgrid import binary_as_text, parse_textgrid
from analysis.labels.tiers import BadLine, Tier
from analysis.text import decode_text


def read_labels(path: Path, name: str | None = None, *, recording: str | None = None) -> list[Tier]:
    """`recording` is the audio file's name, for an RTTM file that covers several."""
    name = name or path.name
    limits.checked_size(path, name, limits.MAX_LABEL_BYTES)
    raw = path.read_bytes()
    if raw.startswith(b"ooBinaryFile\x08TextGrid"):
        raw = binary_as_text(path, name)
    text = re.sub(r"\r+\n?", "\n", decode_text(raw, name)).rstrip("\x1a")
    number, first = next(content_lines(text), (1, ""))
    try:
        if "ooTextFile" in first or "chronological TextGrid" in first:
            return parse_textgrid(text)
        if first.lstrip().startswith("<"):
            return parse_elan(raw)
        if first.lstrip().startswith(RTTM_TYPES):
            return parse_rttm(text, recording)
        if re.match(r"\s*-?[\d.,]+\s", first):
            return parse_audacity(text)
        raise BadLine(number, "this is not a TextGrid, ELAN, RTTM or Audacity label file")
    except BadLine as fault:
        raise Refusal(f"{name}, {fault}. Correct the file or export it again.") from fault
