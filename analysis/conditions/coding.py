"""Real encoders and decoders in a round trip, and lost packets."""

import io
from functools import cache

import av
import numpy as np
import soundfile
from scipy import fft

from analysis.audio.sound import resample
from analysis.conditions.recipe import CODECS, Codec

PACKET_S = 0.02
# FFmpeg's encoder and decoder for each codec but GSM, which comes from libsndfile.
FFMPEG = {
    "alaw": ("pcm_alaw", "pcm_alaw"),
    "mulaw": ("pcm_mulaw", "pcm_mulaw"),
    "g722": ("g722", "g722"),
    "g723_1": ("g723_1", "g723_1"),
    "g726": ("g726", "g726"),
    "amr": ("libopencore_amrnb", "libopencore_amrnb"),
    "opus": ("libopus", "libopus"),
    "mp3": ("libmp3lame", "mp3float"),
    "aac": ("aac", "aac"),
    "wma": ("wmav2", "wmav2"),
}
OPTIONS = {
    "opus": {"application": "voip", "compression_level": "4"},
    "mp3": {"compression_level": "5"},
}


def of_length(samples: np.ndarray, length: int) -> np.ndarray:
    return np.pad(samples[:length], (0, max(0, length - len(samples))))


def coding_rate_hz(codec: Codec, recording_hz: int) -> int:
    if fixed_hz := CODECS[codec.name].rate_hz:
        return fixed_hz
    offered = av.Codec(FFMPEG[codec.name][0], "w").audio_rates or [recording_hz]
    if codec.name == "mp3":
        # Each MPEG version has its own range of bit rates.
        offered = [hz for hz in offered if codec.kbps >= 32 or hz < 32000]
    return min(offered, key=lambda hz: abs(hz - recording_hz))


def _through_gsm(pcm: np.ndarray) -> np.ndarray:
    file = io.BytesIO()
    soundfile.write(file, pcm, 8000, format="WAV", subtype="GSM610")
    file.seek(0)
    return soundfile.read(file, dtype="float32")[0]


def _through_ffmpeg(pcm: np.ndarray, codec: Codec, rate_hz: int) -> np.ndarray:
    encoder = av.CodecContext.create(FFMPEG[codec.name][0], "w")
    decoder = av.CodecContext.create(FFMPEG[codec.name][1], "r")
    assert isinstance(encoder, av.AudioCodecContext) and isinstance(decoder, av.AudioCodecContext)
    for context in (encoder, decoder):
        context.sample_rate, context.layout = rate_hz, "mono"
        context.bit_rate = round(codec.kbps * 1000)
    encoder.format = (encoder.codec.audio_formats or [av.AudioFormat("s16")])[0]
    encoder.options = dict(OPTIONS.get(codec.name, {}))
    encoder.open()
    decoder.extradata = encoder.extradata
    if codec.name == "g726":
        decoder.options = {"bits_per_coded_sample": str(round(codec.kbps / 8))}
    frame = av.AudioFrame.from_ndarray(pcm[None], format="s16", layout="mono")
    frame.sample_rate, frame.pts = rate_hz, 0
    packets = [*encoder.encode(frame), *encoder.encode(None)]
    if codec.name == "wma":
        decoder.options = {"block_align": str(packets[0].size)}
    frames = [frame for packet in packets for frame in decoder.decode(packet)]
    decoded = np.concatenate([frame.to_ndarray()[0] for frame in frames])
    if decoded.dtype == np.int16:
        decoded = decoded / np.float32(32768)
    return resample(decoded, frames[0].sample_rate, rate_hz)


def _round_trip(samples: np.ndarray, codec: Codec, rate_hz: int) -> np.ndarray:
    # Padding pushes the last of the sound through the codec. WMA's decoder drops its first block.
    samples = np.pad(samples, (4096 if codec.name == "wma" else 0, 4096))
    pcm = np.clip(np.rint(samples * 32768), -32768, 32767).astype(np.int16)
    return _through_gsm(pcm) if codec.name == "gsm" else _through_ffmpeg(pcm, codec, rate_hz)


@cache
def _delay(codec: Codec, rate_hz: int) -> int:
    """Measured on a sweep, since what an encoder declares leaves out its decoder's share."""
    time_s = np.arange(rate_hz // 2) / rate_hz
    sweep = 0.1 * np.cos(2 * np.pi * (300 + 850 * time_s / time_s[-1]) * time_s)
    decoded = _round_trip(sweep.astype(np.float32), codec, rate_hz)
    size = fft.next_fast_len(len(decoded) + len(sweep))
    # Without the negative frequencies, the inverse gives the correlation's envelope.
    envelope = np.abs(fft.ifft(fft.rfft(decoded, size) * fft.rfft(sweep, size).conj(), size))
    return int(envelope[: len(decoded)].argmax())


def coded(samples: np.ndarray, rate_hz: int, codec: Codec, recording_hz: int) -> np.ndarray:
    """Encoded and decoded as in a recording sampled at `recording_hz`, on the same timeline."""
    coding_hz = coding_rate_hz(codec, recording_hz)
    decoded = _round_trip(resample(samples, rate_hz, coding_hz), codec, coding_hz)
    aligned = decoded[_delay(codec, coding_hz) :]
    return of_length(resample(aligned, coding_hz, rate_hz), len(samples))


def with_losses(
    samples: np.ndarray, rate_hz: int, share: float, rng: np.random.Generator
) -> np.ndarray:
    """Packets fall silent in short bursts, as they do on a congested line."""
    size = round(PACKET_S * rate_hz)
    lost = np.zeros(len(samples) // size + 1, bool)
    while lost.mean() < share:
        for start in rng.integers(len(lost), size=1 + len(lost) // 2000):
            lost[start : start + rng.geometric(0.7)] = True
    return samples * ~np.repeat(lost, size)[: len(samples)]
