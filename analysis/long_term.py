"""What the population tools measure in a recording as it stands, cached by content."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from analysis.audio.decode import blocks
from analysis.audio.quality import band_edges_hz
from analysis.audio.sound import resample
from analysis.audio.speech import detect_speech, keep
from analysis.cache import Arrays, FeatureCache
from analysis.errors import Refusal
from analysis.features import cepstra
from analysis.features.embedding import embed, load_model
from analysis.runtime import Runtime
from analysis.sources import Source
from analysis.spans import Span, total_s
from analysis.systems.embedding import Embedding

VERSION = 1
RATE_HZ = 16000
READ_S = 600
SPEECH_S = 240
EMBEDDED_S = 20
MIN_SPEECH_S = 2
WIDE_HZ, TELEPHONE_HZ = (100, 7000), (300, 3400)
NARROW_BELOW_HZ = 5000
BAND_PROBES = 20

Band = tuple[int, int]


@dataclass
class LongTerm:
    """One recording's measures. It is decoded at most once, and only if the cache lacks one."""

    source: Source
    cache: FeatureCache
    speaker_model: Path | None = None

    @cached_property
    def samples(self) -> np.ndarray:
        parts, count = [], 0
        for part in blocks(self.source, RATE_HZ):
            parts.append(part)
            count += len(part)
            if count >= READ_S * RATE_HZ:
                break
        return np.concatenate(parts)[: READ_S * RATE_HZ]

    @cached_property
    def outline(self) -> Arrays:
        def compute() -> Arrays:
            spans = detect_speech(self.samples, RATE_HZ)
            edges = band_edges_hz(self.samples, RATE_HZ, spans) if spans else None
            return {"spans": np.array(spans).reshape(-1, 2), "band_hz": np.array(edges or (0, 0))}

        outline = self.cache.get(self.source, ["long-term outline", VERSION], compute)
        if np.diff(outline["spans"]).sum() < MIN_SPEECH_S:
            raise Refusal(
                f"{self.source.name} has under {MIN_SPEECH_S} s of speech. Choose a longer sample."
            )
        return outline

    @property
    def spans(self) -> list[Span]:
        return [Span(*span) for span in self.outline["spans"].tolist()]

    @property
    def speech_s(self) -> float:
        return total_s(self.spans)

    @property
    def narrow(self) -> bool:
        return bool(self.outline["band_hz"][1] < NARROW_BELOW_HZ)

    @cached_property
    def net(self) -> np.ndarray:
        return keep(self.samples, RATE_HZ, self.spans)[: SPEECH_S * RATE_HZ]

    def measure(self, name: str, band_hz: Band) -> np.ndarray:
        """`mfcc` and `lpcc` are (frames, 16); `formants` is the means of F1 to F4 in Hz and
        `pitch` the median f0 in Hz, NaN where not found; `embedding` is a unit vector."""
        key = measure_key(name, band_hz, self.speaker_model)
        return self.cache.get(self.source, key, lambda: {name: self._compute(name, band_hz)})[name]

    def _compute(self, name: str, band_hz: Band) -> np.ndarray:
        from analysis.phonetics.formants import long_term_formants
        from analysis.phonetics.pitch import track_pitch

        if name == "embedding":
            assert self.speaker_model
            rate_hz = 8000 if band_hz == TELEPHONE_HZ else RATE_HZ
            speech = resample(self.net[: EMBEDDED_S * RATE_HZ], RATE_HZ, rate_hz)
            return embed(speech, rate_hz, self.speaker_model, self.cache)
        if name == "formants":
            top_hz = float(self.outline["band_hz"][1]) or None
            track = long_term_formants(self.net, RATE_HZ, bandwidth_hz=top_hz)
            return np.array(track.means_hz, float)
        if name == "pitch":
            voiced_hz = track_pitch(self.net, RATE_HZ).voiced_hz
            return np.array(np.median(voiced_hz) if len(voiced_hz) else np.nan)
        extract = cepstra.mfcc if name == "mfcc" else cepstra.lpcc
        frames = extract(cepstra.spectrogram(self.net, RATE_HZ), RATE_HZ, band_hz=band_hz)
        # A microphone or a line adds a constant to every frame; it is the voice that is wanted.
        return (frames - frames.mean(axis=0)).astype(np.float16)


def measure_key(name: str, band_hz: Band, speaker_model: Path | None) -> list[object]:
    """All that a measure depends on, apart from the audio."""
    key: list[object] = ["long-term", name, VERSION, band_hz]
    if name == "embedding" and speaker_model:
        key += [load_model(speaker_model).sha256, Embedding.version]
    return key


def long_term(source: Source, runtime: Runtime) -> LongTerm:
    return LongTerm(source, runtime.cache, runtime.speaker_model)


def shared_band(exhibits: Sequence[Source], corpus: Sequence[Source], runtime: Runtime) -> Band:
    """The telephone band if an exhibit, or any of a sample of the corpus, has no more."""
    if any(long_term(source, runtime).narrow for source in exhibits):
        return TELEPHONE_HZ
    for source in sorted(corpus, key=lambda source: source.sha256)[:BAND_PROBES]:
        try:
            if long_term(source, runtime).narrow:
                return TELEPHONE_HZ
        except Refusal:
            continue
    return WIDE_HZ


def prepare(
    sources: Sequence[Source], names: Sequence[str], band_hz: Band, runtime: Runtime
) -> list[str]:
    """Puts the named measures in the cache. For each source, "" or why it cannot be used."""
    work = partial(_prepare, names, band_hz)
    recordings = {source: long_term(source, runtime) for source in sources}
    found = runtime.map(work, list(recordings.values()), stage="Measuring the recordings")
    problems = dict(zip(recordings, found, strict=True))
    return [problems[source] for source in sources]


def _prepare(names: Sequence[str], band_hz: Band, waiting: LongTerm) -> str:
    # A copy, so that the decoded audio is freed with it.
    recording = LongTerm(waiting.source, waiting.cache, waiting.speaker_model)
    try:
        for name in names:
            recording.measure(name, band_hz)
    except Refusal as refusal:
        return str(refusal)
    return ""
