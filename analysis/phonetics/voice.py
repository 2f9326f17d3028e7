"""Every acoustic measure of one voice. Exhibits and the population go through this same code."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import parselmouth

from analysis.audio.quality import Meter
from analysis.audio.sound import keep, resample
from analysis.features import cepstra
from analysis.labels.tiers import Tier
from analysis.phonetics import formants, moments, phonation, rhythm, tempo
from analysis.phonetics.caveats import withheld_by_channel, withhold
from analysis.phonetics.frames import runs
from analysis.phonetics.pitch import STEP_S, PitchTrack, track_pitch
from analysis.phonetics.quantities import GROUPS
from analysis.phonetics.results import Channel, Measure, Values, Voice, number
from analysis.phonetics.segments import FILLERS, Segment, Segments, Timeline, segments_from_tiers
from analysis.phonetics.summaries import f0_summary, formant_summary, token_values
from analysis.phonetics.symbols import FRICATIVES, NASALS
from analysis.phonetics.tokens import Token, reviewed
from analysis.phonetics.vowels import measure_tokens
from analysis.spans import Span, merge, subtract, total_s

VERSION = 1
RATE_HZ = formants.RATE_HZ
SHORT_STRETCH_S = 3
FORMANT_METHOD = "linear prediction, 25 ms Hamming window, pre-emphasis from 50 Hz"
NO_PHONES = "It needs phone times: add an English transcript, or a TextGrid with a phone tier."
NO_WORDS = "It needs word times: add an English transcript, or a TextGrid with a word tier."


def measure_voice(
    samples: np.ndarray,
    rate_hz: int,
    speech: Sequence[Span],
    *,
    spans: Sequence[Span] = (),
    tiers: Sequence[Tier] = (),
    codec: str = "",
) -> Voice:
    """`samples` are a file's `spans`, joined, with `speech` in them; `tiers` are in file time."""
    meter = Meter(rate_hz)
    for first in range(0, len(samples), 10 * rate_hz):
        meter.add(samples[first : first + 10 * rate_hz])
    clipped = _clipped(samples, rate_hz) if meter.clipped_fraction() else []
    timeline = Timeline(spans, len(samples) / rate_hz)
    wide = resample(samples, rate_hz, RATE_HZ)
    pitch = track_pitch(wide, RATE_HZ)
    # A held vowel has no quiet moments from which to tell the noise.
    held = STEP_S * len(pitch.within(speech).voiced_hz) > 0.95 * total_s(speech)
    band_hz = meter.band_edges_hz() or (0.0, 0.0)
    channel = Channel(*band_hz, None if held else meter.snr_db(speech), codec)
    work = _Measurer(wide, pitch, channel, list(speech), clipped, timeline, tiers)
    reasons = withheld_by_channel(channel) if channel.bandwidth_hz else {}
    measures = {}
    for name in GROUPS:
        measure = getattr(work, name)()
        measure = replace(measure, values={k: number(v) for k, v in measure.values.items()})
        measures[name] = withhold(measure, reasons[name]) if name in reasons else measure
    lengths_s = round(timeline.duration_s, 3), round(total_s(speech), 2)
    return Voice(*lengths_s, channel, parselmouth.PRAAT_VERSION, measures, work.tokens)


@dataclass
class _Measurer:
    """One method a measure, named as in `GROUPS`."""

    samples: np.ndarray
    whole_pitch: PitchTrack
    channel: Channel
    speech: list[Span]
    clipped: list[Span]
    timeline: Timeline
    tiers: Sequence[Tier]

    @cached_property
    def usable(self) -> list[Span]:
        return subtract(self.speech, self.clipped)

    @cached_property
    def pitch(self) -> PitchTrack:
        return self.whole_pitch.within(self.usable)

    @cached_property
    def segments(self) -> Segments:
        return self.timeline.retime(segments_from_tiers(self.tiers, self.timeline.spans))

    @cached_property
    def timing(self) -> tempo.Timing:
        stretches = self.timeline.stretches
        return tempo.timing(self.samples, RATE_HZ, self.whole_pitch, self.speech, stretches)

    @cached_property
    def tokens(self) -> list[Token]:
        analyser = formants.Analyser.of(self.samples, RATE_HZ, self.channel.bandwidth_hz)
        # A label outranks the speech detector, which can miss a vowel said by itself.
        pitch = self.whole_pitch.within(subtract(self.timeline.stretches, self.clipped))
        found = measure_tokens(analyser, pitch, self.segments, self.timeline)
        return reviewed(found, self.tiers)

    @property
    def phone_source(self) -> str:
        return "forced alignment (PocketSphinx, en-us)" if self.segments.aligned else "the labels"

    def f0(self) -> Measure:
        values, curves = f0_summary(self.pitch.voiced_hz)
        settings = {
            "Method": "autocorrelation of the magnitude spectrum, with a path finder",
            "Frames": f"{1000 * self.pitch.window_s:.0f} ms Hann window every 10 ms",
            "Range found": f"{self.pitch.floor_hz:.0f} to {self.pitch.ceiling_hz:.0f} Hz",
        }
        return Measure(values, settings, curves)

    def long_term_formants(self) -> Measure:
        track = formants.long_term_formants(
            self.samples, RATE_HZ, bandwidth_hz=self.channel.bandwidth_hz, pitch=self.pitch
        )
        values, curves = formant_summary(track.hz)
        settings = {
            "Method": FORMANT_METHOD,
            "Frames": f"{len(track.hz):,} vocalic frames, 5 ms apart",
            "Ceiling found": f"{track.ceiling_hz:,.0f} Hz" if track.ceiling_hz else "none",
        }
        return Measure(values, settings, curves)

    def vowels(self) -> Measure:
        if not self.segments.phones:
            return Measure({}, withheld=NO_PHONES)
        settings = {
            "Method": f"{FORMANT_METHOD}, the ceiling chosen for each token",
            "Tokens": f"voiced vowels of 50 ms or more, from {self.phone_source}",
            "Points": "10% to 90% of each token; medians over the tokens",
        }
        return Measure(token_values(self.tokens, "vowel"), settings)

    def tempo(self) -> Measure:
        values = self.timing.tempo | rhythm.aligned_rates(self.segments, self.timeline.stretches)
        if self.cut_at_pauses:
            values |= dict.fromkeys(("speaking_rate_per_s", "aligned_speaking_rate_per_s"))
        nuclei = f"voiced peaks of the 300 to 3,400 Hz envelope, {tempo.MIN_DIP_DB} dB prominent"
        return Measure(values, {"Syllable nuclei": nuclei, "Least pause": "0.25 s"})

    def rhythm(self) -> Measure:
        values = rhythm.rhythm(self.segments)
        if not self.segments.phones:
            return Measure(values, withheld=NO_PHONES)
        return Measure(values, {"Intervals": f"from {self.phone_source}; pauses left out"})

    @property
    def cut_at_pauses(self) -> bool:
        lengths_s = [stretch.duration_s for stretch in self.timeline.stretches]
        return (
            len(lengths_s) > 1 and float(np.average(lengths_s, weights=lengths_s)) < SHORT_STRETCH_S
        )

    def pauses(self) -> Measure:
        measure = Measure(self.timing.pauses, {"Pauses": "0.25 s or more, within one stretch"})
        reason = "The marked stretches are too short to hold the pauses. Mark whole turns instead."
        return withhold(measure, reason) if self.cut_at_pauses else measure

    def filled_pauses(self) -> Measure:
        if not self.segments.words:
            return Measure({"rate_per_min": None}, withheld=NO_WORDS)
        fillers = self.segments.fillers
        transcribed_s = total_s(merge((word.span for word in self.segments.words), gap_s=2))
        values: Values = {"rate_per_min": 60 * len(fillers) / transcribed_s}
        if fillers:
            values["mean_s"] = total_s(word.span for word in fillers) / len(fillers)
            values["um_percent"] = (
                100 * sum(FILLERS[w.text] == "um" for w in fillers) / len(fillers)
            )
        settings = {"Tokens": "as transcribed; formants of the vowel", "Method": FORMANT_METHOD}
        return Measure(values | token_values(self.tokens, "filled_pause"), settings)

    def fricatives(self) -> Measure:
        return self._moments(FRICATIVES, (500, 8000))

    def nasals(self) -> Measure:
        return self._moments(NASALS, (100, 4000))

    def _moments(self, sounds: Sequence[str], band_hz: tuple[float, float]) -> Measure:
        if not self.segments.phones:
            return Measure({}, withheld=NO_PHONES)
        groups: dict[str, list[Segment]] = defaultdict(list)
        for phone in self.segments.phones:
            if phone.text in sounds and phone.span.duration_s >= moments.MIN_DURATION_S - 1e-6:
                groups[phone.text].append(phone)
        values: Values = {}
        for sound in (each for each in sounds if each in groups):
            medians = np.median(
                moments.spectral_moments(self.samples, RATE_HZ, groups[sound], band_hz), 0
            )
            values[f"{sound}:tokens"] = len(groups[sound])
            values |= {f"{sound}:{n}": v for n, v in zip(moments.NAMES, medians, strict=True)}
        settings = {
            "Spectrum": f"power from {band_hz[0]:,} to {band_hz[1]:,} Hz, three 25 ms windows",
            "Tokens": f"40 ms or more, from {self.phone_source}; medians over the tokens",
        }
        return Measure(values, settings)

    def phonation(self) -> Measure:
        settings = {
            "Material": f"up to about {phonation.SAMPLE_S} s of voiced stretches, evenly chosen",
            "Jitter and shimmer": "Praat, local; periods 0.1 to 20 ms, factors 1.3 and 1.6",
            "Harmonicity": "Praat, cross-correlation, every 10 ms",
            "CPPS": "Praat; smoothing 20 ms by 0.5 ms, robust straight trend",
        }
        return Measure(phonation.phonation(self.samples, RATE_HZ, self.pitch), settings)

    def cepstra(self) -> Measure:
        narrow = resample(keep(self.samples, RATE_HZ, self.usable), RATE_HZ, 8000)
        blocks = [b for b in np.array_split(narrow, 1 + len(narrow) // 80_000) if len(b) >= 800]
        spectra = (cepstra.spectrogram(block, 8000) for block in blocks)
        rows = [np.c_[cepstra.mfcc(p, 8000), cepstra.lpcc(p, 8000)].mean(axis=0) for p in spectra]
        names = [f"{kind}_{n}" for kind in ("mfcc", "lpcc") for n in range(1, 17)]
        means = np.mean(rows, axis=0) if rows and narrow.any() else [None] * len(names)
        settings = {"Frames": "pre-emphasis 0.97, 20 ms Hamming every 10 ms, 300 to 3,400 Hz"}
        return Measure(dict(zip(names, means, strict=True)), settings)


def _clipped(samples: np.ndarray, rate_hz: int) -> list[Span]:
    """With half a window either side."""
    flat = runs(np.abs(samples) >= 0.998 * np.abs(samples).max())
    held_s = flat[flat[:, 1] - flat[:, 0] >= 3] / rate_hz
    return merge(Span(start_s - 0.0125, end_s + 0.0125) for start_s, end_s in held_s.tolist())
