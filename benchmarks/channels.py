"""Made-up recording conditions to test the product's simulator against.

Nothing here is shared with `analysis.conditions`: rooms come from the image-source method,
noises from their own models or from real voices, filters from other families, and codecs run
through their real file formats, one of which (MP2) the product cannot simulate.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import av
import numpy as np
import pyroomacoustics
import soundfile
from scipy import signal

RATE_HZ = 16000
CONTAINERS = {
    **{"libopencore_amrnb": "amr", "g723_1": "g723_1", "libopus": "ogg"},
    **{"libmp3lame": "mp3", "aac": "adts", "wmav2": "asf", "mp2": "mp2"},
}


@dataclass(frozen=True)
class Channel:
    """`room` is the sides in metres, the design RT60 and the talker's distance in metres."""

    room: tuple[tuple[float, float, float], float, float] | None = None
    noise: str = "fan"
    snr_db: float = 30
    band_hz: tuple[float, float] | None = None
    tilt: float = 0.0
    rate_hz: int = RATE_HZ
    codec: str | None = None
    bits_per_s: int = 0


CHANNELS = {
    "street": Channel(None, "traffic", 8, (250, 3500), 0, 8000, "libopencore_amrnb", 7400),
    "bar": Channel(((9, 7, 3), 0.6, 0.3), "babble", 10, (300, 3400), 0, 8000, "g723_1", 6300),
    "prison": Channel(None, "hum", 20, (350, 3200), 0.5, 8000, "gsm"),
    "voice-note": Channel(((4, 3, 2.5), 0.3, 0.4), "music", 16, None, 0, 16000, "libopus", 12000),
    "cell": Channel(((3.5, 2.5, 2.6), 0.7, 1.2), "fan", 22, None, 0, 16000, "wmav2", 32000),
    "office": Channel(((6, 4, 2.7), 0.4, 1.0), "fan", 15, (120, 6500), -0.5, 16000, "aac", 24000),
    "hall": Channel(((12, 8, 4), 1.0, 2.0), "babble", 24, None, 0, 16000, "mp2", 32000),
}


def room_response(
    room: tuple[tuple[float, float, float], float, float], rng: np.random.Generator
) -> np.ndarray:
    """A response between two random places, with the direct sound near its start."""
    sides, rt60_s, distance_m = room
    absorption, order = pyroomacoustics.inverse_sabine(rt60_s, sides)
    box = pyroomacoustics.ShoeBox(
        sides,
        RATE_HZ,
        materials=pyroomacoustics.Material(absorption),
        max_order=min(order, 60),
        air_absorption=False,
    )
    while True:
        talker = rng.uniform(0.5, np.array(sides) - 0.5)
        direction = rng.standard_normal(3) * (1, 1, 0.3)
        microphone = talker + distance_m * direction / np.linalg.norm(direction)
        if np.all(microphone > 0.3) and np.all(microphone < np.array(sides) - 0.3):
            break
    box.add_source(talker).add_microphone(microphone).compute_rir()
    response = np.asarray(box.rir[0][0])
    return response[int(distance_m / 343 * RATE_HZ) + 30 :]


def room_figures(response: np.ndarray) -> tuple[float, float]:
    """RT60 by Schroeder's method, and the direct-to-reverberant ratio in dB."""
    rt60_s = pyroomacoustics.experimental.measure_rt60(response, RATE_HZ, decay_db=20)
    direct = 10 + RATE_HZ // 400
    ratio = np.sum(response[:direct] ** 2) / np.sum(response[direct:] ** 2)
    return float(rt60_s), float(10 * np.log10(ratio))


def make_noise(
    kind: str, length: int, rng: np.random.Generator, voices: Sequence[np.ndarray]
) -> np.ndarray:
    """`voices` are the talkers of the babble, who must not be among the speakers tested."""
    time_s = np.arange(length) / RATE_HZ
    white = rng.standard_normal(length)
    if kind == "babble":
        talkers = (np.roll(voice, rng.integers(len(voice))) / voice.std() for voice in voices)
        return np.sum([np.resize(talker, length) for talker in talkers], axis=0)
    if kind == "traffic":
        swell = 1 + 0.5 * np.sin(2 * np.pi * rng.uniform(0.1, 0.3) * time_s + rng.uniform(0, 6))
        return signal.lfilter([1], [1, -0.93], white) * swell
    if kind == "hum":
        return 0.5 * white + sum(np.sin(2 * np.pi * 60 * k * time_s) / k**0.5 for k in range(1, 30))
    if kind == "music":
        beat = (time_s * 3).astype(int)
        notes_hz = 110 * 2 ** (rng.integers(0, 30, (3, beat[-1] + 1)) / 12)
        phases = 2 * np.pi * np.cumsum(notes_hz[:, beat], axis=1) / RATE_HZ
        chords = sum(np.sin(k * phases).sum(axis=0) / k for k in range(1, 7))
        return chords * np.exp(-1.5 * (time_s * 3 % 1)) + 0.05 * white
    whine = signal.lfilter(*signal.iirpeak(900, 6, RATE_HZ), white)
    return signal.lfilter([1], [1, -0.8], white) + 4 * whine


def transcode(samples: np.ndarray, rate_hz: int, codec: str, bits_per_s: int) -> np.ndarray:
    """Through a real file and back; the codec's delay stays in."""
    file = io.BytesIO()
    pcm = (np.clip(samples, -1, 1) * 32767).astype(np.int16)
    if codec == "gsm":
        soundfile.write(file, pcm, rate_hz, format="WAV", subtype="GSM610")
        return soundfile.read(io.BytesIO(file.getvalue()))[0]
    container = CONTAINERS.get(codec, "wav")
    with av.open(file, "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate_hz, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = bits_per_s
        frame = av.AudioFrame.from_ndarray(pcm[None], format="s16", layout="mono")
        frame.sample_rate, frame.pts = rate_hz, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    resampler = av.AudioResampler("flt", "mono", rate_hz)
    with av.open(io.BytesIO(file.getvalue()), "r", "aac" if codec == "aac" else container) as coded:
        frames = [part for frame in coded.decode(audio=0) for part in resampler.resample(frame)]
    return np.concatenate([frame.to_ndarray()[0] for frame in frames])


def degrade(
    speech: np.ndarray,
    channel: Channel,
    rng: np.random.Generator,
    voices: Sequence[np.ndarray] = (),
    response: np.ndarray | None = None,
) -> np.ndarray:
    """16 kHz speech as recorded through the channel, at the channel's rate.

    Each call draws its own places in the room, unless given a `response`, and its own SNR.
    """
    if channel.room:
        response = room_response(channel.room, rng) if response is None else response
        speech = signal.fftconvolve(speech, response)[: len(speech)]
    noise = make_noise(channel.noise, len(speech), rng, voices)
    snr_db = channel.snr_db + rng.uniform(-2, 2)
    mixed = speech / speech.std() + noise / noise.std() * 10 ** (-snr_db / 20)
    mixed = signal.lfilter([1, -channel.tilt], [1], mixed)
    if channel.band_hz:
        sections = signal.cheby1(4, 0.5, channel.band_hz, "bandpass", fs=RATE_HZ, output="sos")
        mixed = signal.sosfilt(sections, mixed)
    mixed = signal.resample_poly(mixed, channel.rate_hz, RATE_HZ)
    mixed *= rng.uniform(0.3, 0.8) / np.abs(mixed).max()
    if channel.codec:
        return transcode(mixed, channel.rate_hz, channel.codec, channel.bits_per_s)
    return mixed
