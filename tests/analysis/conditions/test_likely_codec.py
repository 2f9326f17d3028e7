import pytest
import soundfile

from analysis.audio.sound import Sound, resample
from analysis.conditions.recipe import Codec, Noise, Recipe
from analysis.conditions.simulation import simulate
from analysis.conditions.traces import find_traces
from analysis.sources import Source


@pytest.mark.parametrize(
    ("rate_hz", "names"),
    [
        (8000, ["gsm"]),
        (8000, ["g723_1", "alaw"]),
        (8000, ["mulaw"]),
        (16000, ["mp3"]),
        (16000, ["aac"]),
        (16000, ["wma"]),
        (16000, []),
    ],
)
def test_a_codec_is_found_in_a_plain_wav_cut_anywhere(speech, saved, rate_hz, names):
    source = Sound(resample(speech.samples, 16000, rate_hz), rate_hz)
    recipe = Recipe(noise=Noise(20), codecs=tuple(map(Codec, names)))
    exhibit = saved(0.7 * simulate(source, recipe, 0).samples[123:], rate_hz)
    assert [codec.name for codec in find_traces([exhibit]).codecs] == names


def test_the_header_names_the_codec(speech, tmp_path):
    soundfile.write(tmp_path / "a.wav", resample(speech.samples, 16000, 8000), 8000, "GSM610")
    assert (
        find_traces([Source.of(tmp_path / "a.wav")]).codec == "GSM 06.10 (from the file's header)"
    )
