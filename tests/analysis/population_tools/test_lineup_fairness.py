import numpy as np
import pytest

from analysis.lineup.fairness import fairness
from analysis.lineup.foils import choose


def test_the_statistics_of_a_worked_line_up():
    test = fairness([10, 5, 5, 0, 0, 0], suspect=0)
    assert test.functional_size == 2
    assert test.effective_size == pytest.approx(1 / (0.5**2 + 2 * 0.25**2))
    assert test.suspect_p == pytest.approx(0.000599, abs=1e-6)
    assert test.suspect_interval == pytest.approx((0.272, 0.728), abs=1e-3)
    assert test.standing_out == (0,)


@pytest.mark.parametrize(
    ("choices", "verdict"),
    [
        ([4, 4, 4, 4, 4, 4], "no_bias_found"),
        ([12, 3, 3, 2, 2, 2], "biased"),
        ([5, 0, 0, 0, 0, 0], "biased"),
        ([0, 16, 2, 2, 2, 2], "uneven"),
        ([1, 1, 1, 1, 1, 1], "too_few"),
    ],
)
def test_verdicts(choices, verdict):
    assert fairness(choices, suspect=0).verdict == verdict


def test_more_mock_witnesses_can_find_a_smaller_bias():
    few, many = (fairness([count] * 9, 0).detectable_share for count in (3, 20))
    assert 1 / 9 < many < few < 0.5


def test_foils_are_chosen_so_that_the_suspect_is_not_their_centre():
    random, nearest_places, chosen_places = np.random.default_rng(0), [], []
    for _ in range(40):
        voices = random.normal(size=(25, 6))
        likeness = -np.linalg.norm(voices[:, None] - voices, axis=2)
        nearest = np.argsort(-likeness[0, 1:])[:8]
        chosen = np.array(choose(likeness[:, 1:], np.ones(24, bool), 8))
        for foils, places in ((nearest, nearest_places), (chosen, chosen_places)):
            group = np.r_[0, foils + 1]
            centrality = likeness[np.ix_(group, group)].sum(axis=1)
            places.append((centrality > centrality[0]).sum())
    assert chosen_places.count(0) < nearest_places.count(0) / 2


def test_a_voice_that_may_be_the_suspect_is_never_proposed():
    likeness = np.array([[9.0, 1, 2], [0, 0, 0], [0, 0, 0], [0, 0, 0]])
    assert choose(likeness, np.array([False, True, True]), 3) == [2, 1]


def test_two_candidates_who_are_one_person_are_not_both_proposed():
    likeness = np.array([[3, 2, 1], [-np.inf, -np.inf, 0], [-np.inf, -np.inf, 0], [0, 0, -np.inf]])
    assert choose(likeness, np.ones(3, bool), 2) == [0, 2]
