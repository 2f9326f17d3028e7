import io
import json

import numpy as np
import pytest
import soundfile
from django.core.management import CommandError, call_command

from analysis.phonetics.quantities import GROUPS
from analysis.tables import read_table
from tests.analysis.phonetics.signals import RATE_HZ, vowel


def run(*arguments):
    out = io.StringIO()
    call_command("measure", *map(str, arguments), stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()


@pytest.mark.parametrize("samples", [np.full(1, 0.5), np.full(40, 0.1), np.zeros(RATE_HZ)])
def test_audio_with_nothing_in_it_gives_nulls(tmp_path, samples):
    soundfile.write(tmp_path / "a.wav", samples, RATE_HZ)
    result = run(tmp_path / "a.wav", "--json")
    assert result["f0"]["median_hz"] is None
    assert result["net_speech_s"] == 0
    assert "Median f0" in run(tmp_path / "a.wav")


def test_channels_count_from_one_and_are_never_mixed(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.c_[vowel(100), vowel(230)], RATE_HZ)
    first, second = (run(tmp_path / "a.wav", "--json", *more) for more in ([], ["--channel", 2]))
    assert [r["f0"]["median_hz"] for r in (first, second)] == pytest.approx([100, 230], rel=0.01)
    for channel in (0, 3):
        with pytest.raises(CommandError, match=f"no channel {channel}"):
            run(tmp_path / "a.wav", "--channel", channel)


def test_an_imported_textgrid_gives_every_measure_and_a_table_of_tokens(shared, tmp_path):
    audio = shared / "reference/aligned/acoustic_corpus.wav"
    labels = ["--labels", audio.with_suffix(".TextGrid")]
    result = run(audio, *labels, "--tokens", tmp_path / "tokens.csv", "--json")
    assert set(GROUPS) <= set(result)
    assert result["vowels"]["i:f2_hz"] > result["vowels"]["oʊ:f2_hz"] + 500
    assert result["fricatives"]["s:centre_hz"] > result["nasals"]["m:centre_hz"] + 3000
    assert result["filled_pauses"]["um:tokens"] == 2
    assert 40 < result["rhythm"]["percent_v"] < 60
    assert result["praat_version"] and result["vowels"]["settings"]
    assert len(read_table(tmp_path / "tokens.csv").rows) == len(result["tokens"])


def test_labels_pick_one_speakers_stretches(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.r_[vowel(100), vowel(230)], RATE_HZ)
    (tmp_path / "a.txt").write_text("0\t0.5\tA\n0.5\t1\tB\n")
    result = run(tmp_path / "a.wav", "--labels", tmp_path / "a.txt", "--speaker", "B", "--json")
    assert result["f0"]["median_hz"] == pytest.approx(230, rel=0.01)
    assert "phone times" in result["vowels"]["withheld"]
