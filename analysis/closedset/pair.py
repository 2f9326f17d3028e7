"""The final system for two candidates: fitted and validated before any disputed speech is seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from analysis.calibration import calibrate_many, speaker_indices
from analysis.closedset.conclusion import bound, fuse
from analysis.closedset.development import DevelopmentPairs, Role, StandIn
from analysis.closedset.material import MIN_FOLDS, Material
from analysis.closedset.own_speech import Fit, mock_trials, pair_scores
from analysis.closedset.pieces import Pieces
from analysis.closedset.results import Compensated, Evidence, PairValidation, Training, Validity
from analysis.closedset.scene import Distance, Effort
from analysis.closedset.scorer import Scorer, fit_scorer
from analysis.closedset.systems import PUBLISHED, System
from analysis.errors import Caveat
from analysis.interval import Interval, resample_speakers
from analysis.metrics import balanced, summarise

SEED = 0
DECIMALS = 5
FEW_MOCKS = 5
WORSE_CLLR = 0.3


class NoLikelihoodRatio(Exception):
    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.reason = Caveat(code, text)


@dataclass(frozen=True)
class Kind:
    """Disputed stretches of one kind share their calibration and validation."""

    effort: Effort
    distance: Distance
    mock_s: float


@dataclass(frozen=True)
class Design:
    """How the pair is scored and what calibrates it. `draws` resample the training's units."""

    fit: Fit
    training: Training
    draws: np.ndarray
    own: Validity
    development: Validity | None = None
    compensations: list[Compensated] = field(default_factory=list)


class PairSystem:
    def __init__(
        self, material: Material, names: tuple[str, str], kind: Kind, stand_ins: Sequence[StandIn]
    ) -> None:
        self.names, systems = names, material.systems
        self.voices, mocks = zip(*(_speech(material, name, kind) for name in names), strict=True)
        if stand_ins:
            design = _on_development(systems, self.voices, mocks, stand_ins)
        else:
            _require_alike_speech(names, mocks, kind)
            design = _on_own_speech(systems, self.voices, mocks)
        training, self.fit = design.training, design.fit
        self.fusion = fuse(training)
        self.singly = [fuse(training, slice(i, i + 1)) for i in range(len(systems))]
        self.repeats = calibrate_many(
            training.scores, training.first_spoke, training.units, design.draws
        )
        naive = mock_trials(_uncompensated([PUBLISHED]), self.voices, mocks)
        (self.naive,) = naive.calibrate(naive.scores(None), np.ones((1, len(naive.folds))))

        mismatched = not all(voice.alike.all() for voice in self.voices)
        alike = (int(mocks[0].alike.sum()), int(mocks[1].alike.sum()))
        self.validation = PairValidation(
            *names,
            kind.distance,
            kind.effort,
            kind.mock_s,
            mismatched,
            bound(training, (design.development or design.own).log10_lr),
            design.own,
            alike,
            design.development,
            len(stand_ins),
            design.compensations,
            _caveats(dict(zip(names, alike, strict=True)), kind, mismatched, design),
            training,
        )

    def evidence(self, utterance: Pieces, validation: int) -> Evidence:
        tests = (self.validation.own, self.validation.development)
        if (worst := max(test.metrics.cllr for test in tests if test)) >= 1:
            text = (
                f"On held-out speech the system does no better than chance (Cllr {worst:.2f}) at "
                f"telling {self.names[0]} from {self.names[1]}. Mark more of their speech."
            )
            return Evidence(*self.names, validation=validation, no_lr=Caveat("chance", text))
        bounds = self.validation.bounds
        (scores,) = pair_scores(self.fit, self.voices, utterance)
        log10_lr = float(self.fusion.apply(scores)[0])
        naive = self.naive.apply(pair_scores(_uncompensated([PUBLISHED]), self.voices, utterance))
        return Evidence(
            *self.names,
            log10_lr=bounds.clip(log10_lr),
            interval=Interval.of([fit.apply(scores) for fit in self.repeats]).within(bounds),
            unbounded_log10_lr=log10_lr,
            capped=bounds.caps(log10_lr),
            systems=[bounds.clip(f.apply(s)[0]) for f, s in zip(self.singly, scores, strict=True)],
            scores=scores.tolist(),
            uncompensated_log10_lr=bounds.clip(naive[0]),
            validation=validation,
        )


def _on_development(
    systems: Sequence[System],
    voices: Sequence[Pieces],
    mocks: Sequence[Pieces],
    stand_ins: Sequence[StandIn],
) -> Design:
    pairs = DevelopmentPairs(stand_ins, (Role.of(voices[0]), Role.of(voices[1])))
    methods, columns, tables = zip(*map(pairs.compensate, systems), strict=True)
    everyone = [each.speech for each in stand_ins]
    scorers = [fit_scorer(s, method, everyone) for s, method in zip(systems, methods, strict=True)]
    scores, units = np.column_stack(columns).round(DECIMALS), speaker_indices(pairs.speakers)
    counts = [1.0] * (units.max() + 1)
    training = Training(scores.tolist(), pairs.first_spoke.tolist(), units.tolist(), counts)
    own = mock_trials(lambda _: scorers, voices, mocks)
    return Design(
        lambda _: scorers,
        training,
        resample_speakers(pairs.first_spoke, units, SEED),
        _validity(fuse(training).apply(own.scores(None)), own.first_spoke),
        _validity(pairs.cross_validate(scores), pairs.first_spoke),
        [row for table in tables for row in table],
    )


def _on_own_speech(
    systems: Sequence[System], voices: Sequence[Pieces], mocks: Sequence[Pieces]
) -> Design:
    fit = _uncompensated(systems)
    own = mock_trials(fit, voices, mocks)
    scores, (counts,) = own.scores(None).round(DECIMALS), own.weights(np.ones((1, len(own.folds))))
    return Design(
        fit,
        Training(scores.tolist(), own.first_spoke.tolist(), own.units.tolist(), counts.tolist()),
        own.weights(own.resample(SEED)),
        _validity(own.cross_validate(), own.first_spoke),
    )


def _uncompensated(systems: Sequence[System]) -> Fit:
    def fit(voices: Sequence[Pieces]) -> list[Scorer]:
        return [fit_scorer(system, "none", voices) for system in systems]

    return fit


def _speech(material: Material, name: str, kind: Kind) -> tuple[Pieces, Pieces]:
    voice = material.pieces(name, kind.effort, kind.distance, None)
    mocks = material.pieces(name, kind.effort, kind.distance, kind.mock_s)
    if not voice or not mocks or min(len(set(each.folds)) for each in (voice, mocks)) < MIN_FOLDS:
        raise NoLikelihoodRatio(
            "too_few_turns",
            f"{name} has fewer than {MIN_FOLDS} undisputed turns in a {kind.effort} voice with a "
            "second or more of speech, so nothing can be tested. Mark more.",
        )
    return voice, mocks


def _require_alike_speech(names: Sequence[str], mocks: Sequence[Pieces], kind: Kind) -> None:
    for name, own in zip(names, mocks, strict=True):
        if not own.alike.any():
            raise NoLikelihoodRatio(
                "unmeasured_bias",
                f"{name} has no undisputed {kind.distance} speech, so the bias that distance "
                "causes cannot be measured. Mark some, or give a population.",
            )


def _validity(log10_lr: np.ndarray, first_spoke: np.ndarray) -> Validity:
    return Validity(
        summarise(log10_lr, first_spoke),
        float(balanced(first_spoke) @ log10_lr),
        log10_lr.round(DECIMALS).tolist(),
        first_spoke.tolist(),
    )


def _caveats(alike: dict[str, int], kind: Kind, mismatched: bool, design: Design) -> list[Caveat]:
    own, development = design.own, design.development
    caveats = [
        Caveat(
            "few_alike_mocks",
            f"{name} has {count} {kind.distance} mock utterance{'s' * (count != 1)}, so the test "
            f"on their own speech says little about how they fare when {kind.distance}.",
        )
        for name, count in alike.items()
        if count < FEW_MOCKS
    ]
    if mismatched and not development:
        text = (
            "The candidates' distances differ, and with no population the bias was corrected only "
            f"from their own {kind.distance} speech. A population would measure and compensate it."
        )
        caveats.append(Caveat("no_population", text))
    if development and own.metrics.cllr > development.metrics.cllr + WORSE_CLLR:
        text = (
            f"The system does worse on {' and '.join(alike)} (Cllr {own.metrics.cllr:.2f}) than on "
            f"the development pairs ({development.metrics.cllr:.2f}), so the LR may be overstated."
        )
        caveats.append(Caveat("worse_than_development", text))
    return caveats
