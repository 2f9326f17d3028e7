import json
from dataclasses import asdict, replace

import numpy as np
import pytest
import soundfile
from scipy.stats import spearmanr

from analysis.errors import Refusal
from analysis.explorer.divergence import mixture_vectors, supported_components
from analysis.explorer.speaker_map import speaker_map, squared_distances
from analysis.explorer.survey import survey
from analysis.sources import Source


def mapped(points, **visitors):
    rows = {name: squared_distances(place[None], points)[0] for name, place in visitors.items()}
    names = [str(number) for number in range(len(points))]
    return speaker_map("test", names, squared_distances(points, points), rows)


def planted(clusters, seed=0):
    centres = 9 * np.eye(6)[:clusters].repeat(60 // clusters, axis=0)
    return np.random.default_rng(seed).normal(centres)


@pytest.mark.parametrize("clusters", [1, 2, 3])
def test_aic_finds_the_planted_clusters(clusters):
    chart = mapped(planted(clusters))
    labels = np.array([point.cluster for point in chart.speakers]).reshape(clusters, -1)
    assert len(chart.clusters) == len(set(labels[:, 0])) == clusters
    assert (labels == labels[:, :1]).all()


def test_an_outlier_is_found_even_in_a_direction_that_the_plane_drops():
    points = planted(3)
    points[7, 5] += 14
    assert [point.name for point in mapped(points).speakers if point.outlier] == ["7"]


def test_a_flat_population_keeps_its_distances():
    points = np.random.default_rng(0).normal(size=(12, 2))
    chart = mapped(points)
    places = np.array([(point.x, point.y) for point in chart.speakers])
    assert np.allclose(squared_distances(places, places), squared_distances(points, points))
    assert chart.shown == pytest.approx(1)


def test_a_visitor_lands_on_their_twin_and_moves_nobody():
    points = planted(2)
    chart = mapped(points, twin=points[4], far=points[4] + 50)
    twin, far = chart.visitors
    assert (twin.x, twin.y) == pytest.approx((chart.speakers[4].x, chart.speakers[4].y))
    assert twin.nearest[0] == "4" and far.outlier and not twin.outlier
    alone = mapped(points).speakers
    assert np.allclose([(p.x, p.y) for p in chart.speakers], [(p.x, p.y) for p in alone])


def test_divergences_are_those_of_the_planted_mixtures(runtime):
    """With components far apart, a shift d of unit Gaussians has a divergence of |d|²/2."""
    random = np.random.default_rng(0)
    shifts = random.normal(0, 0.15, (12, 4))
    sounds = random.choice([-5, 5], (20_000, 1))
    frames = [random.normal(sounds + shift) for shift in shifts]
    vectors = mixture_vectors(frames, [], 2, runtime, "")
    pairs = np.triu_indices(12, 1)
    found, true = squared_distances(vectors, vectors), squared_distances(shifts, shifts) / 2
    assert spearmanr(found[pairs], true[pairs]).statistic > 0.95
    assert np.median(found[pairs] / true[pairs]) == pytest.approx(1, abs=0.1)


def test_the_speaker_who_said_least_is_not_everyones_neighbour(runtime):
    random = np.random.default_rng(0)
    frames = [random.normal(size=(count, 8)) for count in [150] + [1500] * 11]
    vectors = mixture_vectors(frames, [], 64, runtime, "")
    lengths = np.linalg.norm(vectors, axis=1)
    assert lengths[0] > 0.9 * np.median(lengths)


def test_components_are_cut_to_what_the_speech_supports():
    assert supported_components([np.zeros(70_000)], 1024) == 1024
    assert supported_components([np.zeros(20_000)], 1024) == 256


def test_a_survey_places_another_session_by_its_speaker_and_skips_silence(
    members, runtime, tmp_path
):
    soundfile.write(tmp_path / "silent.wav", np.zeros(48000), 16000)
    silent = replace(members[0], source=Source.of(tmp_path / "silent.wav"))
    exhibits = {member.speaker: member.source for member in members[1:20:2]}
    result = survey([*members[::2], silent], {}, exhibits, 32, runtime)
    assert [chart.measure for chart in result.maps] == ["mfcc", "lpcc"]
    assert sum(point.name in point.nearest for point in result.maps[0].visitors) >= 6
    assert "silent.wav" in result.left_out[0]
    assert result.correlations == [] and not any(s.profile for s in result.speakers)
    json.dumps(asdict(result), allow_nan=False)


def test_too_few_speakers_are_refused(members, runtime):
    with pytest.raises(Refusal, match="this population has 4"):
        survey(members[:8], {}, {}, 32, runtime)
