"""Formant trajectories of vowels and filled pauses, and the analyst's review of them."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from analysis.labels.tiers import Item, Tier
from analysis.spans import Span

POINTS = np.linspace(0.1, 0.9, 9)
MIDPOINT = 4
FORMANTS = (1, 2, 3)
REVIEW_TIER = "token review"
# Scaled so that the first coefficient is the mean and the others are half-swings, all in hertz.
COSINES = np.cos(np.pi * np.outer(np.arange(3), (np.arange(len(POINTS)) + 0.5) / len(POINTS)))
DCT = COSINES / (COSINES**2).sum(axis=1, keepdims=True)

Track = list[list[float | None]]
Kind = Literal["vowel", "filled_pause"]
State = Literal["measured", "remeasured", "corrected", "rejected"]


@dataclass(frozen=True)
class Token:
    """Times are the file's. `track_hz` is F1 to F3 at `POINTS`; None where one was not found."""

    kind: Kind
    category: str
    word: str
    start_s: float
    end_s: float
    ceiling_hz: float
    track_hz: Track
    state: State = "measured"

    @property
    def span(self) -> Span:
        return Span(self.start_s, self.end_s)

    @property
    def hz(self) -> np.ndarray:
        return np.array(self.track_hz, float)

    @property
    def midpoint_hz(self) -> list[float | None]:
        return [formant[MIDPOINT] for formant in self.track_hz]

    @property
    def dct_hz(self) -> np.ndarray:
        """`[formants, 3]`: mean, fall and curvature (Watson and Harrington, 1999)."""
        return self.hz @ DCT.T


def as_track(hz: np.ndarray) -> Track:
    """From `[points, formants]` to what a token stores."""
    rows = hz[:, : len(FORMANTS)].T.tolist()
    return [[round(value) if np.isfinite(value) else None for value in row] for row in rows]


def by_category(tokens: Iterable[Token], kind: Kind) -> dict[str, list[Token]]:
    """Without those that the analyst rejected."""
    groups = defaultdict(list)
    for token in tokens:
        if token.kind == kind and token.state != "rejected":
            groups[token.category].append(token)
    return dict(groups)


def review_item(span: Span, state: str, ceiling_hz: float, track_hz: Track) -> Item:
    """A decision as a label, so that it travels with the recording's other tiers."""
    return Item(*span, json.dumps({"state": state, "ceiling_hz": ceiling_hz, "track_hz": track_hz}))


def reviewed(tokens: Iterable[Token], tiers: Sequence[Tier]) -> list[Token]:
    """A decision holds for the token with the same times; a later one replaces an earlier."""
    items = [item for tier in tiers if tier.name == REVIEW_TIER for item in tier.items]
    decided = {_key(item.span): item.text for item in items if item.text.startswith('{"state"')}
    return [
        replace(token, **json.loads(text)) if (text := decided.get(_key(token.span))) else token
        for token in tokens
    ]


def _key(span: Span) -> tuple[int, int]:
    return round(span.start_s * 10_000), round(span.end_s * 10_000)
