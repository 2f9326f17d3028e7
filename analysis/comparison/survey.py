"""A first look at each recording: where its speech is, its band and its fingerprint."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from analysis.audio.decode import read
from analysis.audio.quality import band_edges_hz
from analysis.audio.speech import VERSION as DETECTOR_VERSION
from analysis.audio.speech import detect_speech
from analysis.cache import Arrays, FeatureCache
from analysis.comparison.fingerprint import fingerprint, same_audio
from analysis.errors import Refusal
from analysis.runtime import Runtime
from analysis.sources import Source
from analysis.spans import Span, intersect, merge, total_s
from analysis.systems.base import RATE_HZ

KEY = ["survey", 2, DETECTOR_VERSION]
LEAST_SPEECH_S = 1.0
SURVEYED_S = 1200
SAME_AUDIO = "The same audio is on both sides."
WHOLE = (Span(0, sys.float_info.max),)


@dataclass(frozen=True)
class Survey:
    """Times count along the source's stretches, joined. `problem` says why it cannot be scored."""

    source: Source
    duration_s: float = 0.0
    speech: tuple[Span, ...] = ()
    band_hz: tuple[float, float] = (0.0, 0.0)
    problem: str = ""
    damage: tuple[str, ...] = ()

    @property
    def net_s(self) -> float:
        return total_s(self.speech)

    def between(self, start_s: float, end_s: float) -> Source:
        """The part of the source that lies between two of this survey's times."""
        return _between(self.source, start_s, end_s)


def survey(sources: Sequence[Source], runtime: Runtime, *, stage: str) -> list[Survey]:
    """One survey a source. A file that cannot be read is a survey with a problem."""
    new = [s for s in dict.fromkeys(sources) if not runtime.cache.has(s, KEY)]
    work = partial(_survey, cache=runtime.cache)
    done = dict(zip(new, runtime.map(work, new, stage=stage), strict=True))
    return [done.get(source) or work(source) for source in sources]


def overlap(first: Source, second: Source) -> bool:
    """Whether two sources take any of the same samples of one file."""
    return (
        first.sha256 == second.sha256
        and (first.channel or 0) == (second.channel or 0)
        and bool(intersect(first.spans or WHOLE, second.spans or WHOLE))
    )


def share_audio(first: Source, second: Source, cache: FeatureCache) -> bool:
    """Whether two readable sources hold the same audio, in one file or in two."""
    return bool(shared_audio([first], [second], cache)[0, 0])


def shared_audio(
    firsts: Sequence[Source], seconds: Sequence[Source], cache: FeatureCache
) -> np.ndarray:
    """`share_audio` for every pair, of shape (firsts, seconds)."""

    def prints(sources: Sequence[Source]) -> list[np.ndarray]:
        return [cache.get(s, KEY, partial(_measure, s))["fingerprint"] for s in sources]

    in_one_file = [[overlap(first, second) for second in seconds] for first in firsts]
    return same_audio(prints(firsts), prints(seconds)) | np.array(in_one_file, bool)


def _survey(source: Source, cache: FeatureCache) -> Survey:
    try:
        found = cache.get(source, KEY, partial(_measure, source))
    except Refusal as refusal:
        return Survey(source, problem=str(refusal))
    speech = tuple(Span(*row) for row in found["speech"].tolist())
    low_hz, high_hz = found["band_hz"].tolist()
    problem = ""
    if total_s(speech) < LEAST_SPEECH_S or not high_hz:
        amount = f"only {total_s(speech):.1f} s of speech" if speech and high_hz else "no speech"
        problem = (
            f"{source.name} has {amount}, and a likelihood ratio needs at least "
            f"{LEAST_SPEECH_S:g} s. Check the file, the channel and the time ranges."
        )
    damage = tuple(found["damage"].tolist())
    return Survey(source, float(found["duration_s"]), speech, (low_hz, high_hz), problem, damage)


def _measure(source: Source) -> Arrays:
    """No rule ever uses more than minutes of speech, so hours of audio are never held."""
    sound = read(_between(source, 0, SURVEYED_S), RATE_HZ)
    samples = sound.samples
    speech = detect_speech(samples, RATE_HZ)
    return {
        "duration_s": np.array(len(samples) / RATE_HZ),
        "speech": np.array(speech, float).reshape(-1, 2),
        "band_hz": np.array(band_edges_hz(samples, RATE_HZ, speech) or (0, 0), float),
        "damage": np.array(sound.damage, str),
        "fingerprint": fingerprint(samples, RATE_HZ),
    }


def _between(source: Source, start_s: float, end_s: float) -> Source:
    spans, passed_s = [], 0.0
    for span in merge(source.spans) or WHOLE:
        first, last = max(start_s - passed_s, 0), min(end_s - passed_s, span.duration_s)
        if first < last:
            spans.append(Span(round(span.start_s + first, 6), round(span.start_s + last, 6)))
        passed_s += span.duration_s
    return replace(source, spans=tuple(spans))
