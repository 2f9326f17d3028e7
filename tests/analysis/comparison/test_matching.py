from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import soundfile

from analysis.audio.decode import read
from analysis.comparison.excerpts import Treatment, cuts
from analysis.comparison.ladder import FULL_BAND_HZ, band_rung_hz, duration_rung_s
from analysis.comparison.planning import Plan, pool_for
from analysis.comparison.population import surveyed
from analysis.comparison.preparation import Store
from analysis.comparison.recipes import Recipes
from analysis.comparison.settings import Settings
from analysis.comparison.survey import Survey, survey
from analysis.conditions.recipe import Noise, Recipe
from analysis.conditions.simulation import simulate
from analysis.sources import Source
from analysis.spans import Span, total_s

NOISY_CALL = Recipe(rate_hz=8000, band_hz=(300, 3400), noise=Noise(12))


def degraded(source, folder, recipe=NOISY_CALL):
    path = folder / f"{source.sha256[:8]}.wav"
    soundfile.write(path, simulate(read(source, 16000), recipe, source.sha256).samples, 16000)
    return Source.of(path)


def pool(side, exhibit, members, runtime, questioned=None, **settings):
    recipes = Recipes(questioned, [exhibit], members, Settings(**settings), runtime)
    return pool_for(side, survey([exhibit], runtime, stage=""), surveyed(members, runtime), recipes)


@pytest.fixture(scope="module")
def calls(members, tmp_path_factory):
    folder = tmp_path_factory.mktemp("calls")
    return [replace(member, source=degraded(member.source, folder)) for member in members]


def test_durations_and_bands_round_to_fixed_steps():
    assert [duration_rung_s(s) for s in (1, 5.9, 6, 39, 4000)] == [1, 4, 6, 24, 120]
    assert band_rung_hz([(280, 3350), (310, 3900), (300, 3500)]) == (300, 3400)


def test_excerpts_share_no_audio_and_short_files_are_joined():
    treatment = Treatment(8, FULL_BAND_HZ, FULL_BAND_HZ)
    long = Survey(Source(Path(), "a", "a", spans=(Span(100, 130),)), 30, (Span(0, 30),))
    spans = [excerpt.parts[0].spans[0] for excerpt in cuts([long], treatment, 3)]
    assert len(spans) == 3
    assert spans[0].start_s == 100
    assert all(first.end_s <= second.start_s for first, second in pairwise(spans))

    short = [Survey(Source(Path(), name, name), 3, (Span(0, 3),)) for name in "abcd"]
    (excerpt,) = cuts(short, treatment, 3)
    assert len(excerpt.parts) == 3
    assert total_s(excerpt.speech) == pytest.approx(8)


def test_the_population_is_cut_to_a_short_exhibit(run, takes):
    result = run([replace(takes["call"], spans=(Span(0, 5.5),))], [takes["interview"]])
    assert result.validations[0].conditions[0].net_speech_s == 4
    assert "short_speech" in {caveat.code for caveat in result.findings[0].caveats}


def test_a_long_exhibit_is_cut_to_the_population(run, takes, tmp_path):
    both = [read(takes[name]).samples for name in ("interview", "second interview")]
    soundfile.write(tmp_path / "long.wav", np.concatenate(both), 16000)
    result = run([takes["call"]], [Source.of(tmp_path / "long.wav")])
    known = result.findings[0].material[1]
    assert known.used_speech_s == result.validations[0].conditions[1].net_speech_s
    assert known.used_speech_s < known.net_speech_s
    assert known.reduction.startswith("Cut to")


def share_above_4_khz(speech):
    power = np.abs(np.fft.rfft(speech.samples)) ** 2
    return power[len(power) // 2 :].sum() / power.sum()


def test_an_exhibit_is_filtered_to_a_narrower_population(takes, calls, runtime):
    store, exhibit = Store(runtime.cache, None, None), survey([takes["call"]], runtime, stage="")
    narrow = pool("questioned", takes["call"], calls, runtime, simulate=False)
    treatment = Plan(narrow, 8, narrow.band_hz).for_case(8)
    unfiltered = replace(treatment, limit_hz=FULL_BAND_HZ)
    assert share_above_4_khz(store.speech(cuts(exhibit, unfiltered, 1)[0])) > 1e-4
    assert share_above_4_khz(store.speech(cuts(exhibit, treatment, 1)[0])) < 1e-6


@pytest.mark.parametrize("simulate", [False, True])
def test_the_population_is_brought_to_a_narrower_exhibit(
    takes, members, runtime, tmp_path, simulate
):
    store, exhibit = Store(runtime.cache, None, None), degraded(takes["call"], tmp_path)
    chosen = pool("questioned", exhibit, members, runtime, simulate=simulate)
    assert chosen.choice.origin == ("estimated" if simulate else "none")
    few = replace(chosen, simulated=chosen.simulated[:2])
    for reference in Plan(few, 8, few.band_hz).references([], store, 0, runtime):
        assert share_above_4_khz(store.speech(reference.prepared.excerpt)) < 1e-5


def test_marked_recordings_are_used_as_they_are_only_if_the_exhibit_is_like_them(
    takes, members, calls, runtime, tmp_path
):
    everyone = members + [replace(member, condition="questioned") for member in calls]
    like = pool("questioned", degraded(takes["call"], tmp_path), everyone, runtime, simulate=False)
    assert len(like.recorded) == len(calls)
    unlike = pool("questioned", takes["call"], everyone, runtime, simulate=False)
    assert unlike.recorded == []
    assert "not_in_condition" in {caveat.code for caveat in unlike.choice.caveats}


def test_a_second_suspect_recorded_alike_reuses_the_recipe(takes, members, runtime, tmp_path):
    def choice(exhibit):
        return pool("known", exhibit, members, runtime, questioned=takes["woman"]).choice

    first = choice(degraded(takes["call"], tmp_path))
    second = choice(degraded(takes["other man"], tmp_path))
    assert (second.origin, second.recipe) == ("reused", first.recipe)
    assert choice(takes["interview"]).origin == "estimated"
