"""What a recording's measurements mean for a voice comparison. The thresholds are our own."""

from dataclasses import dataclass
from typing import Literal

Level = Literal["good", "caution", "unsuitable"]
LEVELS: tuple[Level, ...] = ("good", "caution", "unsuitable")
LEAST_SPEECH_S = 1.0
AMPLE_SPEECH_S = 10.0
LOSSLESS = ("pcm_s", "pcm_u", "pcm_f", "flac", "alac", "ape", "wavpack", "wmalossless")


@dataclass(frozen=True)
class Finding:
    level: Level
    topic: str
    text: str


def on_speech(net_speech_s: float) -> Finding:
    if not net_speech_s:
        text = "No speech was found. Check the channel, or ask for another recording."
        return Finding("unsuitable", "speech", text)
    amount = f"There is {net_speech_s:.1f} s of speech"
    if net_speech_s < LEAST_SPEECH_S:
        text = f"{amount}; a likelihood ratio needs at least {LEAST_SPEECH_S:g} s."
        return Finding("unsuitable", "speech", text)
    if net_speech_s < AMPLE_SPEECH_S:
        text = f"{amount}. Under {AMPLE_SPEECH_S:g} s, expect weak evidence."
        return Finding("caution", "speech", text)
    return Finding("good", "speech", f"{amount}, counting everyone who speaks.")


def on_bandwidth(bandwidth_hz: float, rate_hz: int) -> Finding:
    reach = f"The sound reaches {bandwidth_hz:,.0f} Hz"
    if bandwidth_hz < 0.35 * rate_hz and bandwidth_hz < 10_000:
        reach += f", though the sample rate allows {rate_hz / 2:,.0f} Hz"
    if bandwidth_hz < 2500:
        text = f"{reach}. That is less than a telephone carries, and much of the voice is lost."
        return Finding("caution", "bandwidth", text)
    if bandwidth_hz < 4500:
        text = f"{reach}: telephone band. Fricatives are lost, and low first formants are raised."
        return Finding("caution", "bandwidth", text)
    return Finding("good", "bandwidth", f"{reach}.")


def on_noise(snr_db: float) -> Finding:
    ratio = f"The signal-to-noise ratio is about {snr_db:.0f} dB"
    if snr_db < 6:
        text = f"{ratio}: very noisy. Formants and voice quality are unlikely to be measurable."
        return Finding("caution", "noise", text)
    if snr_db < 18:
        text = f"{ratio}: noisy. The population must be brought into like noise."
        return Finding("caution", "noise", text)
    return Finding("good", "noise", f"{ratio}.")


def on_clipping(fraction: float) -> Finding:
    if fraction < 0.001:
        return Finding("good", "clipping", "There is no clipping to speak of.")
    text = f"{fraction:.1%} of the samples are clipped. Leave the worst stretches out."
    return Finding("caution", "clipping", text)


def on_codec(codec: str) -> Finding:
    if codec.startswith(LOSSLESS):
        return Finding("good", "codec", "The file is lossless; earlier copies may not have been.")
    if codec in ("pcm_alaw", "pcm_mulaw"):
        return Finding("good", "codec", "The file is G.711 telephone coding, which loses little.")
    text = f"The codec ({codec}) is lossy. Ask whether an earlier, uncompressed copy exists."
    return Finding("caution", "codec", text)


def on_channels(channels: int, channel: int) -> Finding:
    text = (
        f"The {channels} channels differ, and these figures are for channel {channel + 1}. "
        "Choose the one that carries the speaker."
    )
    return Finding("caution", "channels", text)


def on_tracks(tracks: int) -> Finding:
    text = (
        f"The file has {tracks} sound tracks and only the first is read. Export any other as WAV."
    )
    return Finding("caution", "channels", text)
