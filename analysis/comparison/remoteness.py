"""Whether a voice lies far outside the population.

Two strangers who share a trait that the population lacks look both similar and rare, so their
likelihood ratio would be large and wrong. A voice is placed by its pitch and, with a speaker
model, by how like the other speakers it sounds, each against the population's left-out members.
No line parts such strangers cleanly from unusual members, so the upper bound falls on the way out.
"""

from collections.abc import Sequence

import numpy as np

from analysis.cache import Arrays
from analysis.comparison.crossvalidation import ValidatedSystem
from analysis.comparison.design import Reference
from analysis.comparison.preparation import Prepared
from analysis.errors import Caveat
from analysis.systems.base import Extractor, Speech
from analysis.systems.f0 import MIN_VOICED_FRAMES, pitch_of

# In robust standard deviations. The harm comes when both voices lie out the same way, and two
# recordings also place a voice more surely than one, so a pair is stopped sooner.
FAR_ALONE, FAR_TOGETHER, UNUSUAL = 3.0, 2.1, 1.25
# A small population may be narrow by chance: octaves of pitch, and cosine of likeness.
LEAST_SPREADS = np.array([0.17, 0.02])


class Profile(Extractor):
    """It is measured whichever systems are chosen, so that no choice turns the check off."""

    name = "profile"
    version = 2

    def extract(self, speech: Speech) -> Arrays:
        voiced_hz = speech.shared(pitch_of).voiced_hz
        enough = len(voiced_hz) >= MIN_VOICED_FRAMES
        return {"octaves": np.log2(np.median(voiced_hz))} if enough else {}


PROFILE = Profile()


class Range:
    def __init__(self, system: ValidatedSystem) -> None:
        self._questioned = _Side(system, system.design.questioned)
        self._known = _Side(system, system.design.known)

    def objection(self, questioned: Prepared, known: Sequence[Prepared]) -> Caveat | None:
        alone, together = self._distances(questioned, known)
        if alone < FAR_ALONE and (alone < UNUSUAL or together < FAR_TOGETHER):
            return None
        text = (
            f"The voice in {questioned.excerpt.name} lies far outside the range of the "
            "population's voices, so no likelihood ratio is given. Choose a population that it "
            "could belong to: check the sex, age and language."
        )
        return Caveat("outside_population", text)

    def bound_share(self, questioned: Prepared, known: Sequence[Prepared]) -> float:
        """How much of the upper bound holds for this pair, from 1 down to 0."""
        together = self._distances(questioned, known)[1]
        return float(np.interp(together, [UNUSUAL, FAR_TOGETHER], [1, 0]))

    def _distances(self, questioned: Prepared, known: Sequence[Prepared]) -> tuple[float, float]:
        own = self._questioned.place(questioned)
        other = np.mean([self._known.place(each) for each in known], axis=0)
        return _distance(own), _distance((own + other) / 2)


class _Side:
    """The population in one condition. NaN stands for what could not be measured."""

    def __init__(self, system: ValidatedSystem, references: Sequence[Reference]) -> None:
        self._store = system.fittings[0].store
        self._model = next((f.system for f in system.fittings if f.system.needs_model), None)
        self._places: dict[str, np.ndarray] = {}
        usable = [each for each in references if not each.prepared.problem]
        vectors = np.array([self._direction(each.prepared) for each in usable])
        _, speakers, counts = np.unique([r.speaker for r in usable], False, True, True)
        sums = np.zeros((len(counts), vectors.shape[1]))
        np.add.at(sums, speakers, vectors)
        others = (sums.sum(0) - sums) / (len(vectors) - counts)[:, None]
        self._centre = vectors.mean(0)
        self._ranges = [
            _robust(np.array([self._octaves(each.prepared) for each in usable])),
            _robust(-(vectors * others[speakers]).sum(1)),
        ]

    def place(self, recording: Prepared) -> np.ndarray:
        """How high its pitch is, and how unlike the population it sounds, in spreads."""
        if recording.key not in self._places:
            values = self._octaves(recording), -self._direction(recording) @ self._centre
            middles, spreads = np.array(self._ranges).T
            self._places[recording.key] = (values - middles) / np.maximum(spreads, LEAST_SPREADS)
        return self._places[recording.key]

    def _octaves(self, recording: Prepared) -> float:
        return float(self._store.features(recording, PROFILE).get("octaves", np.nan))

    def _direction(self, recording: Prepared) -> np.ndarray:
        if self._model is None:
            return np.array([np.nan])
        vector = self._model.vector({}, self._store.features(recording, self._model))
        return vector / np.linalg.norm(vector)


def _robust(values: np.ndarray) -> tuple[float, float]:
    """The median, and the spread that a few odd voices do not widen."""
    values = values[np.isfinite(values)]
    if not len(values):
        return np.nan, np.nan
    middle = np.median(values)
    return middle, 1.48 * np.median(np.abs(values - middle))


def _distance(place: np.ndarray) -> float:
    measured = [value for value in (abs(place[0]), place[1]) if np.isfinite(value)]
    return sum(measured) / max(len(measured), 1)
