"""Development pairs: population speakers cast as the two candidates, to measure the bias that
distance causes, choose a compensation, and calibrate and bound the final system.

Speakers are paired within blocks, and nothing fitted for a block has seen any of its speakers.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from analysis.calibration import calibrate_many
from analysis.closedset.pieces import PIECE_S, Pieces
from analysis.closedset.results import COMPENSATIONS, Compensated
from analysis.closedset.scorer import fit_scorer
from analysis.closedset.systems import System
from analysis.errors import Refusal
from analysis.metrics import balanced, cllr, cllr_min

BLOCKS = 4
VOICE_PIECES = 8


@dataclass(frozen=True)
class StandIn:
    """A population speaker: `speech` at both distances if the case has both, and `mocks` at the
    disputed one, from another recording session."""

    sex: str
    speech: Pieces
    mocks: Pieces


@dataclass(frozen=True)
class Role:
    """How many pieces a candidate's model has, and how many are at the disputed distance."""

    pieces: int
    alike: int

    @classmethod
    def of(cls, voice: Pieces) -> "Role":
        alike_s, apart_s = voice.seconds(alike=True), voice.seconds(alike=False)
        pieces = int(np.clip((alike_s + apart_s) // PIECE_S, 2, VOICE_PIECES))
        alike = round(pieces * alike_s / (alike_s + apart_s))
        return cls(pieces, int(np.clip(alike, alike_s > 0, pieces - (apart_s > 0))))

    def matched(self) -> "Role":
        return Role(self.pieces, self.pieces)

    def cast(self, speech: Pieces) -> Pieces:
        alike, apart = np.flatnonzero(speech.alike), np.flatnonzero(~speech.alike)
        # The two distances may hold the same words, so each is taken from a different place.
        later = apart[: self.pieces][::-1][: self.pieces - self.alike]
        return speech.take(np.concatenate([alike[: self.alike], later]))


class DevelopmentPairs:
    """A trial is a mock utterance by one of two stand-ins of the same sex."""

    def __init__(self, stand_ins: Sequence[StandIn], roles: tuple[Role, Role]) -> None:
        self.stand_ins, self.roles = sorted(stand_ins, key=lambda each: each.sex), roles
        self.blocks = np.arange(len(stand_ins)) % BLOCKS
        self.mocks = Pieces.join([each.mocks for each in self.stand_ins])
        owners = np.repeat(np.arange(len(stand_ins)), [len(s.mocks) for s in self.stand_ins])
        trials = np.array(
            [
                (first, second, mock)
                for first, second in permutations(range(len(stand_ins)), 2)
                if self.blocks[first] == self.blocks[second]
                and self.stand_ins[first].sex == self.stand_ins[second].sex
                for mock in np.flatnonzero((owners == first) | (owners == second))
            ]
        ).reshape(-1, 3)
        self.speakers, self._mock = trials[:, :2], trials[:, 2]
        self.first_spoke = owners[self._mock] == self.speakers[:, 0]
        self._block = self.blocks[self.speakers[:, 0]]
        if len(np.unique(self._block)) < BLOCKS:
            raise Refusal("Too few population speakers share a sex to be paired. Add speakers.")

    @property
    def mismatched(self) -> bool:
        return any(role != role.matched() for role in self.roles)

    def scores(self, system: System, method: str) -> tuple[np.ndarray, np.ndarray]:
        """Every trial's score with the voices as in the case, and with no mismatch."""
        roles = [*self.roles, *(role.matched() for role in self.roles)]
        table = {role: np.zeros((len(self.stand_ins), len(self.mocks))) for role in roles}
        for block in range(BLOCKS):
            others = [self.stand_ins[i].speech for i in np.flatnonzero(self.blocks != block)]
            scorer, heard = (
                fit_scorer(system, method, others),
                np.unique(self._mock[self._block == block]),
            )
            features = scorer.features(self.mocks.take(heard))
            for index in np.flatnonzero(self.blocks == block):
                for role, rows in table.items():
                    voice = role.cast(self.stand_ins[index].speech)
                    rows[index, heard] = scorer.score(voice, features)
        found = [table[role][self.speakers[:, i % 2], self._mock] for i, role in enumerate(roles)]
        return found[0] - found[1], found[2] - found[3]

    def cross_validate(
        self, scores: np.ndarray, trained_on: np.ndarray | None = None
    ) -> np.ndarray:
        """Log10 LRs, each block's by a calibration of the other blocks' `trained_on` scores."""
        kept = self.blocks[np.unique(self.speakers)] != np.arange(BLOCKS)[:, None]
        training = scores if trained_on is None else trained_on
        log10_lr = np.empty(len(scores))
        for block, fit in enumerate(
            calibrate_many(training, self.first_spoke, self.speakers, kept)
        ):
            log10_lr[self._block == block] = fit.apply(scores[self._block == block])
        return log10_lr

    def compensate(self, system: System) -> tuple[str, np.ndarray, list[Compensated]]:
        """The best method, its scores, and how each method fared.

        The choice is by Cllr_min, since the last calibration removes any offset that is left.
        """
        if not self.mismatched:
            return "none", self.scores(system, "none")[0], []
        scores, lrs, shifts = {}, {}, {}
        for method in ("none", "mapping", "cldf"):
            scores[method], matched = self.scores(system, method)
            lrs[method] = self.cross_validate(scores[method], matched)
            shifts[method] = lrs[method] - self.cross_validate(matched)
        others = balanced(self.first_spoke, self._block != np.arange(BLOCKS)[:, None])
        offset = (others @ shifts["none"])[self._block]
        scores["offset"] = scores["none"]
        lrs["offset"], shifts["offset"] = lrs["none"] - offset, shifts["none"] - offset

        best = min(("mapping", "offset", "cldf"), key=lambda m: cllr_min(lrs[m], self.first_spoke))
        lrs["final"] = self.cross_validate(scores[best])
        shifts["final"] = lrs["final"] - (lrs[best] - shifts[best])
        table = [
            Compensated(
                system.name,
                method,
                float(balanced(self.first_spoke) @ shifts[method]),
                cllr(lrs[method], self.first_spoke),
                cllr_min(lrs[method], self.first_spoke),
                chosen=method == best,
            )
            for method in COMPENSATIONS
        ]
        return best, scores[best], table
