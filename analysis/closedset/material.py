"""The case's own speech: decoded once, cut at the marks, and measured turn by turn."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from analysis.audio.decode import read
from analysis.audio.sound import resample
from analysis.closedset.pieces import MIN_SPEECH_S, Pieces, cut, net_speech
from analysis.closedset.scene import DISTANCES, Distance, Effort, Scene, Turn
from analysis.closedset.systems import RATE_HZ, Moments, System, available
from analysis.errors import Caveat, Refusal
from analysis.runtime import Runtime
from analysis.spans import Span, merge

MAX_CANDIDATE_S = 300.0
LITTLE_SPEECH_S = 10.0
MIN_FOLDS = 3
MAX_FOLDS = 5  # At each distance.

# A fold's number, a turn in it, and each system's moments of some pieces.
Measured = tuple[int, Turn, dict[str, Moments]]


@dataclass(frozen=True)
class Spoken:
    """A turn's speech, without its pauses."""

    turn: Turn
    speech: np.ndarray

    @property
    def seconds(self) -> float:
        return len(self.speech) / RATE_HZ


class Material:
    def __init__(self, scene: Scene, runtime: Runtime) -> None:
        self.runtime = runtime
        self.systems = available(runtime.speaker_model)
        self.caveats: list[Caveat] = []
        self._measured: dict[tuple[str, Effort, float | None], list[Measured]] = {}
        chosen = {name: self._limited(name, turns) for name, turns in scene.candidates.items()}
        spoken = self._listen([*scene.disputed, *(t for turns in chosen.values() for t in turns)])
        self.disputed = [spoken[turn] for turn in scene.disputed]
        self.candidates = {
            name: self._in_turns(name, [spoken[turn] for turn in turns])
            for name, turns in chosen.items()
        }

    def measure(self, turn: Turn, pieces: Sequence[np.ndarray]) -> dict[str, Moments]:
        model = self.runtime.speaker_model

        def moments(system: System) -> Moments:
            if system.cepstra:  # Quicker to compute than to store.
                return system.measure(pieces, model)
            key = [system.key(model), [hashlib.sha256(piece.data).hexdigest() for piece in pieces]]
            cache = self.runtime.cache
            return Moments(
                **cache.get(turn.source, key, lambda: system.measure(pieces, model)._asdict())
            )

        return {system.name: moments(system) for system in self.systems}

    def pieces(
        self, name: str, effort: Effort, distance: Distance, mock_s: float | None
    ) -> Pieces | None:
        """A candidate's mock utterances or, with no length, all their speech in that voice."""
        key = (name, effort, mock_s)
        if key not in self._measured:
            folds = _folds([each for each in self.candidates[name] if each.turn.effort == effort])
            self._measured[key] = [
                (fold, each.turn, self.measure(each.turn, cuts))
                for fold, turns in enumerate(folds)
                for each, cuts in _cuts(turns, mock_s)
                if cuts
            ]
        parts = [
            Pieces.of(moments, alike=turn.distance == distance, fold=fold)
            for fold, turn, moments in self._measured[key]
        ]
        return Pieces.join(parts) if parts else None

    def _limited(self, name: str, turns: list[Turn]) -> list[Turn]:
        """At most so much of each kind of a candidate's speech, from the start."""
        kept, left_s = [], dict.fromkeys(((t.distance, t.effort) for t in turns), MAX_CANDIDATE_S)
        for turn in turns:
            kind, spans = (turn.distance, turn.effort), []
            for start_s, end_s in turn.source.spans:
                if left_s[kind] > 0:
                    spans.append(Span(start_s, min(end_s, start_s + left_s[kind])))
                left_s[kind] -= end_s - start_s
            if spans:
                kept.append(replace(turn, source=replace(turn.source, spans=tuple(spans))))
        if min(left_s.values()) < 0:
            text = f"Only the first {MAX_CANDIDATE_S:g} s of {name} at each distance were used."
            self.caveats.append(Caveat("speech_limited", text))
        return kept

    def _listen(self, turns: Sequence[Turn]) -> dict[Turn, Spoken]:
        def recording(turn: Turn) -> tuple[str, int]:
            return turn.source.sha256, turn.source.channel or 0

        spoken: dict[Turn, Spoken] = {}
        for _, group in groupby(sorted(turns, key=recording), recording):
            members = list(group)
            marked = merge(span for turn in members for span in turn.source.spans)
            sound = read(replace(members[0].source, spans=tuple(marked)))
            for damage in sound.damage:
                self.caveats.append(Caveat("damaged", f"{members[0].source.name}: {damage}"))
            starts, ends = np.round(np.array(marked).T * sound.rate_hz).astype(int)
            removed = ends - np.cumsum(ends - starts)
            for turn in members:
                self.runtime.progress("Finding the speech", len(spoken) / len(turns))
                edges = np.round(np.array(turn.source.spans) * sound.rate_hz).astype(int)
                edges -= removed[np.searchsorted(starts, edges[:, :1], "right") - 1]
                samples = np.concatenate([sound.samples[first:last] for first, last in edges])
                spoken[turn] = Spoken(turn, net_speech(resample(samples, sound.rate_hz, RATE_HZ)))
        return spoken

    def _in_turns(self, name: str, turns: list[Spoken]) -> list[Spoken]:
        """Turns to hold out. One that is most of a candidate's speech has to be divided."""
        turns = [each for each in turns if each.seconds]
        total_s = sum(each.seconds for each in turns)
        if total_s < MIN_FOLDS * MIN_SPEECH_S:
            raise Refusal(
                f"The stretches marked for {name} hold {total_s:.1f} s of speech. Mark at least "
                f"{MIN_FOLDS * MIN_SPEECH_S:g} s, and preferably 30 s or more."
            )
        if total_s < LITTLE_SPEECH_S:
            text = f"{name} has only {total_s:.1f} s of undisputed speech."
            self.caveats.append(Caveat("little_speech", text))
        lengths_s = [each.seconds for each in turns]
        if max(lengths_s) <= total_s / 2 and sum(sorted(lengths_s)[:-2]) >= MIN_SPEECH_S:
            return turns
        self.caveats.append(
            Caveat(
                "turn_divided",
                f"Most of the speech of {name} is in one or two turns, so parts were held out "
                "instead of whole turns. That makes the test on their own speech kinder.",
            )
        )
        return [
            Spoken(each.turn, part)
            for each in turns
            for part in np.array_split(each.speech, max(1, round(4 * each.seconds / total_s)))
        ]


def _folds(turns: Sequence[Spoken]) -> list[list[Spoken]]:
    """Groups of whole turns, each at one distance."""
    folds = []
    for distance in DISTANCES:
        there = [each for each in turns if each.turn.distance == distance]
        folds += [there[first::MAX_FOLDS] for first in range(min(MAX_FOLDS, len(there)))]
    return folds


def _cuts(fold: Sequence[Spoken], mock_s: float | None) -> list[tuple[Spoken, list[np.ndarray]]]:
    """Mock utterances run on from turn to turn of a fold, so that little speech is wasted.

    A fold that is shorter than one stands in whole, which makes a harder test.
    """
    if mock_s is None:
        return [(each, cut(each.speech, None)) for each in fold]
    speech = np.concatenate([each.speech for each in fold])
    whole = [speech] if len(speech) >= MIN_SPEECH_S * RATE_HZ else []
    return [(fold[0], cut(speech, mock_s) or whole)]
