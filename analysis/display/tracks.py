"""f0 and formants over a view, from the same trackers as the acoustic measures."""

from dataclasses import dataclass

import numpy as np

from analysis.audio.working_copy import WorkingCopy
from analysis.phonetics.formants import track_formants
from analysis.phonetics.pitch import track_pitch
from analysis.spans import Span

LONGEST_S = 30
CONTEXT_S = 6


@dataclass(frozen=True)
class Tracks:
    """Voiced frames only. A formant that was not found is None."""

    times_s: list[float]
    f0_hz: list[float]
    formants_hz: list[list[int | None]]
    formant_ceiling_hz: float


def tracks(
    copy: WorkingCopy,
    span: Span,
    *,
    bandwidth_hz: float | None = None,
    f0_floor_hz: float | None = None,
    f0_ceiling_hz: float | None = None,
    formant_ceiling_hz: float | None = None,
) -> Tracks:
    """The trackers find a speaker's range from the speech around, so the view is widened to a
    fixed grid: a vowel then keeps its values while one zooms in on it."""
    start_s = max(0, (span.start_s - 1) // CONTEXT_S * CONTEXT_S)
    sound = copy.read(Span(start_s, ((span.end_s + 1) // CONTEXT_S + 1) * CONTEXT_S))
    samples, rate_hz = sound.samples, sound.rate_hz
    pitch = track_pitch(samples, rate_hz, floor_hz=f0_floor_hz, ceiling_hz=f0_ceiling_hz)
    times_s = pitch.times_s[pitch.voiced]
    formants = track_formants(
        samples, rate_hz, times_s, bandwidth_hz=bandwidth_hz, ceiling_hz=formant_ceiling_hz
    )
    return Tracks(
        np.round(times_s + start_s, 4).tolist(),
        [round(hz, 1) for hz in pitch.f0_hz[pitch.voiced].tolist()],
        [[None if np.isnan(hz) else round(hz) for hz in frame] for frame in formants.hz.tolist()],
        float(formants.ceiling_hz),
    )
