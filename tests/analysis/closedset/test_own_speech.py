import numpy as np
import pytest

from analysis.closedset.conclusion import against_rest, cautious
from analysis.closedset.own_speech import mock_trials
from analysis.closedset.pieces import Pieces
from analysis.closedset.results import Evidence
from analysis.closedset.scorer import Scorer
from analysis.closedset.systems import PUBLISHED
from analysis.interval import Interval
from tests.analysis.closedset.voices import pieces


def trials(voices, mocks):
    return mock_trials(lambda _: [Scorer(PUBLISHED)], voices, mocks)


def test_a_mock_utterance_is_tested_without_its_own_turn():
    rng = np.random.default_rng(0)
    voices, mocks = ([pieces(rng, at, 5, alike=True) for at in (0, 0.3)] for _ in range(2))
    before = trials(voices, mocks).cross_validate()
    voices[0].moments["published"].means[2] += 1
    moved = np.abs(trials(voices, mocks).cross_validate() - before)
    assert moved[2] < 1e-9 < np.delete(moved, 2).min()


def test_a_few_near_turns_carry_half_of_their_speakers_weight():
    rng = np.random.default_rng(0)
    far = Pieces.join([pieces(rng, 0, 1, alike=True), pieces(rng, 0, 9, alike=False)])
    both = [far, pieces(rng, 1, 10, alike=True)]
    (weights,) = trials(both, both).weights(np.ones((1, 20)))
    assert weights[0] == pytest.approx(weights[1:10].sum())
    assert weights.sum() == pytest.approx(20)


def test_one_against_the_rest_follows_from_the_likelihoods():
    likelihood = {"A": 8, "B": 1, "C": 3}
    pairs = []
    for first, second in ("AB", "AC", "BC"):
        value = np.log10(likelihood[first] / likelihood[second])
        pairs.append(Evidence(first, second, value, Interval(value - 0.1, value + 0.2)))
    found = [against_rest(name, pairs) for name in "ABC"]
    assert [10**each.log10_lr for each in found] == pytest.approx([8 / 2, 1 / 5.5, 3 / 4.5])
    assert found[2].interval.high == pytest.approx(found[2].log10_lr + 0.1)


@pytest.mark.parametrize(
    ("readings", "said"), [([2, 1], 1), ([-2, -1], -1), ([2, -1], 0), ([2, None], None)]
)
def test_an_unknown_distance_gets_the_weaker_reading(readings, said):
    assert cautious(readings) == said
