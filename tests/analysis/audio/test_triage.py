import io
import json
from dataclasses import asdict

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from scipy import signal

from analysis.audio.quality import band_edges_hz, snr_db
from analysis.audio.sound import keep
from analysis.audio.speech import detect_speech
from analysis.audio.triage import triage
from analysis.sources import Source
from tests.analysis.audio.signals import noise, tone, written


def levels(sheet):
    return {finding.topic: finding.level for finding in sheet.findings}


def test_a_telephone_call_saved_at_48_khz_has_a_telephone_band(talkers, tmp_path):
    band = signal.butter(8, (300, 3400), "bandpass", fs=16000, output="sos")
    call = signal.resample_poly(signal.sosfilt(band, talkers[0]), 3, 1)
    sheet = triage(written(tmp_path / "a.wav", call, 48000, "PCM_16"))
    assert 3400 <= sheet.bandwidth_hz <= 3900  # the filter is 12 dB down near 3,850 Hz
    assert 220 <= sheet.low_edge_hz <= 320
    assert levels(sheet)["bandwidth"] == "caution"


def test_an_opus_voice_note_is_measured_not_believed(shared):
    sheet = triage(Source.of(shared / "reference/audio/arctic_16k_mono_voicenote.opus"))
    assert sheet.sample_rate_hz == 48000
    assert 7000 <= sheet.bandwidth_hz <= 8000


def test_full_band_noise_reaches_half_the_rate():
    assert band_edges_hz(noise(2, 44100), 44100)[1] > 22000


@pytest.mark.parametrize("true_db", [5, 12, 20])
def test_added_noise_is_measured(talkers, true_db):
    speech_rms = keep(talkers[1], 16000, detect_speech(talkers[1], 16000)).std()
    noisy = talkers[1] + noise(20, level=speech_rms * 10 ** (-true_db / 20))
    assert snr_db(noisy, 16000, detect_speech(noisy, 16000)) == pytest.approx(true_db, abs=1.5)


def test_clean_speech_is_good(talkers, tmp_path):
    sheet = triage(written(tmp_path / "a.wav", talkers[0], subtype="PCM_16"))
    assert (sheet.suitability, sheet.clipped_fraction) == ("good", 0)


@pytest.mark.parametrize("gain", [1, 0.2])
def test_clipping_is_found_also_when_turned_down(talkers, tmp_path, gain):
    loud = talkers[0] * 8
    sheet = triage(written(tmp_path / "a.wav", gain * loud.clip(-1, 1), subtype="PCM_16"))
    assert sheet.clipped_fraction == pytest.approx(np.mean(abs(loud) >= 1), rel=0.1)
    assert levels(sheet)["clipping"] == "caution"


def test_a_tone_is_not_clipped(tmp_path):
    assert triage(written(tmp_path / "a.wav", tone(100, 2, 48000), 48000)).clipped_fraction == 0


@pytest.mark.parametrize("samples", [np.zeros(1), np.zeros(16000), tone(440, 0.01), tone(440, 2)])
def test_anything_that_decodes_gets_a_sheet(tmp_path, samples):
    sheet = triage(written(tmp_path / "a.wav", samples))
    assert (sheet.suitability, sheet.net_speech_s, sheet.snr_db) == ("unsuitable", 0, None)
    assert json.dumps(asdict(sheet), allow_nan=False)


def test_inspect_takes_a_channel_counted_from_one(talkers, tmp_path):
    path = written(tmp_path / "a.wav", np.c_[noise(5), talkers[0][:80000]]).path
    as_json, as_text = io.StringIO(), io.StringIO()
    call_command("inspect", path, "--channel=2", "--json", stdout=as_json)
    call_command("inspect", path, stdout=as_text)
    sheet = json.loads(as_json.getvalue())
    assert (sheet["channel"], sheet["channels"], sheet["duration_s"]) == (2, 2, 5)
    assert sheet["net_speech_s"] > 3
    assert "No speech was found" in as_text.getvalue()
    with pytest.raises(CommandError, match="no channel 3"):
        call_command("inspect", path, "--channel=3")
