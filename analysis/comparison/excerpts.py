"""Choosing the audio that stands for a recording: how much of it, and in what condition."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from analysis.comparison.ladder import FULL_BAND_HZ, Band
from analysis.comparison.survey import Survey
from analysis.conditions.recipe import Recipe
from analysis.sources import Source
from analysis.spans import Span, intersect, total_s

PAUSE_S = 0.3
# Noise hides some speech from the detector, so a little more is simulated than will be kept.
MARGIN_SHARE, MARGIN_S = 0.1, 0.5
SHORTEST_SHARE = 0.6


@dataclass(frozen=True)
class Treatment:
    """What is done to audio before the systems hear it, in this order.

    It is put through `recipe`, filtered to `limit_hz` and cut to `net_s` of speech. It then has
    `own_band_hz`, and both sides of the comparison have `band_hz`.
    """

    net_s: float
    band_hz: Band
    own_band_hz: Band
    recipe: Recipe = field(default_factory=Recipe)
    limit_hz: Band = FULL_BAND_HZ
    seed: int = 0

    @property
    def simulates(self) -> bool:
        return self.recipe != Recipe()


@dataclass(frozen=True)
class Excerpt:
    """Parts of files to be joined, and the speech in them. With a `problem` it has no features."""

    name: str
    parts: tuple[Source, ...]
    speech: tuple[Span, ...]
    treatment: Treatment
    problem: str = ""


def opening(survey: Survey, treatment: Treatment) -> Excerpt:
    """A recording from its start, up to the treatment's duration."""
    if survey.problem:
        return Excerpt(survey.source.name, (survey.source,), (), treatment, survey.problem)
    return _excerpt([(survey, first_s(survey.speech, _wanted_s(treatment)))], treatment)


def joined(surveys: Sequence[Survey], treatment: Treatment) -> Excerpt:
    """The same share of each recording's speech, as one excerpt of the treatment's duration."""
    share = treatment.net_s / sum(survey.net_s for survey in surveys)
    return _excerpt([(s, first_s(s.speech, share * s.net_s)) for s in surveys], treatment)


def cuts(session: Sequence[Survey], treatment: Treatment, count: int) -> list[Excerpt]:
    """Up to `count` excerpts that share no audio, from one speaker's files of one session.

    Short files are joined. A remainder that is much too short is used only if it is all there is.
    """
    groups: list[list[tuple[Survey, list[Span]]]] = [[]]
    lacking_s = wanted_s = _wanted_s(treatment)
    for survey in session:
        if len(groups) > count:
            break
        if survey.net_s >= treatment.net_s:
            groups[-1], lacking_s = [], wanted_s
        left = list(survey.speech)
        while total_s(left) > PAUSE_S and len(groups) <= count:
            taken = first_s(left, lacking_s)
            groups[-1].append((survey, taken))
            left = intersect(left, [Span(taken[-1].end_s + 2 * PAUSE_S, survey.duration_s)])
            lacking_s -= total_s(taken)
            if lacking_s < PAUSE_S:
                groups.append([])
                lacking_s = wanted_s
    if not groups[-1] or (len(groups) > 1 and wanted_s - lacking_s < SHORTEST_SHARE * wanted_s):
        groups.pop()
    return [_excerpt(group, treatment, numbered=len(groups) > 1) for group in groups]


def first_s(spans: Sequence[Span], net_s: float) -> list[Span]:
    """The first `net_s` seconds of the spans."""
    taken = []
    for span in spans:
        if net_s < 1e-3:
            break
        taken.append(Span(span.start_s, min(span.end_s, span.start_s + net_s)))
        net_s -= span.duration_s
    return taken


def _wanted_s(treatment: Treatment) -> float:
    return treatment.net_s + treatment.simulates * (MARGIN_SHARE * treatment.net_s + MARGIN_S)


def _excerpt(
    pieces: Sequence[tuple[Survey, list[Span]]], treatment: Treatment, *, numbered: bool = False
) -> Excerpt:
    parts, speech, passed_s = [], [], 0.0
    for survey, spans in pieces:
        start_s = max(spans[0].start_s - PAUSE_S, 0)
        end_s = min(spans[-1].end_s + PAUSE_S, survey.duration_s)
        parts.append(survey.between(start_s, end_s))
        shift_s = passed_s - start_s
        speech += [Span(round(a + shift_s, 6), round(b + shift_s, 6)) for a, b in spans]
        passed_s += end_s - start_s
    name = parts[0].name + (f" from {parts[0].spans[0].start_s:.1f} s" if numbered else "")
    return Excerpt(name, tuple(parts), tuple(speech), treatment)
