"""What changed between two versions, section by section and word by word."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import zip_longest

from cases.reports import frozen

# A piece of a line, and whether it was "kept", "removed" or "added".
Piece = tuple[str, str]
MAX_WORDS_COMPARED = 3000  # Comparing words takes quadratic time at worst.


@dataclass(frozen=True)
class Change:
    title: str
    lines: list[list[Piece]]


def between(old: frozen.Json, new: frozen.Json) -> list[Change]:
    before, after = _parts(old), _parts(new)
    changes = []
    for title in after | before:
        first, second = before.get(title, []), after.get(title, [])
        opcodes = SequenceMatcher(None, first, second, autojunk=False).get_opcodes()
        lines = [
            _pieces(was, now)
            for tag, a, b, c, d in opcodes
            if tag != "equal"
            for was, now in zip_longest(first[a:b], second[c:d], fillvalue="")
        ]
        if lines:
            changes.append(Change(title, lines))
    return changes


def _parts(document: frozen.Json) -> dict[str, list[str]]:
    names = ("lab", "address", "title", "reference", "case_title", "author")
    logo = [f"Logo {document['logo'][:8]}"] if document["logo"] else []
    return {"Heading": [*(document[name] for name in names), *logo]} | {
        section["title"]: frozen.lines(section)
        + [f"Figure drawn as image {block['image'][:8]}" for block in frozen.figures(section)]
        for section in document["sections"]
    }


def _pieces(was: str, now: str) -> list[Piece]:
    first, second = re.findall(r"\S+\s*", was), re.findall(r"\S+\s*", now)
    if len(first) + len(second) > MAX_WORDS_COMPARED:
        return [("removed", was), ("added", now)]
    bare = [[word.strip() for word in words] for words in (first, second)]
    pieces = []
    for tag, a, b, c, d in SequenceMatcher(None, bare[0], bare[1], autojunk=False).get_opcodes():
        if tag == "equal":
            pieces.append(("kept", "".join(second[c:d])))
        else:
            pieces += [("removed", "".join(first[a:b])), ("added", "".join(second[c:d]))]
    return [piece for piece in pieces if piece[1]]
