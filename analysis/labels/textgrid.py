"""Praat TextGrids, as the Praat manual's page "TextGrid file formats" defines them.

The text forms are read here because Praat's own reader passes in silence over whatever follows
a wrong count, and names no line for a stretch that runs backwards.
"""

import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from analysis.errors import Refusal
from analysis.labels.tiers import BadLine, Item, Tier, checked_item, seconds

# Only free-standing texts and numbers are data; "!" starts a comment, and other words are ignored.
TOKEN = re.compile(r'"((?:[^"]++|"")*+)"|![^\n]*|([-+]?\.?\d[^\s!]*)|[^\s"=]+|(")')


class _Tokens:
    def __init__(self, text: str) -> None:
        self.line = 1
        self._stream = self._scan(text)
        self.next = next(self._stream, None)

    @staticmethod
    def _scan(text: str) -> Iterator[tuple[int, bool, str]]:
        line, position = 1, 0
        for match in TOKEN.finditer(text):
            if match.lastindex:
                line, position = line + text.count("\n", position, match.start()), match.start()
                if match.lastindex == 3:
                    raise BadLine(line, "a quotation mark is never closed")
                yield line, match.lastindex == 1, match[match.lastindex]

    def _take(self, is_text: bool) -> str:
        if self.next is None:
            raise BadLine(self.line, "the file ends before the TextGrid does")
        self.line, found_text, value = self.next
        if found_text != is_text:
            raise BadLine(self.line, f"a {'quoted text' if is_text else 'number'} is missing")
        self.next = next(self._stream, None)
        return value

    def text(self) -> str:
        return self._take(True).replace('""', '"')

    def number(self) -> float:
        return seconds(self._take(False), self.line)

    def item(self, is_point: bool) -> list[Item]:
        """Nothing for the empty intervals that only fill a tier."""
        start_s = self.number()
        end_s = start_s if is_point else self.number()
        line = self.line
        item = checked_item(start_s, end_s, self.text(), line)
        return [item] if is_point or item.text.strip() else []

    def tier_header(self) -> tuple[str, bool]:
        kind = self.text()
        if kind not in ("IntervalTier", "TextTier"):
            raise BadLine(self.line, "a tier is neither an IntervalTier nor a TextTier")
        name, _, _ = self.text(), self.number(), self.number()
        return name, kind == "TextTier"


def parse_textgrid(text: str) -> list[Tier]:
    tokens = _Tokens(text)
    chronological = "chronological" in tokens.text()
    if not chronological and tokens.text() != "TextGrid":
        raise BadLine(tokens.line, "this Praat object is not a TextGrid")
    tokens.number(), tokens.number()
    headers, items = [], []
    for _ in range(0 if "<absent>" in text[:300] else int(tokens.number())):
        headers.append(tokens.tier_header())
        count = 0 if chronological else int(tokens.number())
        items.append([item for _ in range(count) for item in tokens.item(headers[-1][1])])
    while chronological and tokens.next:
        index = int(tokens.number()) - 1
        if not 0 <= index < len(headers):
            raise BadLine(tokens.line, f"there is no tier {index + 1}")
        items[index] += tokens.item(headers[index][1])
    if tokens.next:
        raise BadLine(tokens.next[0], "there is more here than the counts above announce")
    return [
        Tier(name, tuple(sorted(found))) for (name, _), found in zip(headers, items, strict=True)
    ]


def binary_as_text(path: Path, name: str) -> bytes:
    import parselmouth

    with tempfile.TemporaryDirectory() as folder:
        try:
            parselmouth.read(str(path)).save_as_short_text_file(f"{folder}/grid")
        except (parselmouth.PraatError, parselmouth.PraatFatal) as error:
            raise Refusal(f"{name} is a damaged TextGrid. Save it again from Praat.") from error
        return Path(folder, "grid").read_bytes()


def textgrid_text(tiers: Sequence[Tier], duration_s: float) -> str:
    """Praat's long form. A Praat tier cannot hold overlaps, so they go on to further tiers."""
    lanes = [lane for tier in tiers or [Tier("notes", ())] for lane in _lanes(tier)]
    end_s = float(max([duration_s, *(lane.items[-1].end_s for lane in lanes if lane.items)]))
    domain = ["xmin = 0", f"xmax = {end_s!r}"]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *domain]
    lines += ["tiers? <exists>", f"size = {len(lanes)}", "item []:"]
    for number, lane in enumerate(lanes, 1):
        points = bool(lane.items) and not lane.items[0].span.duration_s
        kind, unit = ("TextTier", "points") if points else ("IntervalTier", "intervals")
        items = lane.items if points else list(_filled(lane.items, end_s))
        body = [f'class = "{kind}"', f"name = {_quoted(lane.name)}", *domain]
        body.append(f"{unit}: size = {len(items)}")
        for index, item in enumerate(items, 1):
            start, end, text = float(item.start_s), float(item.end_s), _quoted(item.text)
            fields = [f"xmin = {start!r}", f"xmax = {end!r}", f"text = {text}"]
            fields = [f"number = {start!r}", f"mark = {text}"] if points else fields
            body += [f"{unit} [{index}]:", *(f"    {field}" for field in fields)]
        lines += [f"    item [{number}]:", *(f"        {line}" for line in body)]
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _lanes(tier: Tier) -> list[Tier]:
    def follows(last: Item, item: Item) -> bool:
        alike = bool(last.span.duration_s) == bool(item.span.duration_s)
        return alike and item.start_s >= last.end_s and item.start_s > last.start_s

    lanes: list[list[Item]] = [[]]
    for item in sorted(tier.items):
        lane = next((lane for lane in lanes if not lane or follows(lane[-1], item)), None)
        if lane is None:
            lanes.append([item])
        else:
            lane.append(item)
    names = [tier.name, *(f"{tier.name} ({number})" for number in range(2, len(lanes) + 1))]
    return [Tier(name, tuple(lane)) for name, lane in zip(names, lanes, strict=True)]


def _filled(items: Sequence[Item], end_s: float) -> Iterator[Item]:
    position_s = 0.0
    for item in items:
        if item.start_s > position_s:
            yield Item(position_s, item.start_s, "")
        yield item
        position_s = item.end_s
    if position_s < end_s:
        yield Item(position_s, end_s, "")
