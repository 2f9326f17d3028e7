"""The population at the case's two distances: really recorded at them, or simulated."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from analysis.audio.decode import blocks
from analysis.audio.sound import Sound
from analysis.audio.speech import VERSION as VAD_VERSION
from analysis.cache import Arrays, digest
from analysis.closedset.development import VOICE_PIECES, StandIn
from analysis.closedset.pieces import PIECE_S, Pieces, cut, net_speech
from analysis.closedset.scene import Distance
from analysis.closedset.systems import RATE_HZ, Moments, System, available
from analysis.comparison.results import Exclusion
from analysis.conditions import simulation
from analysis.conditions.recipe import Recipe
from analysis.errors import Refusal
from analysis.runtime import Runtime
from analysis.sources import Member, Source

MAX_SPEAKERS = 40
MOCKS = 6
VOICE_READ_S, MOCK_READ_S = 1.2 * VOICE_PIECES * PIECE_S, 18.0
DISTANCE_COLUMN = "distance"

# For each distance and length of mock utterance (None for the voice's own pieces): its moments.
Measured = dict[tuple[Distance, float | None], dict[str, Moments]]


@dataclass(frozen=True)
class Speaker:
    """Recordings at each distance: `mocks` share no recording session with `speech`."""

    name: str
    sex: str
    speech: dict[Distance, list[Source]]
    mocks: dict[Distance, list[Source]]


def really_recorded(population: Sequence[Member]) -> bool:
    return {"near", "far"} <= {_distance(member) for member in population}


def _distance(member: Member) -> str:
    return member.metadata.get(DISTANCE_COLUMN, "").strip().lower()


def choose_speakers(population: Sequence[Member], distances: Sequence[Distance]) -> list[Speaker]:
    """Speakers with two recording sessions, in an order that has nothing to do with the case."""
    real = really_recorded(population)
    grouped: dict[str, list[Member]] = defaultdict(list)
    for member in sorted(population, key=lambda m: (m.session, m.source.sha256)):
        grouped[member.speaker].append(member)
    speakers = []
    for name in sorted(grouped, key=digest):
        speech, mocks = {}, {}
        there = {d: [m for m in grouped[name] if not real or _distance(m) == d] for d in distances}
        used = {members[0].session for members in there.values() if members}
        heard = {m.source.sha256 for m in grouped[name] if m.session in used}
        for distance, members in there.items():
            speech[distance] = [m.source for m in members if m.session == members[0].session]
            mocks[distance] = [m.source for m in members if m.source.sha256 not in heard]
        if all(speech.values()) and any(mocks.values()):
            speakers.append(Speaker(name, grouped[name][0].metadata.get("sex", ""), speech, mocks))
    return speakers[:MAX_SPEAKERS]


class StandIns:
    """`mock_lengths` names every distance and length that a disputed stretch needs."""

    def __init__(
        self,
        speakers: Sequence[Speaker],
        recipes: Mapping[Distance, Recipe],
        mock_lengths: Mapping[Distance, Sequence[float]],
        runtime: Runtime,
    ) -> None:
        work = partial(
            _measure_speaker,
            recipes=recipes,
            mock_lengths=mock_lengths,
            runtime=Runtime(runtime.cache, runtime.speaker_model),
        )
        found = runtime.map(work, speakers, stage="Preparing the development speakers")
        self._distances = list(recipes)
        self._measured = [
            (s, m) for s, m in zip(speakers, found, strict=True) if isinstance(m, dict)
        ]
        self.excluded = [each for each in found if isinstance(each, Exclusion)]

    def at(self, distance: Distance, mock_s: float) -> list[StandIn]:
        return [
            StandIn(
                speaker.sex,
                Pieces.join(
                    [Pieces.of(parts[d, None], alike=d == distance) for d in self._distances]
                ),
                Pieces.of(parts[distance, mock_s], alike=True),
            )
            for speaker, parts in self._measured
            if parts[distance, mock_s]
        ]


def _measure_speaker(
    speaker: Speaker,
    *,
    recipes: Mapping[Distance, Recipe],
    mock_lengths: Mapping[Distance, Sequence[float]],
    runtime: Runtime,
) -> Measured | Exclusion:
    @cache
    def speech(source: Source, distance: Distance, read_s: float) -> np.ndarray:
        sound = Sound(_opening(source, read_s), RATE_HZ)
        seed = f"{source.sha256}:{distance}"
        return net_speech(
            simulation.simulate(sound, recipes[distance], seed, runtime.cache).samples
        )

    def measure(system: System, source: Source, distance: Distance, mock_s: float | None) -> Arrays:
        wanted, read_s = (MOCKS, MOCK_READ_S) if mock_s else (VOICE_PIECES, VOICE_READ_S)

        def compute() -> Arrays:
            pieces = cut(speech(source, distance, read_s), mock_s)[:wanted]
            return system.measure(pieces, runtime.speaker_model)._asdict() if pieces else {}

        key = [
            system.key(runtime.speaker_model),
            simulation.VERSION,
            VAD_VERSION,
            recipes[distance].key,
            distance,
            mock_s,
        ]
        return runtime.cache.get(source, key, compute)

    def gather(
        sources: list[Source], distance: Distance, mock_s: float | None
    ) -> dict[str, Moments]:
        wanted, found = MOCKS if mock_s else VOICE_PIECES, {}
        for system in available(runtime.speaker_model):
            parts: list[Moments] = []
            for source in sources:
                if sum(len(part.seconds) for part in parts) >= wanted:
                    break
                if arrays := measure(system, source, distance, mock_s):
                    parts.append(Moments(**arrays))
            if parts:
                found[system.name] = Moments.join(parts).take(slice(wanted))
        return found

    measured: Measured = {}
    try:
        for distance in recipes:
            measured[distance, None] = gather(speaker.speech[distance], distance, None)
            if not measured[distance, None]:
                return Exclusion(
                    speaker.name, "No speech was found in the first recording session."
                )
            for mock_s in mock_lengths.get(distance, ()):
                measured[distance, mock_s] = gather(speaker.mocks[distance], distance, mock_s)
    except Refusal as refusal:
        return Exclusion(speaker.name, str(refusal))
    return measured


def _opening(source: Source, seconds: float) -> np.ndarray:
    parts, wanted = [], round(seconds * RATE_HZ)
    for block in blocks(source, RATE_HZ):
        parts.append(block)
        if sum(map(len, parts)) >= wanted:
            break
    return np.concatenate(parts)[:wanted]
