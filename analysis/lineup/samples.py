"""Line-up samples that differ in the voice alone: one length, one level, one channel."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.audio.quality import band_edges_hz
from analysis.audio.sound import Sound, keep
from analysis.audio.speech import detect_speech
from analysis.comparison.excerpts import first_s
from analysis.conditions.estimation import propose
from analysis.conditions.simulation import simulate
from analysis.errors import Caveat, Refusal
from analysis.features.spectra import frames, power_spectra
from analysis.long_term import RATE_HZ, long_term
from analysis.phonetics.pitch import track_pitch
from analysis.runtime import Runtime
from analysis.sources import Source
from analysis.spans import Span, intersect, merge, total_s

PAUSE_S = 0.4
FADE_S = 0.05
LEVEL_DBFS = -26
FRAME_S = 0.032
HZ = np.fft.rfftfreq(round(FRAME_S * RATE_HZ), 1 / RATE_HZ)
QUIET_SHARE = 0.05
# How far the suspect may lie beyond every foil before a listener could go by it.
NOTICEABLE = {"f0_st": 1.5, "noise_dbfs": 4.0, "colour_db": 2.0}
STANDS_OUT = {
    "f0_st": "The suspect's pitch lies outside that of all the foils. Choose other foils.",
    "noise_dbfs": "The suspect's sample differs from all the foils in its background noise.",
    "colour_db": "The suspect's sample differs from all the foils in its tone colour.",
}


@dataclass(frozen=True)
class Measured:
    """One finished sample. `colour_db` is how far its long-term spectrum is from the others'.

    `stretches` are the times taken from the source, counted within its own stretches.
    """

    stretches: list[Span]
    duration_s: float
    level_dbfs: float
    noise_dbfs: float
    colour_db: float
    f0_hz: float | None


@dataclass(frozen=True)
class Cutting:
    """`steps` says what was done to the foils to bring them into the suspect's condition."""

    samples: list[Measured]
    band_hz: tuple[float, float]
    steps: list[str]
    caveats: list[Caveat]


def usable_stretches(speech: Sequence[Span], from_s: float = 0.0) -> list[Span]:
    """The speech that starts at or after `from_s`, with every long pause shortened."""
    padded = merge(
        Span(max(0.0, a - PAUSE_S / 2), b + PAUSE_S / 2) for a, b in speech if a >= from_s
    )
    return intersect(padded, [Span(0, speech[-1].end_s)])


def cut_samples(
    sources: Sequence[Source], from_s: Sequence[float], seconds: int, runtime: Runtime
) -> tuple[list[Sound], Cutting]:
    """The first source is the suspect's. Each sample starts no earlier than its `from_s`."""
    runtime.progress("Estimating the suspect's recording conditions", 0.0)
    recipe = propose(sources[:1], sources[1:], runtime)
    excerpts, taken = [], []
    for number, (source, start_s) in enumerate(zip(sources, from_s, strict=True)):
        runtime.progress("Cutting the samples", number / len(sources))
        recording = long_term(source, runtime)
        taken.append(_first(usable_stretches(recording.spans, start_s), seconds, source.name))
        sound = Sound(recording.samples[: round(taken[-1][-1].end_s * RATE_HZ)], RATE_HZ)
        if number:
            sound = simulate(sound, recipe, f"{source.sha256}:line-up", runtime.cache)
        excerpt = keep(sound.samples, RATE_HZ, taken[-1])[: seconds * RATE_HZ]
        excerpts.append(np.pad(excerpt, (0, seconds * RATE_HZ - len(excerpt))))
    equal, band_hz = equalise(excerpts)
    measured = _measure(equal, taken)
    cutting = Cutting(measured, band_hz, recipe.describe(), _caveats(measured))
    return [Sound(samples, RATE_HZ) for samples in equal], cutting


def equalise(excerpts: Sequence[np.ndarray]) -> tuple[list[np.ndarray], tuple[float, float]]:
    """Each in the band that all share, at one level, and with the noise of the noisiest."""
    edges = [band_edges_hz(x, RATE_HZ, detect_speech(x, RATE_HZ)) for x in excerpts]
    low_hz = max(edge[0] if edge else 0 for edge in edges)
    high_hz = min(edge[1] if edge else RATE_HZ / 2 for edge in edges)
    if high_hz - low_hz < 1500:
        raise Refusal("These recordings share too narrow a band to be heard. Choose other foils.")
    hz = np.fft.rfftfreq(len(excerpts[0]), 1 / RATE_HZ)
    passband = np.interp(hz, (0.7 * low_hz, low_hz + 1, 0.95 * high_hz, high_hz), (0, 1, 1, 0))

    def filtered(samples: np.ndarray, gain: np.ndarray) -> np.ndarray:
        return np.fft.irfft(np.fft.rfft(samples) * gain, len(samples))

    levelled = [_levelled(filtered(excerpt, passband)) for excerpt in excerpts]
    floors = np.array([_noise_spectrum(samples) for samples in levelled])
    random = np.random.default_rng(0)
    position = np.arange(len(excerpts[0]))
    fade = np.minimum(1, np.minimum(position, position[::-1]) / (FADE_S * RATE_HZ))
    equal = []
    for samples, missing in zip(levelled, floors.max(axis=0) - floors, strict=True):
        noise = filtered(random.normal(size=len(samples)), np.sqrt(np.interp(hz, HZ, missing)))
        equal.append(_levelled(samples + noise) * fade)
    headroom = min(1.0, 0.98 / max(np.abs(samples).max() for samples in equal))
    # Whole 16-bit steps, so that every sample is stored in the same format and size.
    steps = [np.round(samples * headroom * 32768).astype(np.float32) / 32768 for samples in equal]
    return steps, (float(low_hz), float(high_hz))


def _first(stretches: list[Span], seconds: int, name: str) -> list[Span]:
    if total_s(stretches) < seconds:
        raise Refusal(
            f"{name} has only {total_s(stretches):.0f} s of speech from where its sample starts, "
            f"and {seconds} s are needed. Choose shorter samples or an earlier start."
        )
    return first_s(stretches, seconds)


def _spectra(samples: np.ndarray) -> np.ndarray:
    """Scaled so that the mean over frequency is the frame's power."""
    framed = frames(samples, RATE_HZ, FRAME_S)
    window = np.hanning(framed.shape[1])
    return power_spectra(framed * window, len(window)) / (window @ window)


def _level_dbfs(samples: np.ndarray) -> float:
    """The power of the louder half of the frames, which pauses do not lower."""
    power = _spectra(samples).mean(axis=1)
    return float(10 * np.log10(power[power >= np.median(power)].mean() + 1e-20))


def _levelled(samples: np.ndarray) -> np.ndarray:
    return samples * 10 ** ((LEVEL_DBFS - _level_dbfs(samples)) / 20)


def _noise_spectrum(samples: np.ndarray) -> np.ndarray:
    spectra = _spectra(samples)
    power = spectra.mean(axis=1)
    return spectra[power <= np.quantile(power, QUIET_SHARE)].mean(axis=0)


def _measure(equal: list[np.ndarray], taken: list[list[Span]]) -> list[Measured]:
    bands = np.searchsorted(HZ, np.geomspace(125, RATE_HZ / 2, 13)[:-1])
    power = np.array([np.add.reduceat(_spectra(x).mean(axis=0), bands) for x in equal])
    colours = 10 * np.log10(power + 1e-5 * power.max())
    others = (colours.sum(axis=0) - colours) / (len(equal) - 1)
    measured = []
    for samples, stretches, colour in zip(equal, taken, colours - others, strict=True):
        voiced_hz = track_pitch(samples, RATE_HZ).voiced_hz
        measured.append(
            Measured(
                stretches,
                len(samples) / RATE_HZ,
                _level_dbfs(samples),
                float(10 * np.log10(_noise_spectrum(samples).mean() + 1e-12)),
                float(colour.std()),
                float(np.median(voiced_hz)) if len(voiced_hz) else None,
            )
        )
    return measured


def _caveats(measured: list[Measured]) -> list[Caveat]:
    values = {
        "f0_st": 12 * np.log2(np.array([sample.f0_hz for sample in measured], float)),
        "noise_dbfs": np.array([sample.noise_dbfs for sample in measured]),
        "colour_db": np.array([sample.colour_db for sample in measured]),
    }
    return [
        Caveat(name, STANDS_OUT[name])
        for name, column in values.items()
        if np.all(column[0] - column[1:] > NOTICEABLE[name])
        or np.all(column[1:] - column[0] > NOTICEABLE[name])
    ]
