from dataclasses import replace

import numpy as np
import pytest
from scipy import signal

from analysis.audio.decode import read
from analysis.cache import FeatureCache
from analysis.features.cepstra import deltas, lpcc, mfcc, root_mfcc, spectrogram
from analysis.features.embedding import embed, filterbanks, load_model
from analysis.features.mixture import fit_mixture
from analysis.sources import Source
from analysis.spans import Span


def noise(count):
    return np.random.default_rng(0).normal(0, 0.05, count).astype(np.float32)


def test_cepstra_ignore_the_level():
    loud, soft = spectrogram(noise(8000), 8000), spectrogram(noise(8000) / 10, 8000)
    assert mfcc(loud, 8000) == pytest.approx(mfcc(soft, 8000), abs=1e-3)
    assert lpcc(loud, 8000) == pytest.approx(lpcc(soft, 8000), abs=1e-3)


def test_lpcc_gives_the_cepstrum_of_a_known_pole():
    power = np.abs(signal.freqz(1, [1, -0.6], 513, include_nyquist=True)[1][None]) ** 2
    expected = [0.6**n / n for n in range(1, 9)]
    assert lpcc(power, 8000, count=8, order=4, band_hz=(0, 4000))[0] == pytest.approx(
        expected, abs=0.01
    )


def test_deltas_are_slopes():
    assert deltas(3.0 * np.arange(10)[:, None])[2:-2] == pytest.approx(3)


def test_root_cepstra_ignore_a_fixed_channel():
    power = spectrogram(noise(8000), 8000)
    tilted = power * np.geomspace(1, 0.1, power.shape[1])
    options = {"count": 12, "filters": 26, "band_hz": (100, 3800)}
    assert root_mfcc(tilted, 8000, **options) == pytest.approx(
        root_mfcc(power, 8000, **options), abs=0.1
    )


def test_a_mixture_finds_planted_clusters_and_adapts_by_map():
    frames = 10 * noise(4000).reshape(-1, 2) + np.repeat([[-3, 0], [3, 1]], 1000, axis=0)
    mixture = fit_mixture(frames, 2, iterations=20)
    assert mixture.means == pytest.approx(np.array([[-3, 0], [3, 1]]), abs=0.05)
    adapted = mixture.adapt(np.tile([4.0, 1.0], (16, 1)), relevance=16)
    assert adapted.means == pytest.approx(np.array([[-3, 0], [3.5, 1]]), abs=0.05)


def test_filterbanks_are_kaldis(speaker_model):
    kaldi = pytest.importorskip("kaldi_native_fbank")
    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 80
    for window in ("povey", "hamming"):
        options.frame_opts.window_type = window
        bank = kaldi.OnlineFbank(options)
        bank.accept_waveform(16000, noise(8000) * 32768)
        expected = np.array([bank.get_frame(n) for n in range(bank.num_frames_ready)])
        model = replace(load_model(speaker_model), window=window)
        assert filterbanks(noise(8000), model) == pytest.approx(expected, abs=0.01)


def test_embeddings_tell_real_speakers_apart(shared, speaker_model):
    def vector(name):
        source = Source.of(shared / "speech" / "audio" / f"{name}.opus", spans=(Span(0, 6),))
        return embed(read(source, 16000).samples, 16000, speaker_model)

    one, again, other = map(vector, ("1988-24833", "1988-147956", "1993-147964"))
    assert one @ again > one @ other + 0.2
    assert (one < 0).mean() > 0.3, "the embedding was read after the network's last ReLU"


def test_a_damaged_cache_entry_is_made_again(tmp_path):
    cache, source = FeatureCache(tmp_path), Source(tmp_path, "abc", "a")
    cache.get(source, "key", lambda: {"value": np.arange(100)})
    assert len(cache.get(source, "key", dict)["value"]) == 100
    path = cache.path(source, "key")
    for damaged in (b"", path.read_bytes()[:200]):
        path.write_bytes(damaged)
        assert len(cache.get(source, "key", lambda: {"value": np.arange(5)})["value"]) == 5
