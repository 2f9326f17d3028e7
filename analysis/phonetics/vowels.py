"""Which vowels and filled pauses to measure, and their measurement."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from analysis.phonetics.formants import KEPT, Analyser, consensus, track_cost
from analysis.phonetics.pitch import STEP_S, PitchTrack
from analysis.phonetics.segments import FILLERS, Segment, Segments, Timeline
from analysis.phonetics.symbols import is_vowel
from analysis.phonetics.tokens import POINTS, Kind, Token, as_track
from analysis.spans import Span

MIN_DURATION_S = 0.05
MIN_VOICED_SHARE = 0.4
SPEAKERS_CEILINGS = 5
# The aligner's dictionary marks no stress, so it writes weak vowels as these three.
REDUCIBLE = {"ʌ", "ɪ", "ɝ"}
WEAK_WORDS = {
    "a", "an", "and", "are", "as", "at", "be", "been", "but", "by", "can", "could", "do", "does",
    "for", "from", "had", "has", "have", "he", "her", "him", "his", "in", "is", "it", "its", "me",
    "of", "or", "shall", "she", "should", "some", "than", "that", "the", "them", "there", "to",
    "us", "was", "we", "were", "will", "with", "would", "you", "your",
}  # fmt: skip


def full_vowels(segments: Segments) -> list[Segment]:
    """Vowels long enough to reach a target, less those that English would reduce."""
    fillers = {word.word_index for word in segments.fillers}
    longest_s: dict[int, float] = defaultdict(float)
    for phone in segments.phones:
        if is_vowel(phone.text):
            longest_s[phone.word_index] = max(longest_s[phone.word_index], phone.span.duration_s)
    vowels = []
    for phone, following in zip(segments.phones, [*segments.phones[1:], None], strict=False):
        duration_s = phone.span.duration_s
        if not is_vowel(phone.text) or duration_s < MIN_DURATION_S - 1e-6:
            continue
        minor = phone.text in REDUCIBLE and duration_s < longest_s[phone.word_index]
        weak = segments.aligned and (minor or phone.word in WEAK_WORDS)
        if weak or phone.word_index in fillers:
            continue
        before_r = following and (following.text, following.word_index) == ("ɹ", phone.word_index)
        vowels.append(phone._replace(text="ɑɹ") if phone.text == "ɑ" and before_r else phone)
    return vowels


def filler_vowels(segments: Segments) -> list[Segment]:
    """The vowel of each "uh" and "um"; with no phones, the first 60% of an "um" stands for it."""
    first = {p.word_index: p.span for p in reversed(segments.phones) if is_vowel(p.text)}
    found = []
    for word in segments.fillers:
        category = FILLERS[word.text]
        share = 0.6 if category == "um" else 1.0
        guess = Span(word.start_s, word.start_s + share * word.span.duration_s)
        found.append(Segment(*first.get(word.word_index, guess), category, word.text))
    return [vowel for vowel in found if vowel.span.duration_s >= MIN_DURATION_S - 1e-6]


def measure_tokens(
    analyser: Analyser, pitch: PitchTrack, segments: Segments, timeline: Timeline
) -> list[Token]:
    """`segments` are in the analyser's time; the tokens are in the file's."""
    wanted: list[tuple[Kind, Segment]] = [("vowel", part) for part in full_vowels(segments)]
    wanted += [("filled_pause", part) for part in filler_vowels(segments)]
    voiced = pitch.voiced
    wanted = sorted(
        (entry for entry in wanted if _voiced_share(voiced, entry[1].span) >= MIN_VOICED_SHARE),
        key=lambda entry: entry[1],
    )
    if not wanted:
        return []
    tracks_hz, ceilings_hz = trajectories(analyser, [part.span for _, part in wanted])
    return [
        Token(kind, part.text, part.word, *timeline.in_file(part.span), ceiling_hz, as_track(hz))
        for (kind, part), hz, ceiling_hz in zip(wanted, tracks_hz, ceilings_hz, strict=True)
    ]


def trajectories(
    analyser: Analyser, spans: Sequence[Span], ceiling_hz: float | None = None
) -> tuple[np.ndarray, list[float]]:
    """`[tokens, points, 4]`, and each token's ceiling: the best for it of the speaker's best."""
    times_s = np.concatenate([span.start_s + POINTS * span.duration_s for span in spans])
    ceilings_hz = [ceiling_hz] if ceiling_hz else analyser.rank_ceilings(times_s)
    ceilings_hz = ceilings_hz[:SPEAKERS_CEILINGS]
    shape = (len(ceilings_hz), 2, len(spans), len(POINTS), 4)
    tracks = analyser.analyse(times_s, ceilings_hz).reshape(shape).swapaxes(1, 2)
    costs = track_cost(tracks, np.zeros(len(POINTS)))
    best = np.argsort(costs, axis=0, kind="stable")[:KEPT]
    hz = consensus(tracks[best, np.arange(len(spans)), 0], axis=0)
    return hz, np.median(np.array(ceilings_hz)[best], axis=0).tolist()


def _voiced_share(voiced: np.ndarray, span: Span) -> float:
    frames = voiced[round(span.start_s / STEP_S) : round(span.end_s / STEP_S)]
    return float(frames.mean()) if len(frames) else 0.0
