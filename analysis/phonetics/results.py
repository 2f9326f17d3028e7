"""What is measured of one voice. It is plain JSON, and light enough for pages to load."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from analysis.errors import Caveat
from analysis.phonetics.tokens import Token

Values = dict[str, float | None]
F0_GRID_HZ = 50 * 2 ** (np.arange(92) / 24)
FORMANT_GRID_HZ = np.arange(100.0, 5001, 25)


@dataclass(frozen=True)
class Measure:
    """A value is None where there was too little material, and all are if `withheld` says why.

    A key such as "i:f1_hz" belongs to a category of tokens. `curves` are densities on the grids.
    """

    values: Values
    settings: dict[str, str] = field(default_factory=dict)
    curves: dict[str, list[float]] = field(default_factory=dict)
    caveats: tuple[Caveat, ...] = ()
    withheld: str | None = None


@dataclass(frozen=True)
class Channel:
    """What decides which measures mean anything. `codec` is the file's, where there is a file."""

    low_edge_hz: float
    bandwidth_hz: float
    snr_db: float | None
    codec: str = ""


@dataclass(frozen=True)
class Voice:
    duration_s: float
    net_speech_s: float
    channel: Channel
    praat_version: str
    measures: dict[str, Measure]
    tokens: list[Token]
    caveats: tuple[Caveat, ...] = ()

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Voice":
        def caveats(of: Mapping[str, Any]) -> dict[str, Any]:
            return {**of, "caveats": tuple(Caveat(**each) for each in of["caveats"])}

        parts: dict[str, Any] = {
            "channel": Channel(**data["channel"]),
            "measures": {name: Measure(**caveats(m)) for name, m in data["measures"].items()},
            "tokens": [Token(**token) for token in data["tokens"]],
        }
        return cls(**caveats(data) | parts)

    def flattened(self) -> dict[str, Any]:
        """Each measure at the top, with its values beside its settings, as `measure` prints it."""
        data = asdict(self)
        for name, measure in data.pop("measures").items():
            data[name] = measure.pop("values") | measure
        return data


def number(value: float | np.floating | None) -> float | None:
    """Five significant figures, or None for what is not a number."""
    return float(f"{value:.5g}") if value is not None and np.isfinite(value) else None
