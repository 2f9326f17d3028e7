"""Rates and rhythm from phone times (Ramus et al., 1999; Grabe and Low, 2002; Dellwo, 2006)."""

from collections.abc import Sequence
from itertools import groupby, pairwise

import numpy as np

from analysis.phonetics.results import Values
from analysis.phonetics.segments import Segment, Segments
from analysis.phonetics.symbols import is_syllabic, is_vowel
from analysis.spans import Span, intersect, merge, total_s

MIN_PAUSE_S = 0.25
MIN_INTERVALS = 4
RHYTHM = ("percent_v", "delta_v_ms", "delta_c_ms", "varco_v", "varco_c", "npvi_v", "rpvi_c_ms")
RATES = ("aligned_articulation_rate_per_s", "aligned_speaking_rate_per_s")


def phrases(sounds: Sequence[Span], stretches: Sequence[Span]) -> tuple[list[Span], list[float]]:
    """The runs of sound between pauses, and the pauses' lengths, within each stretch."""
    joined = merge(sounds, gap_s=MIN_PAUSE_S - 1e-6)
    # A hair's gap keeps neighbouring stretches apart.
    parts = intersect(joined, [Span(start_s, end_s - 1e-6) for start_s, end_s in stretches])
    owners = np.searchsorted([span.start_s for span in stretches], [sum(p) / 2 for p in parts])
    pairs = zip(pairwise(parts), pairwise(owners), strict=True)
    return parts, [b.start_s - a.end_s for (a, b), (first, second) in pairs if first == second]


def is_fully_labelled(segments: Segments) -> bool:
    """False for a tier that marks only the vowels, or only some sounds, of the speech."""
    vowels = sum(is_vowel(phone.text) for phone in segments.phones)
    return MIN_INTERVALS <= vowels <= 0.7 * len(segments.phones)


def aligned_rates(segments: Segments, stretches: Sequence[Span]) -> Values:
    if not is_fully_labelled(segments):
        return dict.fromkeys(RATES)
    found, pauses_s = phrases([phone.span for phone in segments.phones], stretches)
    syllables = sum(is_syllabic(phone.text) for phone in segments.phones)
    # A long gap in the labels is more likely speech that nobody labelled than a pause.
    times_s = (total_s(found), total_s(found) + sum(s for s in pauses_s if s < 3))
    return {name: syllables / time_s for name, time_s in zip(RATES, times_s, strict=True)}


def rhythm(segments: Segments) -> Values:
    if not is_fully_labelled(segments):
        return dict.fromkeys(RHYTHM)
    vocalic: list[np.ndarray] = []
    consonantal: list[np.ndarray] = []
    for run in _unbroken(segments.phones):
        groups = groupby(run, key=lambda phone: is_vowel(phone.text))
        intervals = [(kind, 1000 * total_s(p.span for p in phones)) for kind, phones in groups]
        vocalic.append(np.array([ms for vowel, ms in intervals if vowel]))
        consonantal.append(np.array([ms for vowel, ms in intervals if not vowel]))
    v, c = np.concatenate(vocalic), np.concatenate(consonantal)
    steps = np.concatenate([np.abs(np.diff(run)) for run in consonantal])
    if min(len(v), len(c)) < MIN_INTERVALS:
        return dict.fromkeys(RHYTHM)
    values = (
        100 * v.sum() / (v.sum() + c.sum()),
        v.std(ddof=1),
        c.std(ddof=1),
        100 * v.std(ddof=1) / v.mean(),
        100 * c.std(ddof=1) / c.mean(),
        npvi(vocalic),
        steps.mean() if len(steps) else None,
    )
    return dict(zip(RHYTHM, values, strict=True))


def npvi(runs: Sequence[np.ndarray]) -> float | None:
    """The normalised pairwise variability index, over neighbours within each run."""
    steps = np.concatenate([np.abs(np.diff(run)) / (run[1:] + run[:-1]) for run in runs])
    return float(200 * steps.mean()) if len(steps) else None


def _unbroken(phones: Sequence[Segment]) -> list[list[Segment]]:
    runs = [[phones[0]]]
    for before, phone in pairwise(phones):
        if phone.start_s - before.end_s > 0.1:
            runs.append([])
        runs[-1].append(phone)
    return runs
