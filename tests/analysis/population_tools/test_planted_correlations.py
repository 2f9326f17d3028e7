import numpy as np
import pytest
from scipy.stats import spearmanr

from analysis.explorer.agreement import agreements, profile_distances
from analysis.explorer.correlations import correlate
from analysis.explorer.fusion import contributions
from analysis.explorer.speaker_map import squared_distances


def by_speaker(**columns):
    rows = zip(*columns.values(), strict=True)
    return {f"s{n}": dict(zip(columns, row, strict=True)) for n, row in enumerate(rows)}


def test_planted_correlations_are_found_with_their_signs():
    random = np.random.default_rng(0)
    raised, lowered = random.integers(0, 4, (2, 80))
    noise = {f"setting {n}": random.integers(0, 4, 80) for n in range(25)}
    f1, f2 = random.normal(450 + 20 * raised, 25), random.normal(1500 - 50 * lowered, 60)
    found = correlate(by_speaker(F1=f1, F2=f2), by_speaker(raised=raised, lowered=lowered, **noise))
    strongest = sorted(found, key=lambda cell: -abs(cell.rho))[:2]
    assert {(cell.setting, cell.formant): cell.rho for cell in strongest} == {
        ("raised", "F1"): pytest.approx(spearmanr(raised, f1).statistic),
        ("lowered", "F2"): pytest.approx(spearmanr(lowered, f2).statistic),
    }
    assert all(cell.q < 0.01 for cell in strongest)


def test_with_nothing_planted_the_correction_removes_the_chance_findings():
    random, uncorrected, corrected = np.random.default_rng(0), 0, 0
    for _ in range(20):
        noise = {f"setting {n}": random.integers(0, 4, 20) for n in range(32)}
        found = correlate(by_speaker(F1=random.normal(size=20)), by_speaker(**noise))
        uncorrected += any(cell.p <= 0.05 for cell in found)
        corrected += any(cell.q <= 0.05 for cell in found)
    assert corrected <= 3 and uncorrected >= 12


def test_a_setting_that_one_speaker_has_gets_its_exact_p():
    (cell,) = correlate(by_speaker(F1=range(10)), by_speaker(rare=[0] * 9 + [3]))
    assert cell.p == pytest.approx(0.2, abs=0.01)


def test_constant_and_missing_measures_are_left_out():
    formants = by_speaker(F1=range(12), F4=[None] * 12)
    found = correlate(formants, by_speaker(flat=[0] * 12, rising=range(12)))
    assert [(cell.setting, cell.formant) for cell in found] == [("rising", "F1")]
    assert correlate(formants, {}) == []


def test_measures_agree_only_where_they_share_structure():
    random = np.random.default_rng(1)
    voices, unrelated = random.normal(size=(2, 30, 4))
    spaces = {"a": voices, "b": voices + random.normal(0, 0.2, (30, 4)), "c": unrelated}
    related, *others = agreements({name: squared_distances(x, x) for name, x in spaces.items()})
    assert related.rho > 0.9 and related.p == 0.001 and related.shared_neighbours > 0.6
    assert all(pair.p > 0.05 and pair.shared_neighbours < 0.25 for pair in others)


def test_unrated_speakers_are_left_out_of_the_agreement():
    names, line = [f"s{n}" for n in range(20)], np.arange(20.0)[:, None]
    vpa = profile_distances(by_speaker(nasal=range(12)), names, standardise=False)
    (pair,) = agreements({"vpa": vpa, "other": squared_distances(line, line)})
    assert (pair.speakers, pair.rho) == (12, pytest.approx(1))


def test_in_fusion_an_independent_measure_adds_and_a_copy_does_not():
    random = np.random.default_rng(2)
    speakers = np.indices((30, 30)).reshape(2, -1).T
    same = speakers[:, 0] == speakers[:, 1]
    first, second = 2.0 * same + random.normal(size=(2, len(same)))
    scores = {"first": first, "copy": first + random.normal(0, 0.01, len(same)), "new": second}
    gains = {
        part.measure: part.gain for part in contributions(scores, same, speakers).contributions
    }
    assert gains["new"] > 0.08 and abs(gains["copy"]) < 0.02
