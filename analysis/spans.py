"""Stretches of time in a recording."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from analysis.errors import Refusal

_TIME = r"((?:[0-9]+:){0,2}[0-9]+(?:[.,][0-9]+)?)"
_RANGE = re.compile(rf"{_TIME}\s*(?:[-–—]|to)\s*{_TIME}")


class Span(NamedTuple):
    start_s: float
    end_s: float

    @property
    def duration_s(self) -> float:
        return self.end_s - self.start_s


def total_s(spans: Iterable[Span]) -> float:
    return sum(span.duration_s for span in spans)


def merge(spans: Iterable[Span], *, gap_s: float = 0.0) -> list[Span]:
    """Sorted, disjoint spans; those at most `gap_s` apart are joined."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start_s <= merged[-1].end_s + gap_s:
            merged[-1] = Span(merged[-1].start_s, max(merged[-1].end_s, span.end_s))
        elif span.duration_s > 0:
            merged.append(span)
    return merged


def subtract(spans: Iterable[Span], holes: Iterable[Span]) -> list[Span]:
    """What is left of `spans` outside `holes`."""
    cuts, first, left = merge(holes), 0, []
    for start_s, end_s in merge(spans):
        while first < len(cuts) and cuts[first].end_s <= start_s:
            first += 1
        index = first
        while index < len(cuts) and cuts[index].start_s < end_s:
            left.append(Span(start_s, cuts[index].start_s))
            start_s = cuts[index].end_s
            index += 1
        left.append(Span(start_s, end_s))
    return [span for span in left if span.duration_s > 0]


def intersect(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """The time that lies in both."""
    whole = merge(spans)
    return subtract(whole, subtract(whole, others))


def clock(seconds: float, *, decimals: int = 1) -> str:
    """As 1:05.2, or 1:01:05.2 from an hour up."""
    minutes, rest = divmod(round(seconds, decimals), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{rest:0{decimals + 3 if decimals else 2}.{decimals}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"


def parse_spans(text: str) -> list[Span]:
    """Ranges such as "5-20.5; 1:10-1:45", in seconds or as a clock shows them."""
    spans = []
    # A comma parts two ranges only before a space: without one it is a decimal comma.
    for part in re.split(r"[;\n]|,\s", text):
        if found := _RANGE.fullmatch(part.strip()):
            spans.append(Span(*map(_seconds, found.groups())))
        elif part.strip():
            raise Refusal(
                f"“{part.strip()[:40]}” is not a time range. Write ranges as 5-20.5; 1:10-1:45."
            )
    return spans


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * 60**place for place, part in enumerate(parts))
