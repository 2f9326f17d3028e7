"""A closed-set case from its marks to its findings. Every choice is made before any disputed
stretch is scored, and no stretch's LR depends on which others are asked about."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from analysis.closedset import doubts
from analysis.closedset.conclusion import against_rest, cautious
from analysis.closedset.material import Material, Spoken
from analysis.closedset.pair import Kind, NoLikelihoodRatio, PairSystem
from analysis.closedset.pieces import MIN_SPEECH_S, Pieces, mock_length_s
from analysis.closedset.population import develop
from analysis.closedset.request import Request
from analysis.closedset.results import (
    CandidateSpeech,
    Evidence,
    Finding,
    Outcome,
    Reading,
)
from analysis.closedset.scene import DISTANCES, arrange
from analysis.comparison.record import provenance
from analysis.comparison.settings import Settings
from analysis.errors import Caveat, Refusal
from analysis.runtime import Runtime
from analysis.systems.embedding import Embedding

NO_REASON = Caveat(
    "no_reason",
    "No reason is recorded why nobody else could have spoken. The LR says nothing about anyone "
    "but the candidates.",
)


def evaluate(request: Request, runtime: Runtime) -> Outcome:
    scene = arrange(request.recordings)
    material = Material(scene, runtime)
    kinds = list(dict.fromkeys(kind for each in material.disputed for kind in _kinds(each)))
    if not kinds:
        raise Refusal(_too_short(max(material.disputed, key=lambda each: each.seconds)).text)
    development = develop(request, scene, kinds, runtime)

    wanted = [(kind, names) for kind in kinds for names in combinations(scene.candidates, 2)]
    systems: dict[tuple[Kind, tuple[str, str]], PairSystem | Caveat] = {}
    for kind, names in wanted:
        runtime.progress("Calibrating and testing", len(systems) / len(wanted))
        try:
            stand_ins = development.stand_ins.get(kind, [])
            systems[kind, names] = PairSystem(material, names, kind, stand_ins)
        except NoLikelihoodRatio as obstacle:
            systems[kind, names] = obstacle.reason
    fitted = [system for system in systems.values() if isinstance(system, PairSystem)]
    if not fitted:
        raise Refusal(next(each.text for each in systems.values() if isinstance(each, Caveat)))

    def evidence(kind: Kind, names: tuple[str, str], utterance: Pieces) -> Evidence:
        system = systems[kind, names]
        if isinstance(system, Caveat):
            return Evidence(*names, no_lr=system)
        return system.evidence(utterance, fitted.index(system))

    findings: list[Finding] = []
    for spoken in material.disputed:
        runtime.progress("Scoring the disputed speech", len(findings) / len(material.disputed))
        readings, caveats = [], []
        for kind in _kinds(spoken):
            utterance = Pieces.of(material.measure(spoken.turn, [spoken.speech]), alike=True)
            pairs = [evidence(kind, pair, utterance) for pair in combinations(scene.candidates, 2)]
            rest = [against_rest(name, pairs) for name in scene.candidates if len(pairs) > 1]
            readings.append(Reading(kind.distance, pairs, rest))
            caveats += doubts.unlike_everyone(material, kind, utterance)
        findings.append(_finding(spoken, readings, list(dict.fromkeys(caveats))))

    caveats = [*material.caveats, *development.caveats, *doubts.other_recordings(scene, runtime)]
    return Outcome(
        findings,
        [_candidate(name, turns) for name, turns in material.candidates.items()],
        [system.validation for system in fitted],
        development.conditions,
        list(dict.fromkeys(caveats if request.reason.strip() else [NO_REASON, *caveats])),
        development.excluded,
        replace(
            provenance(Settings(), [Embedding()], runtime),
            settings={"reason": request.reason, "case_speakers": list(request.case_speakers)},
            systems=[system.name for system in material.systems],
        ),
    )


def _kinds(spoken: Spoken) -> list[Kind]:
    mock_s, turn = mock_length_s(spoken.seconds), spoken.turn
    distances = [turn.distance] if turn.distance else DISTANCES
    return [Kind(turn.effort, distance, mock_s) for distance in distances] if mock_s else []


def _too_short(spoken: Spoken) -> Caveat:
    return Caveat(
        "too_short",
        f"The disputed stretch at {spoken.turn.source.spans[0].start_s:.2f} s holds "
        f"{spoken.seconds:.2f} s of speech, and an LR needs {MIN_SPEECH_S:g} s. Check its marks.",
    )


def _finding(spoken: Spoken, readings: list[Reading], caveats: list[Caveat]) -> Finding:
    turn, leading = spoken.turn, [reading.pairs[0] for reading in readings]
    obstacles = [pair.no_lr for pair in leading if pair.no_lr] if readings else [_too_short(spoken)]
    return Finding(
        turn.source.name,
        *turn.source.spans[0],
        round(spoken.seconds, 2),
        turn.distance,
        turn.effort,
        cautious([pair.log10_lr for pair in leading]),
        obstacles[0] if obstacles else None,
        readings,
        caveats,
    )


def _candidate(name: str, turns: Sequence[Spoken]) -> CandidateSpeech:
    near_s, far_s = (sum(s.seconds for s in turns if s.turn.distance == d) for d in DISTANCES)
    return CandidateSpeech(name, len(turns), round(near_s, 1), round(far_s, 1))
