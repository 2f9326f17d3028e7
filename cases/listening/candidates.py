"""Likely tokens of a variable in a form's recording, for the rater to go through."""

import re
from bisect import bisect_left
from dataclasses import dataclass

from analysis.auditory.search import Hit, search
from analysis.auditory.variables import Variable
from analysis.spans import Span
from cases import samples
from cases.acoustics import measuring
from cases.listening import forms
from cases.markup.revisions import tiers_of
from cases.models.listening import Assessment

SHOWN = 300
# An aligner's tier of words is imported as a tier of notes.
_WORDS = re.compile(r"word|wrd|wort|palabra|\b(mots?|ort)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Found:
    hits: list[Hit]
    total: int
    transcribed: bool


def find(form: Assessment, variable: Variable, words: str) -> Found:
    """From the alignment if there is one, or else the transcript's words. Only within the
    speaker's marked stretches: the interviewer's words are not tokens."""
    recording = forms.recording_of(form)
    aligned = [] if words.strip() else measuring.candidates(recording, form.channel)
    if own := [Hit(c.start_s, c.end_s, c.word) for c in aligned if c.variable == variable.key]:
        return Found(own[:SHOWN], len(own), transcribed=True)
    worded = [tier for tier in tiers_of(recording, "note") if _WORDS.search(tier.name)]
    tiers = tiers_of(recording, "transcript") + worded
    items = (item for tier in tiers for item in tier.items)
    hits = _without_repeats(list(search(items, words.strip() or variable.search)))
    sample = samples.current_sample(recording)
    if sample and (stretches := sample.spans):
        hits = [hit for hit in hits if _within(hit, stretches)]
    return Found(hits[:SHOWN], len(hits), bool(tiers))


def _without_repeats(hits: list[Hit]) -> list[Hit]:
    """Where one tier has the utterance and another its words, the words' times are the better."""
    starts = sorted(hit.start_s for hit in hits if hit.exact)
    kept = (
        hit
        for hit in hits
        if hit.exact or bisect_left(starts, hit.start_s) == bisect_left(starts, hit.end_s)
    )
    return sorted(kept, key=lambda hit: hit.start_s)


def _within(hit: Hit, stretches: tuple[Span, ...]) -> bool:
    """Whether most of it is the speaker's. An utterance's pauses are often left unmarked."""
    first = bisect_left(stretches, hit.start_s, key=lambda span: span.end_s)
    last = bisect_left(stretches, hit.end_s, key=lambda span: span.start_s)
    own_s = sum(min(b, hit.end_s) - max(a, hit.start_s) for a, b in stretches[first:last])
    return own_s >= (hit.end_s - hit.start_s) / 2
