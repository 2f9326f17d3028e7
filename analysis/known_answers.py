"""Checks whose right answers come from algebra, a publication, or how a signal was made."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import soundfile
from scipy.signal import lfilter
from scipy.special import ndtri

from analysis import metrics, synthetic
from analysis.audio.decode import read
from analysis.audio.speech import detect_speech
from analysis.bounds import elub
from analysis.calibration import bigaussian_variance, calibrate
from analysis.comparison.compare import compare
from analysis.comparison.rescore import from_scores
from analysis.comparison.settings import Settings
from analysis.manifest import read_manifest
from analysis.phonetics.formants import track_formants
from analysis.phonetics.pitch import track_pitch
from analysis.runtime import Runtime
from analysis.sources import Source, file_sha256
from analysis.verbal import strength

RATE_HZ = 16_000


@dataclass(frozen=True)
class Check:
    name: str
    expected: str
    found: str
    passed: bool

    @classmethod
    def equal(cls, name: str, expected: object, found: object) -> "Check":
        return cls(name, str(expected), str(found), expected == found)

    @classmethod
    def near(cls, name: str, expected: float, found: float | None, within: float) -> "Check":
        passed = found is not None and bool(abs(found - expected) <= within)
        return cls(name, f"{expected:.6g} ± {within:g}", _shown(found), passed)

    @classmethod
    def beyond(cls, name: str, limit: float, found: float | None, side: int) -> "Check":
        passed = found is not None and bool((found - limit) * side > 0)
        return cls(name, f"{'over' if side > 0 else 'under'} {limit:g}", _shown(found), passed)


def _shown(value: float | None) -> str:
    return "nothing" if value is None else f"{value:.6g}"


def guarded(title: str, group: Callable[[], Iterator[Check]]) -> Iterator[Check]:
    """A broken library is a failed check, and must be on the record as one."""
    try:
        yield from group()
    except Exception as error:
        yield Check(title, "no error", f"{type(error).__name__}: {error}", False)


def arithmetic() -> Iterator[Check]:
    thirds = np.log10([3, 3, 1 / 3, 1 / 3])
    yield Check.near(
        "Cllr of LRs of 3 and 1/3", math.log2(4 / 3), metrics.cllr(thirds, thirds > 0), 1e-9
    )
    # For N(2, 2²) against N(−2, 2²) the score is its own ln LR, and the EER is Φ(−1).
    spread = 2 * ndtri((np.arange(2000) + 0.5) / 2000)
    ln_lr, same = np.r_[spread + 2, spread - 2], np.arange(4000) < 2000
    found = metrics.summarise(ln_lr / math.log(10), same)
    yield Check.near("Cllr of two Gaussians", 0.51406, found.cllr, 0.001)
    yield Check.near("Their minimum Cllr", 0.51406, found.cllr_min, 0.005)
    yield Check.near("Their equal error rate", 0.15866, found.eer, 0.001)
    first = np.arange(4000) % 1000
    speakers = np.c_[first, np.where(same, first, (first + 1) % 1000)]
    fitted = calibrate(5 * ln_lr + 7, same, speakers).apply(np.array([5 * math.log(10) + 7]))
    yield Check.near("Calibration undoes a shift and a scaling, log10 LR", 1, fitted[0], 0.02)
    yield Check.near(
        "Bi-Gaussian variance (Morrison, 2024)", 17.43764, bigaussian_variance(0.070409), 0.001
    )
    breath = np.log10(np.repeat([1000, 0.101, 0.101, 1000], [90, 10, 990, 10]))
    bounds = elub(breath, np.arange(1100) < 100)
    yield Check.near(
        "Lower bound, breath analyser (Vergeer et al., 2016)", -0.95, bounds.lower_log10, 0.011
    )
    yield Check.near("Its upper bound", 1.9, bounds.upper_log10, 0.011)
    for lr, words in ((1, "inconclusive"), (10, "weak"), (1 / 20, "moderate"), (3287, "strong")):
        yield Check.equal(f"An LR of {lr:g} in words", words, strength(math.log10(lr)))


def signals(folder: Path) -> Iterator[Check]:
    (folder / "abc").write_bytes(b"abc")
    abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
    yield Check.equal("SHA-256 of “abc” (FIPS 180)", abc, file_sha256(folder / "abc"))
    for subtype, rate_hz in (("PCM_24", 44_100), ("ALAW", 8000), ("GSM610", 8000)):
        tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(2 * rate_hz) / rate_hz)
        soundfile.write(folder / "tone.wav", tone, rate_hz, subtype)
        sound = read(Source.of(folder / "tone.wav"), RATE_HZ)
        peak_hz = np.abs(np.fft.rfft(sound.samples)).argmax() / sound.duration_s
        yield Check.near(
            f"Length of a {subtype} tone once resampled, s", 2, sound.duration_s, 0.045
        )
        yield Check.near("Its frequency, Hz", 440, peak_hz, 1)
    # Pulses at 125 Hz through the resonances of a uniform tube.
    vowel = lfilter([1], [1, -0.95], (np.arange(RATE_HZ) % 128 == 0).astype(float))
    for hz in (500, 1500, 2500, 3500, 4500):
        radius = math.exp(-math.pi * 90 / RATE_HZ)
        vowel = lfilter(
            [1], [1, -2 * radius * math.cos(2 * math.pi * hz / RATE_HZ), radius**2], vowel
        )
    vowel = (0.5 * (vowel - vowel.mean()) / np.abs(vowel).max()).astype(np.float32)
    pitch = track_pitch(vowel, RATE_HZ)
    yield Check.near("f0 of a made vowel, Hz", 125, float(np.median(pitch.voiced_hz)), 1)
    formants_hz = track_formants(vowel, RATE_HZ, pitch.times_s[pitch.voiced]).means_hz
    for number, hz in enumerate((500, 1500, 2500), 1):
        yield Check.near(f"Its F{number}, Hz", hz, formants_hz[number - 1], 50)
    silence = np.zeros(3 * RATE_HZ, np.float32)
    yield Check.equal("Stretches of speech in silence", 0, len(detect_speech(silence, RATE_HZ)))


def comparison(folder: Path, runtime: Runtime) -> Iterator[Check]:
    """On synthetic voices, whose speakers are known, with every default system."""
    manifest = synthetic.write_corpus(
        folder / "voices", speakers=22, sessions=2, seconds=10, seed=0
    )
    wanted = {"questioned": (22, 1), "same": (22, 2), "other": (23, 1)}
    takes = synthetic.record_all(
        [(synthetic.voice(n), day) for n, day in wanted.values()], seconds=10
    )
    questioned, same, other = (
        Source.of(take.write(folder / f"{name}.wav"))
        for name, take in zip(wanted, takes, strict=True)
    )
    population = read_manifest(manifest).checked()
    result = compare(
        [questioned], {"same": [same], "other": [other]}, population, Settings(), runtime
    )
    found = {finding.suspect: finding.log10_lr for finding in result.findings}
    yield Check.beyond("log10 LR for one synthetic speaker twice", 0, found["same"], 1)
    yield Check.beyond("log10 LR for two synthetic speakers", 0, found["other"], -1)
    yield Check.beyond("Cllr of their validation", 0.6, max(v.cllr for v in result.validations), -1)
    stored = result.findings[0].log10_lr or 0
    yield Check.near(
        "The first again, from its scores", stored, from_scores(asdict(result))[0], 0.01
    )
