import numpy as np

from analysis.audio.sound import Sound, keep
from analysis.conditions.pauses import clear_pauses
from analysis.conditions.recipe import Recipe, Room
from analysis.conditions.simulation import simulate
from analysis.spans import total_s

SILENCE = np.zeros(3 * 16000, np.float32)


def noisy(voice, snr_db):
    hiss = np.random.default_rng(0).standard_normal(len(voice))
    return voice + hiss * voice.std() * 10 ** (-snr_db / 20)


def test_lifted_noise_holds_none_of_the_voice_or_its_echo(speech, saved):
    dry = np.r_[speech.samples[:64000], SILENCE, speech.samples[64000:128000], SILENCE]
    voice = simulate(Sound(dry, 16000), Recipe(room=Room(1.2, -5), variation=0), 0).samples
    clip = clear_pauses(saved(noisy(voice, 25)), rt60_s=1.2, snr_db=25)
    assert total_s(clip.spans) > 2
    below_noise_db = 10 * np.log10(voice.var() / keep(voice, 16000, clip.spans).var()) - 25
    assert below_noise_db > 15


def test_a_faint_word_in_a_pause_is_left_out(speech, saved):
    loudest = int(np.abs(speech.samples).argmax())
    word = 0.08 * speech.samples[loudest - 800 : loudest + 800]
    voice = np.r_[speech.samples[:64000], SILENCE[:32000], word, SILENCE[:32000]]
    clip = clear_pauses(saved(noisy(voice, 25)), rt60_s=0.2, snr_db=25)
    assert clip.spans
    assert not any(start_s < 6.1 and end_s > 6.0 for start_s, end_s in clip.spans)


def test_nothing_is_lifted_where_no_speech_was_found(saved):
    hiss = 0.01 * np.random.default_rng(0).standard_normal(48000)
    assert clear_pauses(saved(hiss), rt60_s=0.2, snr_db=0).spans == ()
