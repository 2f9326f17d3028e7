from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from analysis.bounds import Bounds
from analysis.plots.det import det
from analysis.plots.distributions import score_distributions
from analysis.plots.ece import ece
from analysis.plots.style import render
from analysis.plots.tippett import tippett
from analysis.plots.zoo import zoo

NOT_MATHS = r"_$\frac{$ <b>"


def key(figure):
    return [text.get_text().strip() for text in figure.legends[0].get_texts()]


def test_tippett_curves_cross_zero_at_the_rates_of_misleading_evidence():
    figure = tippett([-1, 1, 2, 3, -2, 1], [1, 1, 1, 1, 0, 0], bounds=Bounds(-1, 1))
    heights = [np.interp(0, *line.get_data()) for line in figure.axes[0].lines[:2]]
    assert heights == [25, 50]
    assert "Beyond the bounds" in key(figure)


@pytest.mark.parametrize("plot", [score_distributions, tippett])
def test_a_case_beyond_every_trial_is_in_view_under_its_own_name(trials, plot):
    figure = plot(*trials[:2], cases={NOT_MATHS: 40.0})
    assert render(figure, "svg").startswith(b"<?xml")
    assert figure.axes[0].get_xlim()[1] > 40 and NOT_MATHS in key(figure)


def test_det_gives_each_systems_equal_error_rate():
    figure = det({"Good": [1, 0], "Chance": [0, 0]}, [True, False])
    assert key(figure) == ["Good (EER 0.0%)", "Chance (EER 50.0%)"]


def test_the_zoo_names_the_hardest_speaker(trials):
    scores, same, speakers = trials
    scores[same & (speakers[:, 0] == 7)] = -5
    figure = zoo(scores, same, speakers, [f"s{index}" for index in range(31)])
    assert figure.axes[0].texts[0].get_text() == "s7"


@pytest.mark.parametrize("kind", ["svg", "png"])
def test_threads_render_the_same_bytes(trials, kind):
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: render(ece(*trials[:2]), kind), range(2))
    assert first == second
