"""A likelihood ratio in words and in print. Neither may ever say more than the number does."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context
from itertools import pairwise
from typing import Any

from analysis.errors import Refusal

INCONCLUSIVE = "inconclusive"
SIGNIFICANT_DIGITS = 12  # Beyond these, a log and its antilog no longer agree.


@dataclass(frozen=True)
class Band:
    """LRs over the previous band's limit and up to this one's; the last has no limit."""

    up_to: float | None
    words: str


@dataclass(frozen=True)
class Scale:
    """Bands above 1, mirrored below it. With no bands, only numbers are printed."""

    name: str
    bands: tuple[Band, ...] = ()

    def __post_init__(self) -> None:
        if any(band.up_to is None for band in self.bands[:-1]):
            raise Refusal("Only the last band may be without a limit. Give the others one.")
        if self.bands and self.bands[-1].up_to is not None:
            raise Refusal("The last band takes every higher LR. Give its words without a limit.")
        if not all(low < high < math.inf for low, high in pairwise(self.edges)):
            raise Refusal("The limits must be above 1 and rise from band to band. Reorder them.")
        if not all(band.words.strip() for band in self.bands):
            raise Refusal("A band has a limit but no words. Add them after the number.")

    @property
    def edges(self) -> list[float]:
        return [1.0, *(band.up_to for band in self.bands if band.up_to is not None)]

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Scale":
        return cls(stored["name"], tuple(Band(**band) for band in stored["bands"]))

    def as_text(self) -> str:
        return "\n".join(
            band.words if band.up_to is None else f"{band.up_to:.15g} {band.words}"
            for band in self.bands
        )


AFSP = Scale(
    "Association of Forensic Science Providers (2009)",
    (
        Band(10, "weak"),
        Band(100, "moderate"),
        Band(1_000, "moderately strong"),
        Band(10_000, "strong"),
        Band(1_000_000, "very strong"),
        Band(None, "extremely strong"),
    ),
)
NUMBERS_ONLY = Scale("Numbers only")


def parse_scale(name: str, text: str) -> Scale:
    """One band a line, as "100 moderate"; the last line has words alone. Empty: numbers only."""
    lines = [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
    bands = []
    for number, line in lines:
        limit, *words = line.split()
        if not limit[0].isdigit() and number == lines[-1][0]:
            bands.append(Band(None, " ".join(line.split())))
            continue
        try:
            bands.append(Band(float(limit), " ".join(words)))
        except ValueError:
            raise Refusal(
                f"Line {number} of the scale does not begin with a plain number. "
                "Write the limit without separators, then the words, as in: 1000 strong"
            ) from None
    return Scale(name, tuple(bands))


@dataclass(frozen=True)
class Sides:
    """How to speak of two propositions: what is supported, and the clause after "if"."""

    supported: tuple[str, str]
    clauses: tuple[str, str]


SAME_OR_DIFFERENT = Sides(
    ("the same-speaker proposition", "the different-speaker proposition"),
    (
        "the questioned and the known speaker are the same person",
        "the questioned speaker is someone else from the relevant population",
    ),
)


def rather_than(first: str, second: str) -> Sides:
    return Sides(
        (f"{first} rather than {second}", f"{second} rather than {first}"),
        (f"{first} was speaking", f"{second} was speaking"),
    )


def _magnitude(log10_lr: float) -> float:
    """The LR or its inverse, whichever is at least 1."""
    return float(f"{10 ** min(abs(log10_lr), 300):.{SIGNIFICANT_DIGITS}g}")


def _place(magnitude: float, scale: Scale) -> tuple[int, bool]:
    """How many of the scale's edges lie below, and whether it sits exactly on one."""
    return sum(edge < magnitude for edge in scale.edges), magnitude in scale.edges


def strength(log10_lr: float, scale: Scale = AFSP) -> str:
    """The band's own words, whichever way the LR points; empty on a scale of numbers only."""
    if not scale.bands:
        return ""
    above, _ = _place(_magnitude(log10_lr), scale)
    return scale.bands[above - 1].words if above else INCONCLUSIVE


def verbal(log10_lr: float, scale: Scale = AFSP, sides: Sides = SAME_OR_DIFFERENT) -> str:
    if not scale.bands:
        return f"a likelihood ratio of {format_lr(log10_lr, scale)}"
    words = strength(log10_lr, scale)
    if words == INCONCLUSIVE:
        return words
    return f"{words} support for {sides.supported[int(log10_lr < 0)]}"


def statement(log10_lr: float, scale: Scale = AFSP, sides: Sides = SAME_OR_DIFFERENT) -> str:
    """The LR as a sentence about the evidence, never about who spoke."""
    favoured, other = sides.clauses[:: -1 if log10_lr < 0 else 1]
    if _magnitude(log10_lr) == 1:
        return f"The evidence is as probable if {favoured} as if {other}."
    times = format_lr(abs(log10_lr), scale)
    return f"The evidence is about {times} times more probable if {favoured} than if {other}."


def format_lr(log10_lr: float, scale: Scale = AFSP) -> str:
    """Two digits, cut towards 1, or as many more as keep the figure inside its band."""
    magnitude = _magnitude(log10_lr)
    for digits in range(2, SIGNIFICANT_DIGITS + 1):
        shown = Context(prec=digits, rounding=ROUND_DOWN).create_decimal(repr(magnitude))
        if _place(float(shown), scale) == _place(magnitude, scale):
            break
    text = f"{shown.normalize():,f}" if magnitude < 1e15 else f"{shown:e}"
    return f"1/{text}" if log10_lr < 0 and magnitude > 1 else text


def format_log10(log10_lr: float, scale: Scale = AFSP) -> str:
    """Two decimals, or as many more as keep the figure inside its band."""
    place = _place(_magnitude(log10_lr), scale)
    for decimals in range(2, SIGNIFICANT_DIGITS + 1):
        text = f"{abs(log10_lr):.{decimals}f}"
        if _place(_magnitude(float(text)), scale) == place:
            break
    return f"−{text}" if log10_lr < 0 and float(text) else text
