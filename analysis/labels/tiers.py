"""Labelled times, whichever program wrote them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from analysis.errors import Refusal
from analysis.spans import Span
from analysis.tables import quoted


@dataclass(frozen=True, order=True)
class Item:
    """A point ends where it starts."""

    start_s: float
    end_s: float
    text: str

    @property
    def span(self) -> Span:
        return Span(self.start_s, self.end_s)


@dataclass(frozen=True)
class Tier:
    """Items are in time order and may overlap."""

    name: str
    items: tuple[Item, ...]


class BadLine(Exception):
    """A fault at a line of a label file; `read_labels` adds the file's name."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {problem}")


def seconds(text: str, line: int) -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise BadLine(line, f"a time is {quoted(text)}, which is not a number")
    return value + 0.0  # Praat writes -0


def checked_item(start_s: float, end_s: float, text: str, line: int) -> Item:
    if end_s < start_s:
        raise BadLine(line, f"a stretch ends at {end_s:g} s, before its start at {start_s:g} s")
    return Item(start_s, end_s, text)


def spans_labelled(tiers: Iterable[Tier], labels: Iterable[str]) -> list[Span]:
    """The stretches whose text is one of the labels or, failing that, whose tier has that name."""
    named = [(tier.name, item) for tier in tiers for item in tier.items if item.span.duration_s]
    spans: set[Span] = set()
    for label in labels:
        found = [item.span for _, item in named if item.text.strip() == label]
        found = found or [item.span for name, item in named if name == label]
        if not found:
            known = dict.fromkeys([name for name, _ in named] + [item.text for _, item in named])
            raise Refusal(
                f"No stretch is labelled {quoted(label)}. Try {quoted(', '.join(known))}."
            )
        spans.update(found)
    return sorted(spans)
