"""Annotated counts as a system: the shares of variants, and the rates of fillers and the like."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from analysis.cache import Arrays
from analysis.spans import Span, intersect, total_s
from analysis.systems.base import RATE_HZ, Scorer, Speech, System, Training

VARIABLES, VARIANTS = 32, 8
LEAST_SPEAKERS = 10


class Counts(System):
    """A vector holds, for each variable, the minutes examined for a rate and each variant's count.

    The last variant's place takes all the rarer ones.
    """

    name = "counts"
    version = 2
    title = "Annotated counts"
    description = (
        "How often each variant of a sound, and each filler, was heard, weighed against how the "
        "population's speakers differ."
    )
    default = False
    needs_labels = True

    def extract(self, speech: Speech) -> Arrays:
        from analysis.phonetics.counting import tallies
        from analysis.phonetics.segments import Timeline

        timeline = Timeline(speech.source.spans, len(speech.samples) / RATE_HZ)
        found = tallies(speech.source.tiers, timeline)
        heard = [(name, each) for name, t in found.items() for each in t.variants.elements()]
        rates = [name for name, tally in found.items() if tally.is_rate]
        if not heard and not rates:
            return {}
        # The labels cover only the first of several files that were joined.
        examined = intersect(speech.spans, [Span(0, timeline.offsets_s[-1])])
        return {
            "tokens": np.array(heard, str).reshape(-1, 2),
            "rates": np.array(rates, str),
            "minutes": np.array(total_s(examined) / 60),
        }

    def background(self, features: Sequence[Arrays]) -> Arrays:
        heard = Counter(tuple(row) for part in features for row in part["tokens"].tolist())
        ranked = sorted(heard, key=lambda pair: (-heard[pair], pair))
        layout = []
        for variable in list(dict.fromkeys(name for name, _ in ranked))[:VARIABLES]:
            variants = [variant for name, variant in ranked if name == variable]
            layout.append([variable, *variants, *[""] * VARIANTS][:VARIANTS])
        return {"layout": np.array(layout, str).reshape(-1, VARIANTS)}

    def vector(self, background: Arrays, features: Arrays) -> np.ndarray:
        table = np.zeros((VARIABLES, 1 + VARIANTS))
        for row, (variable, *variants) in zip(table, background["layout"].tolist(), strict=False):
            row[0] = features["minutes"] if variable in features["rates"] else 0
            for variant in features["tokens"][features["tokens"][:, 0] == variable, 1]:
                row[1 + variants.index(variant) if variant in variants else -1] += 1
        return table.ravel()

    def pool(self, vectors: np.ndarray) -> np.ndarray:
        return vectors.sum(axis=0)

    def fit(self, training: Training) -> Scorer:
        owns = training.speakers == np.unique(training.speakers)[:, None]
        scorers = [_scorers(rows) for rows in _by_variable(owns @ training.vectors)]

        def score(questioned: np.ndarray, known: np.ndarray) -> np.ndarray:
            sides = zip(scorers, _by_variable(questioned), _by_variable(known), strict=True)
            parts = (each(left, right) for own, left, right in sides for each in own)
            return sum(parts, np.zeros((len(questioned), len(known))))

        return score


def _by_variable(vectors: np.ndarray) -> np.ndarray:
    return vectors.astype(float).reshape(len(vectors), VARIABLES, -1).swapaxes(0, 1)


def _scorers(speakers: np.ndarray) -> list[Callable[[np.ndarray, np.ndarray], np.ndarray]]:
    """The models that one variable's rows, one a speaker, are enough for."""
    from analysis.phonetics.count_models import DirichletMultinomial, PoissonGamma

    minutes, counts = speakers[:, 0], speakers[:, 1:]
    totals, scorers = counts.sum(axis=1), []
    if np.count_nonzero(totals) >= LEAST_SPEAKERS and np.count_nonzero(counts.sum(axis=0)) > 1:
        shares = DirichletMultinomial.fit(counts[totals > 0])
        scorers.append(lambda left, right: shares.log_lr(left[:, 1:], right[:, 1:]))
    if np.count_nonzero(minutes) >= LEAST_SPEAKERS and totals.any():
        rates = PoissonGamma.fit(totals[minutes > 0], minutes[minutes > 0])

        def timed(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return rows[:, 1:].sum(axis=1) * (rows[:, 0] > 0), rows[:, 0]

        scorers.append(lambda left, right: rates.log_lr(*timed(left), *timed(right)))
    return scorers
