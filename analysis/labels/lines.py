"""The formats with one label a line: NIST's RTTM and Audacity's label tracks."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath

from analysis.errors import Refusal
from analysis.labels.tiers import BadLine, Item, Tier, checked_item, seconds
from analysis.tables import quoted

RTTM_TYPES = (
    "SPEAKER", "SPKR-INFO", "SEGMENT", "NOSCORE", "NO_RT_METADATA", "LEXEME", "NON-LEX",
    "NON-SPEECH", "FILLER", "EDIT", "IP", "SU", "CB", "A/P",
)  # fmt: skip


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith((";", "#")):
            yield number, line


def parse_rttm(text: str, recording: str | None) -> list[Tier]:
    """A tier for each speaker. One RTTM file may cover many recordings: `recording` picks one."""
    turns: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for number, line in content_lines(text):
        fields = line.split()
        if fields[0] not in RTTM_TYPES or (fields[0] == "SPEAKER" and len(fields) < 8):
            raise BadLine(number, "this is not a whole RTTM line")
        if fields[0] == "SPEAKER":
            start_s = seconds(fields[3], number)
            end_s = round(start_s + seconds(fields[4], number), 9)
            turns[fields[1], fields[7]].append(checked_item(start_s, end_s, fields[7], number))
    files = list(dict.fromkeys(file for file, _ in turns))
    if recording and len(files) > 1:
        mine = [file for file in files if file in (recording, PurePath(recording).stem)]
        if not mine:
            raise Refusal(
                f"The RTTM file covers the recordings {quoted(', '.join(files))}, and none is "
                f"{quoted(recording)}. Keep only this recording's lines."
            )
        files = mine
    return [
        Tier(speaker if len(files) == 1 else f"{file}: {speaker}", tuple(sorted(items)))
        for (file, speaker), items in turns.items()
        if file in files
    ]


def parse_audacity(text: str) -> list[Tier]:
    items = []
    for number, line in content_lines(text):
        if line.startswith("\\"):
            continue  # the frequency range of a spectral selection
        fields = re.split(r"[ \t]+", line.strip(), maxsplit=2)
        if len(fields) < 2:
            raise BadLine(number, "a label needs a start, an end and a text, set apart by tabs")
        start_s, end_s = seconds(fields[0], number), seconds(fields[1], number)
        items.append(checked_item(start_s, end_s, "".join(fields[2:]), number))
    return [Tier("labels", tuple(sorted(items)))]
