"""Speech cut into pieces: longer ones to model a voice, and mock utterances to test it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.audio.speech import detect_speech, keep
from analysis.closedset.systems import RATE_HZ, Moments

MIN_SPEECH_S = 1.0
MOCK_LADDER_S = (1.0, 1.5, 2.0, 4.0, 8.0)
PIECE_S = 4.0
SHORTEST_PIECE_S = 0.5


@dataclass(frozen=True)
class Pieces:
    """Each system's moments, whether each piece is at the disputed distance, and its fold.

    A fold is a group of whole turns that is held out together.
    """

    moments: dict[str, Moments]
    alike: np.ndarray
    folds: np.ndarray

    def __len__(self) -> int:
        return len(self.alike)

    @classmethod
    def of(cls, moments: dict[str, Moments], *, alike: bool, fold: int = 0) -> "Pieces":
        count = len(next(iter(moments.values())).seconds)
        return cls(moments, np.full(count, alike), np.full(count, fold))

    @classmethod
    def join(cls, parts: Sequence["Pieces"]) -> "Pieces":
        return cls(
            {name: Moments.join([p.moments[name] for p in parts]) for name in parts[0].moments},
            np.concatenate([part.alike for part in parts]),
            np.concatenate([part.folds for part in parts]),
        )

    def take(self, index: np.ndarray | slice) -> "Pieces":
        moments = {name: whole.take(index) for name, whole in self.moments.items()}
        return Pieces(moments, self.alike[index], self.folds[index])

    def seconds(self, *, alike: bool) -> float:
        return float(next(iter(self.moments.values())).seconds[self.alike == alike].sum())


def net_speech(samples: np.ndarray) -> np.ndarray:
    return keep(samples, RATE_HZ, detect_speech(samples, RATE_HZ))


def mock_length_s(net_speech_s: float) -> float | None:
    """The disputed length, rounded down to the ladder; None if it is too short for an LR."""
    return max((rung for rung in MOCK_LADDER_S if rung <= net_speech_s), default=None)


def cut(speech: np.ndarray, mock_s: float | None) -> list[np.ndarray]:
    """Mock utterances that do not overlap or, with no length, all of it in even pieces."""
    if mock_s is not None:
        size = round(mock_s * RATE_HZ)
        return [speech[start : start + size] for start in range(0, len(speech) - size + 1, size)]
    if len(speech) < SHORTEST_PIECE_S * RATE_HZ:
        return []
    return np.array_split(speech, max(1, round(len(speech) / RATE_HZ / PIECE_S)))
