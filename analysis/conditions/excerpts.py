"""Short stretches of speech, taken from exhibits and from the population by the same rule."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from analysis.audio.decode import blocks
from analysis.audio.sound import keep, resample
from analysis.audio.speech import detect_speech
from analysis.cache import Arrays, FeatureCache
from analysis.errors import Refusal
from analysis.sources import Source
from analysis.spans import Span, merge

RATE_HZ = 16000
EXCERPT_S = 12
KEPT_PAUSE_S = 0.4
PROBES, MOST_EXCERPTS = 24, 6
VERSION = 1
Item = TypeVar("Item")


def widened(spans: Sequence[Span], before_s: float, after_s: float) -> list[Span]:
    return merge(Span(max(0.0, start_s - before_s), end_s + after_s) for start_s, end_s in spans)


def evenly(items: Sequence[Item], count: int) -> list[Item]:
    taken = min(count, len(items))
    return [items[index * len(items) // taken] for index in range(taken)]


def in_order(sources: Sequence[Source]) -> list[Source]:
    """An order that depends on the audio alone, so that an estimate does too."""
    return sorted(set(sources), key=lambda s: (s.sha256, s.channel or 0, s.spans))


def _pieces(source: Source, length: int) -> Iterator[np.ndarray]:
    held = np.zeros(0, np.float32)
    for block in blocks(source, RATE_HZ):
        held = np.concatenate([held, block])
        while len(held) >= length:
            yield held[:length]
            held = held[length:]
    if len(held):
        yield held


def _opening(source: Source, length: int) -> Arrays:
    """The first speech, with long pauses shortened: how much someone talks is no condition."""
    # Stretches are often marked tightly, yet noise and decay show just outside them.
    source = replace(source, spans=tuple(widened(source.spans, 0.1, 0.25)))
    kept: list[np.ndarray] = []
    first = None
    for piece in _pieces(source, (EXCERPT_S + 2) * RATE_HZ):
        first = piece if first is None or not first.any() else first
        speech = widened(detect_speech(piece, RATE_HZ), KEPT_PAUSE_S / 2, KEPT_PAUSE_S)
        kept.append(keep(piece, RATE_HZ, speech))
        if sum(map(len, kept)) >= length:
            break
    if first is None or not first.any():
        raise Refusal(f"{source.name} is silent, so it has no conditions. Choose another stretch.")
    samples = np.concatenate(kept)[:length]
    return {"samples": samples if len(samples) >= RATE_HZ else first}


def excerpts(source: Source, count: int, rate_hz: int, cache: FeatureCache) -> list[np.ndarray]:
    """Up to `count` excerpts of about EXCERPT_S, and at least one."""
    length = count * EXCERPT_S * RATE_HZ
    stored = cache.get(source, ["excerpts", VERSION, length], lambda: _opening(source, length))
    samples = resample(stored["samples"], RATE_HZ, rate_hz)
    return np.array_split(samples, max(1, round(len(samples) / rate_hz / EXCERPT_S)))


def identities(sources: Sequence[Source]) -> list[object]:
    return [[source.sha256, source.channel, source.spans] for source in in_order(sources)]


def probes(population: Sequence[Source], rate_hz: int, cache: FeatureCache) -> list[np.ndarray]:
    """One excerpt from each of a few recordings; more from each where there are very few."""
    chosen = evenly(in_order(population), PROBES)
    found = []
    for source in chosen:
        try:
            found += excerpts(source, min(4, PROBES // len(chosen)), rate_hz, cache)
        except Refusal:
            # The comparison reports an unusable member; it need not stop the estimate too.
            continue
    return found


def exhibit_excerpts(
    exhibits: Sequence[Source], rate_hz: int, cache: FeatureCache
) -> tuple[list[Source], list[np.ndarray]]:
    """The exhibits that can be read and their excerpts. One bad file does not stop a batch."""
    count = max(1, MOST_EXCERPTS // len(exhibits))
    usable, found, refusals = [], [], []
    for source in exhibits:
        try:
            found += excerpts(source, count, rate_hz, cache)
            usable.append(source)
        except Refusal as refusal:
            refusals.append(refusal)
    if not usable:
        raise refusals[0]
    return usable, found
