"""Jitter, shimmer, harmonicity and cepstral peak prominence, which are Praat's own numbers."""

import numpy as np

from analysis.audio.sound import keep
from analysis.phonetics.frames import runs
from analysis.phonetics.pitch import STEP_S, PitchTrack
from analysis.spans import Span, total_s

MIN_STRETCH_S = 0.1
MIN_VOICED_S = 0.3
SAMPLE_S = 15
NAMES = ("jitter_percent", "shimmer_percent", "hnr_db", "cpps_db")


def voiced_sample(pitch: PitchTrack) -> list[Span]:
    """Voiced stretches from all over the recording, about `SAMPLE_S` in all."""
    spans = [
        Span(start_s, min(start_s + 3, end_s))
        for first_s, end_s in (runs(pitch.voiced) * STEP_S).tolist()
        for start_s in np.arange(first_s, end_s, 3).tolist()
    ]
    spans = [span for span in spans if span.duration_s >= MIN_STRETCH_S]
    return spans[:: max(1, round(total_s(spans) / SAMPLE_S))]


def phonation(samples: np.ndarray, rate_hz: int, pitch: PitchTrack) -> dict[str, float | None]:
    import parselmouth
    from parselmouth.praat import call

    spans = voiced_sample(pitch)
    if total_s(spans) < MIN_VOICED_S:
        return dict.fromkeys(NAMES)
    # Silence between the stretches keeps Praat from taking a join for a period.
    gap = np.zeros(round(0.05 * rate_hz))
    apart = np.concatenate([np.append(keep(samples, rate_hz, [span]), gap) for span in spans])
    sound = parselmouth.Sound(apart, rate_hz)
    ceiling_hz = max(pitch.ceiling_hz, 2 * pitch.floor_hz)
    pulses = call([sound, sound.to_pitch(None, pitch.floor_hz, ceiling_hz)], "To PointProcess (cc)")
    periods = (0, 0, 0.0001, 0.02, 1.3)
    joined = parselmouth.Sound(keep(samples, rate_hz, spans).astype(float), rate_hz)
    cepstra = call(joined, "To PowerCepstrogram", 60, 0.01, 5000, 50)
    smoothing, trend = (False, 0.02, 0.0005), (0.001, 0, "Straight", "Robust")
    values = (
        100 * call(pulses, "Get jitter (local)", *periods),
        100 * call([sound, pulses], "Get shimmer (local)", *periods, 1.6),
        call(sound.to_harmonicity_cc(0.01, pitch.floor_hz), "Get mean", 0, 0),
        call(cepstra, "Get CPPS", *smoothing, 60, max(330, ceiling_hz), 0.05, "Parabolic", *trend),
    )
    return dict(zip(NAMES, values, strict=True))
