from itertools import combinations

import numpy as np
import pytest

from analysis.comparison.design import BLOCKS, PAIRS, fold_of
from analysis.comparison.scoring import BACKGROUND_BLOCKS
from analysis.metrics import summarise
from tests.analysis.comparison.planted import SIZE, Planted, Population


@pytest.fixture(scope="module")
def before_and_after(runtime):
    """One population validated twice, with a speaker of block 0 replaced by another voice."""
    population = Population(runtime)
    before = population.validated()
    population.record_again(before.design.names[0], np.full(SIZE, 3.0))
    return population, before, population.validated()


def test_a_left_out_speaker_moves_no_model(before_and_after):
    population, before, after = before_and_after
    pair = [population.recording(np.ones(SIZE))], [[population.recording(np.ones(SIZE))]]
    assert before.score(*pair, (0, 3)) == pytest.approx(after.score(*pair, (0, 3)), abs=1e-9)
    assert before.score(*pair, (2, 3)) != pytest.approx(after.score(*pair, (2, 3)), abs=1e-3)


def test_a_left_out_speaker_moves_no_calibration(before_and_after):
    _, before, after = before_and_after
    for fold in PAIRS:
        unmoved = before.fusion(without=fold).calibration == after.fusion(without=fold).calibration
        assert unmoved == (0 in fold)


def test_a_trials_lr_owes_nothing_to_the_other_speakers_of_its_blocks(before_and_after):
    _, before, after = before_and_after
    pairs = before.design.pairs
    beside = (pairs % BLOCKS == 0).any(1) & (pairs != 0).all(1)
    assert before.log10_lr[beside] == pytest.approx(after.log10_lr[beside], abs=1e-9)
    assert before.log10_lr[~beside] != pytest.approx(after.log10_lr[~beside], abs=1e-3)


def test_calibration_learns_from_scores_that_were_out_of_sample(runtime, monkeypatch):
    def remember(self, training):
        def seen(vectors):
            return np.isin(vectors[:, 0], training.vectors[:, 0]).astype(float)

        return lambda questioned, known: seen(questioned)[:, None] + seen(known)

    monkeypatch.setattr(Planted, "fit", remember)
    system = Population(runtime, spread=0.61).validated()
    assert np.nanmax(system.inner) == np.nanmax(system.outer) == 0


def test_the_case_is_scored_by_the_procedure_that_was_validated(before_and_after):
    _, system, _ = before_and_after
    design = system.design
    for trial in range(0, len(design.rows), 200):
        fold = fold_of(*(design.pairs[trial] % BLOCKS).tolist())
        questioned = design.questioned[design.rows[trial]].prepared
        known = design.known[design.columns[trial]].prepared
        scores = system.score([questioned], [[known]], fold)[0]
        assert system.fusion(without=fold).apply(scores)[0] == pytest.approx(
            system.log10_lr[trial], abs=1e-4
        )


def test_some_background_model_is_free_of_any_four_blocks():
    for left_out in combinations(range(BLOCKS), 4):
        assert any(not set(group) & set(left_out) for group in BACKGROUND_BLOCKS)


@pytest.mark.parametrize("method", ["logistic", "bigaussian"])
def test_planted_speakers_are_told_apart_and_well_calibrated(runtime, method):
    system = Population(runtime).validated(method=method)
    metrics = summarise(system.log10_lr, system.design.same)
    assert metrics.cllr < 0.6
    assert metrics.cllr - metrics.cllr_min < 0.1
