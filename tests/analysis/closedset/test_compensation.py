from dataclasses import replace

import numpy as np
import pytest

from analysis.closedset.development import BLOCKS, DevelopmentPairs, Role
from analysis.closedset.pieces import Pieces
from analysis.closedset.scorer import fit_scorer
from analysis.closedset.systems import PUBLISHED, Moments
from tests.analysis.closedset.voices import FAR_SHIFT, pieces, stand_ins

MOSTLY_FAR, NEAR = Role(8, 0), Role(8, 8)


def test_distance_biases_the_lr_and_each_compensation_removes_it():
    best, _, table = DevelopmentPairs(stand_ins(), (MOSTLY_FAR, NEAR)).compensate(PUBLISHED)
    none, *methods = table
    assert none.method == "none" and none.bias_log10 < -1
    assert [row.method for row in methods] == ["offset", "mapping", "cldf", "final"]
    assert all(abs(row.bias_log10) < 0.15 and row.cllr < none.cllr for row in methods)
    assert [row.method for row in table if row.chosen] == [best]
    assert best == min(methods[:3], key=lambda row: row.cllr_min).method


def test_nothing_is_compensated_where_distances_agree():
    best, _, table = DevelopmentPairs(stand_ins(), (NEAR, NEAR)).compensate(PUBLISHED)
    assert (best, table) == ("none", [])


def test_mapping_moves_far_speech_by_the_mean_difference():
    scorer = fit_scorer(PUBLISHED, "mapping", [each.speech for each in stand_ins()])
    assert scorer.mapping.offset == pytest.approx(-FAR_SHIFT, abs=0.07)


def test_discriminant_functions_drop_the_direction_of_distance():
    kept = fit_scorer(PUBLISHED, "cldf", [each.speech for each in stand_ins()]).projection.matrix
    assert kept.shape == (6, 5) and np.linalg.norm(FAR_SHIFT @ kept) < 0.3


@pytest.mark.parametrize("method", ["mapping", "cldf"])
def test_a_compensation_has_seen_no_speaker_of_the_block_that_it_scores(method):
    def scores(population):
        pairs = DevelopmentPairs(population, (MOSTLY_FAR, NEAR))
        return pairs.speakers, pairs.scores(PUBLISHED, method)[0]

    before, other = stand_ins(), stand_ins(seed=1)[0]
    (speakers, first), (_, second) = scores(before), scores([other, *before[1:]])
    in_block, with_them = speakers[:, 0] % BLOCKS == 0, (speakers == 0).any(1)
    assert np.array_equal(first[in_block & ~with_them], second[in_block & ~with_them])
    assert (first != second)[~in_block].all()


def test_only_speakers_of_one_sex_are_paired():
    mixed = [replace(each, sex="MF"[index % 2]) for index, each in enumerate(stand_ins())]
    pairs = DevelopmentPairs(mixed, (NEAR, NEAR))
    sexes = np.array([each.sex for each in pairs.stand_ins])[pairs.speakers]
    assert (sexes[:, 0] == sexes[:, 1]).all() and set(sexes[:, 0]) == {"M", "F"}


def test_stand_ins_take_the_candidates_share_of_near_speech():
    rng = np.random.default_rng(0)
    voice = Pieces.join([pieces(rng, 0, 1, alike=True), pieces(rng, 0, 29, alike=False)])
    assert Role.of(voice).cast(stand_ins()[0].speech).alike.tolist() == [True] + [False] * 7


def test_the_published_score_is_the_mean_log_density_of_the_frames():
    from scipy.stats import multivariate_normal

    def measured(*parts):
        means, covariances = zip(*((p.mean(0), np.cov(p.T, bias=True)) for p in parts), strict=True)
        lengths = np.array([len(part) for part in parts])
        return Moments(lengths, np.array(means), np.array(covariances))

    rng = np.random.default_rng(0)
    frames = rng.normal(size=(500, 3)) @ rng.normal(size=(3, 3)) + np.arange(500)[:, None] / 200
    voice = Pieces.of({"published": measured(frames[:100], frames[100:400])}, alike=True)
    model = multivariate_normal(frames[:400].mean(0), np.cov(frames[:400].T, bias=True))
    (score,) = fit_scorer(PUBLISHED, "none", [voice]).score(voice, measured(frames[400:]))
    assert score - 1.5 * np.log(2 * np.pi) == pytest.approx(model.logpdf(frames[400:]).mean(), 1e-3)
