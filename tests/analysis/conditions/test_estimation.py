"""On real speech, degraded by other means than the simulator's."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
import soundfile
from scipy import signal

from analysis.audio.decode import read
from analysis.conditions.estimation import estimate
from analysis.conditions.fairness import check_simulation, in_condition
from analysis.conditions.recipe import Recipe
from analysis.conditions.results import Estimate
from analysis.criteria import select
from analysis.errors import Refusal
from analysis.manifest import read_manifest
from analysis.sources import Source
from analysis.spans import Span


@pytest.fixture(scope="module")
def men(shared):
    members = select(read_manifest(shared / "speech" / "manifest.csv").checked(), ["sex=M"])
    return list({member.speaker: member.source for member in members}.values())


@pytest.fixture(scope="module")
def exhibits(men, tmp_path_factory):
    folder, rng, made = tmp_path_factory.mktemp("exhibits"), np.random.default_rng(0), {}
    for index, source in enumerate(men[:6]):
        speech = read(replace(source, spans=(Span(0, 14),)), 16000).samples
        tail = rng.standard_normal(12000) * 10 ** (-3 * np.arange(12000) / 16000 / 0.7)
        echoing = signal.fftconvolve(speech, np.r_[1, 1.4 * tail / np.linalg.norm(tail)])
        hiss = rng.standard_normal(len(speech)) * speech.std()
        band = signal.butter(5, (300, 3300), "bandpass", fs=16000, output="sos")
        call = signal.resample_poly(signal.sosfilt(band, speech + hiss / 5), 1, 2)
        room = echoing[: len(speech)] + hiss / 20
        for name, samples, how in (("call", call, (8000, "GSM610")), ("room", room, (16000,))):
            path = folder / f"{name}{index}.wav"
            soundfile.write(path, 0.5 * samples / np.abs(samples).max(), *how)
            made.setdefault(name, []).append(Source.of(path))
    return made


@pytest.fixture(scope="module")
def population(men):
    return men[6:20]


def test_a_room_is_recovered_and_its_simulation_passes_the_check(exhibits, population, runtime):
    found = estimate(exhibits["room"], population, runtime)
    assert found.rt60_s == pytest.approx(0.7, abs=0.2)
    assert found.drr_db == pytest.approx(-3, abs=3)
    assert not check_simulation(exhibits["room"][0], found.recipe, population, runtime).caveats
    assert Estimate.from_json(json.loads(json.dumps(asdict(found), allow_nan=False))) == found
    assert estimate(exhibits["room"][::-1], population[::-1], runtime) == found


def test_a_telephone_call_is_recovered(exhibits, population, runtime):
    recipe = estimate(exhibits["call"], population, runtime).recipe
    assert recipe.band_hz == pytest.approx((300, 3300), rel=0.2)
    assert recipe.noise.snr_db == pytest.approx(17, abs=3)
    assert recipe.room is None or recipe.room.drr_db > 10
    assert [codec.name for codec in recipe.codecs] == ["gsm"]


def test_the_check_names_what_differs(exhibits, population, runtime):
    (echo,) = check_simulation(exhibits["room"][0], Recipe(), population, runtime, "known").caveats
    assert "The known recording room0.wav is unlike" in echo.text
    assert "its sounds linger more" in echo.text
    (line,) = check_simulation(exhibits["call"][0], Recipe(), population, runtime).caveats
    assert all(words in line.text for words in ("narrower", "GSM"))


def test_recordings_stand_for_a_condition_only_if_they_are_in_it(exhibits, runtime):
    assert not in_condition(exhibits["call"][0], exhibits["call"][1:], runtime).caveats
    assert in_condition(exhibits["call"][0], exhibits["room"][1:], runtime).caveats


def test_without_a_population_there_is_no_room(exhibits, runtime):
    found = estimate(exhibits["call"][:1], [], runtime)
    assert found.rt60_s is None
    assert found.recipe.noise.snr_db == pytest.approx(17, abs=4)


def test_silence_is_refused_alone_and_passed_over_in_a_batch(exhibits, saved, runtime):
    silent = saved(np.zeros(32000))
    with pytest.raises(Refusal, match="is silent"):
        estimate([silent], [], runtime)
    assert estimate([silent, exhibits["call"][0]], [], runtime).exhibits == 1
