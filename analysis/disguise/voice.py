"""Another apparent vocal tract size, pitch, spectral slope and roughness.

The size is changed by resampling, and the pitch and timing by Praat's pitch-synchronous
overlap-add (Moulines and Charpentier, 1990).
"""

import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass

import numpy as np

from analysis.errors import Caveat, Refusal
from analysis.runtime import Progress, quiet

LIMITS = {
    "size": (0.5, 2.0),
    "pitch": (0.4, 2.5),
    "tilt_db_per_octave": (-6.0, 6.0),
    "roughness": (-1.0, 1.0),
}
CAVEATS = (
    Caveat(
        "reversible",
        "A shift of size, pitch and tilt can be undone by anyone who guesses or searches for the "
        "settings. Do not rely on it alone where someone's safety is at stake.",
    ),
    Caveat(
        "accent_remains",
        "The accent, the words, the rhythm and the background sounds remain, and people who know "
        "the speaker may recognise them.",
    ),
)
BLOCK_S = 20.0
MARGIN_S = 0.1
PITCH_FLOOR_HZ, PITCH_CEILING_HZ = 60.0, 600.0
# Praat takes a period longer than 20 ms for a gap in voicing, and leaves it unchanged.
LOWEST_PITCH_HZ = 52.0
# Periods are placed to the nearest sample, which at a low rate is heard as roughness.
SPLICING_RATE_HZ = 48000


@dataclass(frozen=True)
class Disguise:
    """`size` and `pitch` are ratios; a size below 1 raises the formants.

    `roughness` is creaky below 0 and breathy above.
    """

    size: float = 1.0
    pitch: float = 1.0
    tilt_db_per_octave: float = 0.0
    roughness: float = 0.0

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            low, high = LIMITS[name]
            if not low <= value <= high:
                word = name.partition("_")[0]
                raise Refusal(f"A {word} of {value:g} is out of range. Give {low:g} to {high:g}.")

    def inverse(self) -> "Disguise":
        """What someone who knew the settings would apply. Roughness cannot be taken back."""
        return Disguise(1 / self.size, 1 / self.pitch, -self.tilt_db_per_octave)

    def caveats(self) -> tuple[Caveat, ...]:
        if self != Disguise():
            return CAVEATS
        return (Caveat("unchanged", "These settings do not disguise the voice at all."), *CAVEATS)


def disguise(
    samples: np.ndarray, rate_hz: int, settings: Disguise, progress: Progress = quiet
) -> np.ndarray:
    """The same number of samples, at the same level unless that would clip."""
    random = np.random.default_rng(0)
    changed = np.zeros(len(samples), np.float32)
    margin = round(MARGIN_S * rate_hz)
    for start, end in _blocks(samples, rate_hz):
        progress("Disguising the voice", start / len(samples))
        before, after = min(margin, start), min(margin, len(samples) - end)
        block = np.pad(samples[start - before : end + after], (margin - before, margin - after))
        shifted = _shift(block.astype(float), rate_hz, settings, random)
        changed[start:end] = _colour(shifted, rate_hz, settings, random)[margin:-margin]
    if changed.any():
        peak = max(changed.max(), -changed.min())
        changed *= min(float(np.linalg.norm(samples) / np.linalg.norm(changed)), 0.99 / peak)
    return changed


def _blocks(samples: np.ndarray, rate_hz: int) -> Iterator[tuple[int, int]]:
    """Praat's time grows faster than the length, so long audio is cut where it is quietest."""
    start, size, frame = 0, round(BLOCK_S * rate_hz), rate_hz // 20
    while len(samples) - start > size:
        first = start + size - 100 * frame
        quietest = samples[first : start + size].reshape(100, frame).std(axis=1).argmin()
        end = first + int(quietest) * frame + frame // 2
        yield start, end
        start = end
    if start < len(samples):
        yield start, len(samples)


def _shift(
    samples: np.ndarray, rate_hz: int, settings: Disguise, random: np.random.Generator
) -> np.ndarray:
    import parselmouth
    import soxr
    from parselmouth.praat import call, run

    size, creak = settings.size, max(0.0, -settings.roughness)
    if (size, settings.pitch, creak) == (1, 1, 0) or not samples.any():
        return samples
    fine_hz = max(rate_hz, SPLICING_RATE_HZ)
    slowed = parselmouth.Sound(soxr.resample(samples, rate_hz, fine_hz), fine_hz / size)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", parselmouth.PraatWarning)
        pitch = slowed.to_pitch(0.01, PITCH_FLOOR_HZ / size, PITCH_CEILING_HZ / size)
        manipulation = call([slowed, pitch], "To Manipulation")
    f0_hz = pitch.selected_array["frequency"]
    times_s, f0_hz = pitch.xs()[f0_hz > 0], f0_hz[f0_hz > 0] * settings.pitch * size
    # Creak is heard when periods are long and short by turns, and irregular.
    wobble = 0.15 * (-1.0) ** np.arange(len(f0_hz)) + random.normal(0, 0.12, len(f0_hz))
    f0_hz = np.maximum(f0_hz * np.exp(creak * wobble), LOWEST_PITCH_HZ)
    tier = call("Create PitchTier", "pitch", 0, slowed.duration)
    for time_s, value_hz in zip(times_s, f0_hz, strict=True):
        call(tier, "Add point", time_s, value_hz)
    if not len(f0_hz):
        call(tier, "Add point", 0, PITCH_FLOOR_HZ)
    call([manipulation, tier], "Replace pitch tier")
    timing = call("Create DurationTier", "timing", 0, slowed.duration)
    call(timing, "Add point", 0, 1 / size)
    call([manipulation, timing], "Replace duration tier")
    # Praat cuts voiceless stretches at random; a record must be able to make the same copy again.
    run("random_initializeWithSeedUnsafelyButPredictably (1)")
    result = call(manipulation, "Get resynthesis (overlap-add)").values[0]
    result = soxr.resample(result, fine_hz / size, rate_hz)[: len(samples)]
    return np.pad(result, (0, len(samples) - len(result)))


def _colour(
    samples: np.ndarray, rate_hz: int, settings: Disguise, random: np.random.Generator
) -> np.ndarray:
    from scipy.ndimage import uniform_filter1d
    from scipy.signal import ShortTimeFFT

    if not settings.tilt_db_per_octave and settings.roughness <= 0:
        return samples
    frame = 2 * round(0.012 * rate_hz)
    transform = ShortTimeFFT.from_window("hann", rate_hz, frame, frame // 2)
    spectra, hz = transform.stft(samples), transform.f[:, None]
    if settings.roughness > 0:
        # Breath is noise with the voice's own envelope, mostly above the lowest harmonics.
        breath = settings.roughness * np.interp(hz, (0, 1500), (0.25, 1.0))
        envelope = uniform_filter1d(np.abs(spectra) ** 2, 9, axis=0).clip(0)
        noise = transform.stft(random.normal(size=len(samples)))
        noise *= np.sqrt(envelope / np.mean(np.abs(noise) ** 2))
        spectra = np.sqrt(1 - breath**2) * spectra + breath * noise
    octaves = np.log2(hz.clip(100, 8000) / 500)
    spectra *= 10 ** (settings.tilt_db_per_octave * octaves / 20)
    return transform.istft(spectra, k1=len(samples))
