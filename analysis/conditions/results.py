"""What is found out about an exhibit's conditions, as plain data for pages and reports."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from analysis.conditions.recipe import Recipe
from analysis.errors import Caveat


@dataclass(frozen=True)
class Estimate:
    """The conditions that some exhibits share, and the recipe proposed for them.

    Tilt and reverberation are what the exhibits have beyond the population's own, and are None
    without a population. `errors` are standard errors of `snr_db`, `rt60_s` and `drr_db` on
    simulated recordings; real rooms can be further out. `net_speech_s` is the median exhibit's.
    """

    exhibits: int
    net_speech_s: float
    sample_rate_hz: int
    band_hz: tuple[float, float] | None
    tilt_db_per_octave: float | None
    snr_db: float
    rt60_s: float | None
    drr_db: float | None
    errors: dict[str, float]
    codec: str
    pause_s: float
    recipe: Recipe

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Estimate":
        band_hz = stored["band_hz"] and tuple(stored["band_hz"])
        return cls(**{**stored, "band_hz": band_hz, "recipe": Recipe.from_json(stored["recipe"])})

    def describe(self) -> list[tuple[str, str]]:
        """Each finding's name and its value in words."""

        def about(name: str, unit: str, digits: int) -> str:
            error = f" ± {self.errors[name]:.{digits}f}" if name in self.errors else ""
            return f"{getattr(self, name):.{digits}f}{error} {unit}"

        tilt = room = "not estimated without a population"
        if self.tilt_db_per_octave is not None:
            tilt = f"{self.tilt_db_per_octave:+.1f} dB an octave against the population"
            room = "no more than the population's own"
        if self.rt60_s is not None:
            room = f"RT60 {about('rt60_s', 's', 2)}, direct sound at {about('drr_db', 'dB', 0)}"
        band = "{:.0f} to {:.0f} Hz".format(*self.band_hz) if self.band_hz else "not measurable"
        return [
            ("Net speech", f"{self.net_speech_s:.1f} s"),
            ("Passband", band),
            ("Spectral tilt", tilt),
            ("Signal-to-noise ratio", about("snr_db", "dB", 0)),
            ("Pauses clear of the voice", f"{self.pause_s:.1f} s"),
            ("Reverberation", room),
            ("Likely codec", self.codec),
        ]


@dataclass(frozen=True)
class Measure:
    """One property of the exhibit beside the range that it takes in the other recordings."""

    name: str
    unit: str
    exhibit: float
    low: float
    median: float
    high: float
    unlike: bool


@dataclass(frozen=True)
class Spectrum:
    """Levels in dB relative to the whole speech level; `low` to `high` hold 90% of recordings."""

    hz: list[float]
    exhibit: list[float]
    low: list[float]
    median: list[float]
    high: list[float]


@dataclass(frozen=True)
class Fairness:
    """An exhibit against the recordings that stand for its condition.

    `spectra` has the long-term spectra of the "speech" and of the "noise".
    """

    recordings: int
    measures: tuple[Measure, ...]
    spectra: dict[str, Spectrum]
    caveats: tuple[Caveat, ...]
