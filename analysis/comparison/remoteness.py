"""Whether a voice lies far outside the population.

Two strangers who share a trait that the population lacks look both similar and rare, so their
likelihood ratio would be large and wrong.
"""

import numpy as np

from analysis.cache import Arrays
from analysis.comparison.crossvalidation import ValidatedSystem
from analysis.comparison.preparation import Prepared
from analysis.errors import Caveat
from analysis.systems.base import Extractor, Speech
from analysis.systems.f0 import pitch_of


class Profile(Extractor):
    name = "profile"

    def extract(self, speech: Speech) -> Arrays:
        voiced_hz = speech.shared(pitch_of).voiced_hz
        return {"f0": np.log2(np.median(voiced_hz))[None]} if len(voiced_hz) else {}


PROFILE = Profile()


class Range:
    def __init__(self, system: ValidatedSystem) -> None:
        self.store = system.fittings[0].store
        found = [self.store.features(each.prepared, PROFILE) for each in system.design.questioned]
        self.f0 = np.array([each["f0"][0] for each in found if each])
        self.seen: dict[str, Arrays] = {}

    def objection(self, questioned: Prepared, known: list[Prepared]) -> Caveat | None:
        if questioned.key not in self.seen:
            self.seen[questioned.key] = self.store.features(questioned, PROFILE)
        own = self.seen[questioned.key]
        if own and abs(own["f0"][0] - self.f0.mean()) > 3.5 * self.f0.std():
            text = (
                f"The voice in {questioned.excerpt.name} lies far outside the population's range, "
                "so no likelihood ratio is given. Choose a population that it could belong to."
            )
            return Caveat("outside_population", text)
        return None
