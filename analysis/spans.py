"""Stretches of time in a recording."""

from collections.abc import Iterable
from typing import NamedTuple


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
