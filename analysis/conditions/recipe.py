"""What to do to a population recording so that it is in an exhibit's condition."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from analysis.cache import digest
from analysis.errors import Refusal
from analysis.spans import Span, total_s

EQ_HZ = (125, 250, 500, 1000, 2000, 4000, 8000)
NOISE_HZ = (
    *(50, 100, 160, 250, 350, 500, 700, 1000, 1400, 2000, 2500),
    *(3000, 3400, 3700, 3900, 4300, 5000, 6000, 7000, 7700),
)


class CodecKind(NamedTuple):
    """`rate_hz` is None for a codec that works at the recording's own sampling rate."""

    label: str
    rate_hz: int | None
    usual_kbps: float
    kbps: tuple[float, ...]


CODECS = {
    "alaw": CodecKind("G.711 A-law", 8000, 64, (64,)),
    "mulaw": CodecKind("G.711 µ-law", 8000, 64, (64,)),
    "g722": CodecKind("G.722", 16000, 64, (64,)),
    "g723_1": CodecKind("G.723.1", 8000, 6.3, (6.3,)),
    "g726": CodecKind("G.726", 8000, 32, (16, 24, 32, 40)),
    "gsm": CodecKind("GSM 06.10", 8000, 13, (13,)),
    "amr": CodecKind("AMR-NB", 8000, 12.2, (4.75, 5.15, 5.9, 6.7, 7.4, 7.95, 10.2, 12.2)),
    "opus": CodecKind("Opus", None, 16, (6, 8, 10, 12, 16, 20, 24, 32, 48, 64)),
    "mp3": CodecKind("MP3", None, 32, (8, 16, 24, 32, 40, 48, 64, 96, 128)),
    "aac": CodecKind("AAC", None, 32, (8, 12, 16, 24, 32, 48, 64, 96, 128)),
    "wma": CodecKind("WMA", None, 32, (24, 32, 48, 64, 96, 128)),
}


def _within(what: str, value: float, low: float, high: float) -> None:
    if isinstance(value, bool) or not low <= value <= high:
        raise Refusal(f"{what} is {value}: give a value from {low:g} to {high:g}.")


def _curve(what: str, levels_db: tuple[float, ...], points: int, limit_db: float) -> None:
    if len(levels_db) not in (0, points):
        raise Refusal(f"{what} has {len(levels_db)} levels: give {points}, or none.")
    for level_db in levels_db:
        _within(f"A level of {what.lower()} (dB)", level_db, -limit_db, limit_db)


@dataclass(frozen=True)
class Clip:
    """Audio that a recipe needs, named by its file's hash. Empty `spans` mean all of it."""

    sha256: str
    channel: int | None = None
    spans: tuple[Span, ...] = ()

    def __post_init__(self) -> None:
        if not re.fullmatch("[0-9a-f]{64}", self.sha256):
            raise Refusal("A recipe names a file by its SHA-256: give 64 hexadecimal digits.")

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Clip":
        return cls(**{**stored, "spans": tuple(Span(*span) for span in stored.get("spans", ()))})


@dataclass(frozen=True)
class Room:
    """Reverberation on top of the population's own. `treble_ratio` is RT60 at 4 kHz over RT60."""

    rt60_s: float
    drr_db: float = 0.0
    treble_ratio: float = 0.8

    def __post_init__(self) -> None:
        _within("The reverberation time (s)", self.rt60_s, 0.05, 4)
        _within("The direct-to-reverberant ratio (dB)", self.drr_db, -20, 30)
        _within("The treble's share of the reverberation time", self.treble_ratio, 0.3, 1.5)


@dataclass(frozen=True)
class Noise:
    """The noise that the result should have, the recording's own included.

    It is `file` (the lab's own, which passes through the channel as the speech does), or else
    `pauses` (lifted from exhibits), or else random noise with `spectrum_db` (density at
    NOISE_HZ; pink if empty) which is steady, or the babble of some synthetic `talkers`.
    `fluctuation_db` is how far that noise's level wanders from second to second.
    """

    snr_db: float
    spectrum_db: tuple[float, ...] = ()
    talkers: int = 0
    fluctuation_db: float = 0.0
    pauses: tuple[Clip, ...] = ()
    file: Clip | None = None

    def __post_init__(self) -> None:
        _within("The signal-to-noise ratio (dB)", self.snr_db, -10, 80)
        _within("The noise's fluctuation (dB)", self.fluctuation_db, 0, 12)
        _within("The number of talkers in the babble", self.talkers, 0, 24)
        _curve("The noise spectrum", self.spectrum_db, len(NOISE_HZ), 120)

    def describe(self) -> str:
        if self.file:
            kind = f"Noise from the laboratory's file {self.file.sha256[:12]}"
        elif self.pauses:
            lifted_s = sum(total_s(clip.spans) for clip in self.pauses)
            kind = f"Noise lifted from {lifted_s:.1f} s of the exhibit's pauses"
        else:
            kind = "Fluctuating noise" if self.fluctuation_db >= 2 else "Steady noise"
            kind = f"Babble of {self.talkers} synthetic talkers" if self.talkers else kind
            kind += " with the measured spectrum" if self.spectrum_db else " with a pink spectrum"
        return f"{kind}, {self.snr_db:g} dB below the speech"


@dataclass(frozen=True)
class Codec:
    """`kbps` of 0 stands for the codec's usual bit rate."""

    name: str
    kbps: float = 0

    def __post_init__(self) -> None:
        if self.name not in CODECS:
            raise Refusal(f"There is no codec {self.name!r}: use one of {', '.join(CODECS)}.")
        kind = CODECS[self.name]
        object.__setattr__(self, "kbps", self.kbps or kind.usual_kbps)
        if self.kbps not in kind.kbps:
            rates = ", ".join(f"{kbps:g}" for kbps in kind.kbps)
            raise Refusal(f"{kind.label} has no {self.kbps} kbit/s mode: use one of {rates}.")

    def describe(self) -> str:
        return f"{CODECS[self.name].label} at {self.kbps:g} kbit/s"


@dataclass(frozen=True)
class Recipe:
    """The steps, in the order in which they are applied. The default changes nothing.

    `response` is a measured impulse response, which takes the place of `room`. `band_hz` are
    the half-power points of Butterworth slopes of `band_orders`; 0 leaves that end open.
    `eq_db` are gains at EQ_HZ. `level_db` is the speech level relative to full scale.
    `variation` scales how far each recording's room, noise and tilt stray from these values.
    """

    rate_hz: int | None = None
    room: Room | None = None
    response: Clip | None = None
    band_hz: tuple[float, float] = (0, 0)
    band_orders: tuple[int, int] = (4, 8)
    eq_db: tuple[float, ...] = ()
    noise: Noise | None = None
    level_db: float | None = None
    clipped_share: float = 0.0
    codecs: tuple[Codec, ...] = ()
    lost_share: float = 0.0
    variation: float = 1.0

    def __post_init__(self) -> None:
        low_hz, high_hz = self.band_hz
        _within("The passband's lower edge (Hz)", low_hz, 0, 1500)
        if high_hz:
            _within("The passband's upper edge (Hz)", high_hz, max(1000, 2 * low_hz), 24000)
        low_order, high_order = self.band_orders
        _within("The order of the passband's lower slope", low_order, 1, 64)
        _within("The order of the passband's upper slope", high_order, 1, 64)
        _curve("The equaliser", self.eq_db, len(EQ_HZ), 30)
        if self.rate_hz is not None:
            _within("The sampling rate (Hz)", self.rate_hz, 4000, 48000)
        if self.level_db is not None:
            _within("The speech level (dB)", self.level_db, -70, 0)
        _within("The share of clipped samples", self.clipped_share, 0, 0.5)
        _within("The share of lost packets", self.lost_share, 0, 0.5)
        _within("The number of codecs", len(self.codecs), 0, 3)
        _within("The variation between recordings", self.variation, 0, 3)

    @property
    def key(self) -> str:
        return _key(self)

    @property
    def clips(self) -> tuple[Clip, ...]:
        noise = (self.noise.file, *self.noise.pauses) if self.noise else ()
        return tuple(clip for clip in (self.response, *noise) if clip)

    def passband_hz(self, recorded_hz: tuple[float, float]) -> tuple[float, float]:
        """What is left of a recording's band after the filter, the sampling and the codecs."""
        rates_hz = [self.rate_hz, *(CODECS[codec.name].rate_hz for codec in self.codecs)]
        tops_hz = [recorded_hz[1], self.band_hz[1], *(hz / 2 for hz in rates_hz if hz)]
        return max(recorded_hz[0], self.band_hz[0]), min(filter(None, tops_hz), default=0)

    def without_pauses(self) -> "Recipe":
        """The same with no exhibit's audio in it, fit to be used in another case."""
        return replace(self, noise=replace(self.noise, pauses=())) if self.noise else self

    def as_json(self) -> dict[str, Any]:
        return _plain(asdict(self))

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Recipe":
        try:
            fields = _with_tuples(stored)
            fields |= {step: fields.get(step) or None for step in ("room", "response", "noise")}
            if fields.get("room"):
                fields["room"] = Room(**fields["room"])
            if fields.get("response"):
                fields["response"] = Clip.from_json(fields["response"])
            if fields.get("noise"):
                noise = _with_tuples(fields["noise"])
                noise["pauses"] = tuple(map(Clip.from_json, noise.get("pauses", ())))
                noise["file"] = Clip.from_json(noise["file"]) if noise.get("file") else None
                fields["noise"] = Noise(**noise)
            fields["codecs"] = tuple(Codec(**codec) for codec in fields.get("codecs", ()))
            recipe = cls(**fields)
            hash(recipe)  # Raises where an object stands in place of a list.
            return recipe
        except (TypeError, ValueError, AttributeError) as error:
            raise Refusal(f"This is not a recipe ({error}). Check its fields.") from error

    def describe(self) -> list[str]:
        """One plain line a step."""
        steps = []
        if self.rate_hz:
            steps.append(f"Sampled at {self.rate_hz / 1000:g} kHz")
        if self.response:
            steps.append(f"The laboratory's measured impulse response {self.response.sha256[:12]}")
        elif self.room:
            steps.append(
                f"A room with a reverberation time of {self.room.rt60_s:g} s and a "
                f"direct-to-reverberant ratio of {self.room.drr_db:g} dB"
            )
        if any(self.band_hz):
            edges = zip(("below", "above"), self.band_hz, strict=True)
            steps.append("Cut " + " and ".join(f"{end} {hz:g} Hz" for end, hz in edges if hz))
        if any(self.eq_db):
            steps.append(f"Equalised by {min(self.eq_db) + 0:g} to {max(self.eq_db) + 0:g} dB")
        if self.noise:
            steps.append(self.noise.describe())
        if self.level_db is not None:
            steps.append(f"Speech level {self.level_db:g} dB relative to full scale")
        if self.clipped_share:
            steps.append(f"{100 * self.clipped_share:g}% of samples clipped")
        steps += [f"Coded with {codec.describe()}" for codec in self.codecs]
        if self.lost_share:
            steps.append(f"{100 * self.lost_share:g}% of 20 ms packets lost")
        steps = [re.sub(r" -(?=\d)", " −", step) for step in steps]
        return steps or ["The recordings are used as they are"]


@lru_cache
def _key(recipe: Recipe) -> str:
    return digest(_plain(asdict(recipe), float))


def _with_tuples(stored: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(v) if isinstance(v, list) else v for name, v in stored.items()}


def _plain(value: Any, number: type | None = None) -> Any:
    """Lists for tuples; with `number`, one spelling for 3 and 3.0, and for 0.0 and -0.0."""
    if isinstance(value, dict):
        return {name: _plain(item, number) for name, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item, number) for item in value]
    return number(value) + 0 if number and isinstance(value, int | float) else value
