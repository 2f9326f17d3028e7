import numpy as np
import pytest
from scipy import signal

from analysis.audio.quality import band_edges_hz
from analysis.audio.sound import Sound
from analysis.cache import FeatureCache
from analysis.conditions.recipe import CODECS, Clip, Codec, Noise, Recipe, Room
from analysis.conditions.room import impulse_response
from analysis.conditions.simulation import simulate, stock
from analysis.conditions.traces import clipped_share, lost_share
from analysis.errors import Refusal

TIME_S = np.arange(8 * 16000) / 16000
SOUNDING = TIME_S % 2 < 1.2
BURSTS = Sound((0.1 * np.sin(2 * np.pi * 700 * TIME_S) * SOUNDING).astype(np.float32), 16000)


def lag(after, before):
    envelope = np.abs(signal.hilbert(signal.correlate(after.samples, before.samples)))
    return envelope.argmax() - len(before.samples) + 1


def snr_db(sound):
    noise = sound.samples[TIME_S % 2 > 1.3].var()
    return 10 * np.log10(sound.samples[SOUNDING].var() / noise - 1)


@pytest.mark.parametrize("name", CODECS)
def test_a_codec_changes_the_sound_but_not_its_timeline(speech, name):
    part = Sound(speech.samples[:40001], 16000)
    coded = simulate(part, Recipe(codecs=(Codec(name),)), 0)
    assert len(coded.samples) == 40001
    assert abs(lag(coded, part)) <= 8
    assert 0.3 < abs(np.corrcoef(coded.samples, part.samples)[0, 1]) < 0.99999


def test_the_seed_alone_decides_the_result(speech):
    recipe = Recipe(room=Room(0.5), noise=Noise(10, talkers=4, fluctuation_db=2), lost_share=0.05)
    first, again, other = (simulate(speech, recipe, seed).samples for seed in ("a", "a", "b"))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other, atol=0.01)


@pytest.mark.parametrize("length", [0, 1, 300])
def test_a_scrap_of_sound_keeps_its_length(length):
    recipe = Recipe(8000, Room(0.5), noise=Noise(10, talkers=2), codecs=(Codec("gsm"),))
    scrap = Sound(np.full(length, 0.1, np.float32), 16000)
    result = simulate(scrap, recipe, 0).samples
    assert len(result) == length
    assert np.isfinite(result).all()


def test_a_room_has_the_decay_and_the_direct_sound_asked_for():
    response = impulse_response(Room(0.8, -4, 1.0), 16000, np.random.default_rng(0))
    left_db = 10 * np.log10(np.cumsum(response[::-1] ** 2)[::-1])
    assert left_db[1] == pytest.approx(4, abs=0.2)
    assert left_db[1600] - left_db[1600 + 6400] == pytest.approx(30, abs=2)


def test_noise_that_a_recording_has_counts_towards_the_total():
    recipe = Recipe(noise=Noise(15), variation=0)
    quiet_enough = simulate(BURSTS, Recipe(noise=Noise(17), variation=0), 1)
    assert snr_db(simulate(BURSTS, recipe, 0)) == pytest.approx(15, abs=1)
    assert snr_db(simulate(quiet_enough, recipe, 0)) == pytest.approx(15, abs=1)


def test_recordings_vary_around_the_recipe():
    ratios_db = [snr_db(simulate(BURSTS, Recipe(noise=Noise(15)), seed)) for seed in range(12)]
    assert np.mean(ratios_db) == pytest.approx(15, abs=1.5)
    assert 0.7 < np.std(ratios_db) < 2.5


def test_the_band_is_cut():
    hiss = Sound(np.random.default_rng(0).normal(0, 0.1, 32000).astype(np.float32), 16000)
    cut = simulate(hiss, Recipe(band_hz=(400, 3000), band_orders=(8, 32)), 0)
    assert band_edges_hz(cut.samples, 16000) == pytest.approx((340, 3120), rel=0.12)


def test_clipping_and_lost_packets_can_be_measured_back(speech):
    assert clipped_share(simulate(speech, Recipe(clipped_share=0.03), 0)) == pytest.approx(
        0.03, 0.2
    )
    assert lost_share(speech) == 0
    assert lost_share(simulate(speech, Recipe(lost_share=0.1), 0)) == pytest.approx(0.1, abs=0.05)


def test_a_measured_response_loses_its_time_of_flight(speech, saved, tmp_path):
    file = saved(np.r_[np.zeros(900), 0.8, np.zeros(1599), 0.4, np.zeros(500)])
    recipe, cache = Recipe(response=Clip(file.sha256)), FeatureCache(tmp_path / "cache")
    with pytest.raises(Refusal, match=file.sha256[:12]):
        simulate(speech, recipe, 0, cache)
    stock(recipe, [file], cache)
    echoed = speech.samples + 0.5 * np.r_[np.zeros(1600), speech.samples[:-1600]]
    assert np.corrcoef(simulate(speech, recipe, 0, cache).samples, echoed)[0, 1] > 0.999


def test_a_noise_file_is_heard_in_the_pauses(saved, tmp_path):
    file = saved(0.2 * np.sin(2 * np.pi * 2500 * TIME_S))
    recipe = Recipe(noise=Noise(10, file=Clip(file.sha256)), variation=0)
    stock(recipe, [file], cache := FeatureCache(tmp_path / "cache"))
    noisy = simulate(BURSTS, recipe, 0, cache)
    hz, power = signal.welch(noisy.samples[~SOUNDING], 16000)
    assert hz[power.argmax()] == 2500
    assert snr_db(noisy) == pytest.approx(10, abs=1)
