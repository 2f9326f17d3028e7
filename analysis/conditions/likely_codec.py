"""Which codecs exhibits have been through, from their headers and from their samples."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import gammainccinv

from analysis.audio.decode import open_audio, read
from analysis.audio.quality import band_edges_hz
from analysis.audio.sound import Sound, resample
from analysis.conditions import fingerprints
from analysis.conditions.coding import coded
from analysis.conditions.recipe import CODECS, Codec
from analysis.sources import Source
from analysis.spans import Span

EXAMINED_S = 30
# A narrowband recording has usually been through a speech codec, so less evidence will do.
CHANCE_IF_NARROW, CHANCE_IF_WIDE = 0.03, 0.003
# A codec that the simulator lacks stands under the name of its nearest relative.
HEADERS = {
    **{"pcm_alaw": "alaw", "pcm_mulaw": "mulaw", "adpcm_g722": "g722", "g723_1": "g723_1"},
    **{"adpcm_g726": "g726", "adpcm_g726le": "g726", "gsm": "gsm", "gsm_ms": "gsm"},
    **{"amr_nb": "amr", "opus": "opus", "mp3": "mp3", "aac": "aac", "wmav2": "wma"},
}
RELATIVES = {
    **{"g729": "amr", "ilbc": "amr", "qcelp": "amr", "evrc": "amr", "dss_sp": "amr"},
    **{"truespeech": "g723_1", "amr_wb": "opus", "speex": "opus", "mp2": "mp3"},
    **{"wmav1": "wma", "wmapro": "wma", "vorbis": "aac"},
}
TRANSFORM = ("mp3", "aac", "wma")
TRANSPARENT_KBPS = 112
NARROWBAND_HZ = 4200


def unbroken(source: Source) -> Sound:
    """From where the speaker starts, at the file's own rate: cuts would break a codec's rhythm."""
    start_s = min((span.start_s for span in source.spans), default=0.0)
    return read(replace(source, spans=(Span(start_s, start_s + EXAMINED_S),)))


def likely_codecs(
    exhibits: Sequence[Source], sounds: Sequence[Sound], top_hz: float, chance: float = 0
) -> tuple[tuple[Codec, ...], str]:
    """The codecs in the order in which they acted, and the grounds in words.

    `chance` is how often faint traces of a speech codec may be seen where there was none.
    """
    narrowband = top_hz < NARROWBAND_HZ
    chance = chance or (CHANCE_IF_NARROW if narrowband else CHANCE_IF_WIDE)
    headers = [_from_header(source) for source in exhibits]
    named = Counter(name for name, _ in headers).most_common(1)[0][0]
    kbps = float(np.median([kbps for name, kbps in headers if name == named]))
    last, grounds = None, "from the file's header"
    if name := HEADERS.get(named) or RELATIVES.get(named):
        last = _nearest(name, kbps) if kbps < TRANSPARENT_KBPS or name not in TRANSFORM else None
        grounds = grounds if named in HEADERS else f"standing in for the file's {named}"
    elif named.startswith("adpcm") and narrowband:
        last, grounds = Codec("g726"), f"standing in for the file's {named}"
    else:
        last, grounds = _last_from_samples(sounds), "from traces in the audio"
    found = [(last, grounds)] if last else []
    if last is None or last.name in ("alaw", "mulaw", "g726", *TRANSFORM):
        earlier = _speech_codec(sounds, narrowband, chance)
        found = [(earlier, "from traces in the audio"), *found] if earlier else found
    words = ", then ".join(f"{CODECS[codec.name].label} ({why})" for codec, why in found)
    rate_hz = sounds[0].rate_hz
    return tuple(_wide_enough(codec, rate_hz, top_hz) for codec, _ in found), words or "none found"


def _wide_enough(codec: Codec, rate_hz: int, top_hz: float) -> Codec:
    """Encoders narrow the band at low bit rates, which rules those out for a wider exhibit."""
    kind = CODECS[codec.name]
    if kind.rate_hz:
        return codec
    hiss = 0.03 * np.random.default_rng(0).standard_normal(rate_hz, np.float32)
    for kbps in kind.kbps[kind.kbps.index(codec.kbps) :]:
        codec = Codec(codec.name, kbps)
        edges_hz = band_edges_hz(coded(hiss, rate_hz, codec, rate_hz), rate_hz)
        if edges_hz and edges_hz[1] > min(top_hz, 8000) - 500:
            break
    return codec


def _nearest(name: str, kbps: float) -> Codec:
    if not kbps:
        return Codec(name)
    return Codec(name, min(CODECS[name].kbps, key=lambda mode: abs(np.log(mode / kbps))))


def _from_header(source: Source) -> tuple[str, float]:
    """The codec's name, and kbit/s a channel (0 if the header gives no duration)."""
    with open_audio(source.path, source.name) as stream:
        duration_s, form = stream.stated_s, stream.format
    bits = 8 * source.path.stat().st_size / form.channels
    return form.codec, bits / duration_s / 1000 if duration_s else 0.0


def _last_from_samples(sounds: Sequence[Sound]) -> Codec | None:
    laws = [fingerprints.companding_law(sound.samples) for sound in sounds]
    if law := Counter(laws).most_common(1)[0][0]:
        return Codec(law)
    for sound in sounds[:3]:
        if len(sound.samples) < 9216:
            continue
        blocks = sound.samples[: len(sound.samples) // 1024 * 1024].reshape(-1, 1024)
        loudness = np.convolve(np.log(blocks.std(axis=1) + 1e-6), np.ones(9), "valid")
        loudest = sound.samples[1024 * int(loudness.argmax()) :]
        share = min(0.8, 13000 / sound.rate_hz)
        for name, test, bits_by_depth in (
            ("mp3", fingerprints.mp3_zeros, ([0.8, 1.6, 2.6, 3.3], [3, 2, 1.5, 1])),
            ("aac", fingerprints.aac_zeros, ([2.0, 3.5, 5.2], [3, 1.5, 1])),
            ("wma", fingerprints.wma_zeros, ([0.3, 0.6, 2.0], [3, 2, 1.5])),
        ):
            spreads, depth = test(loudest, share)
            if spreads > 15 and depth > 0.35:
                # The fewer bits a sample, the more zeros, and the deeper the dip.
                bits = float(np.interp(depth, *bits_by_depth))
                return _nearest(name, bits * min(sound.rate_hz, 24000) / 1000)
    return None


def _speech_codec(sounds: Sequence[Sound], narrowband: bool, chance: float) -> Codec | None:
    narrow = [resample(s.samples, s.rate_hz, 8000) for s in sounds if s.duration_s > 1]
    if not narrow:
        return None
    by_chance = gammainccinv(len(narrow), chance) / len(narrow)
    gains = 0.0
    if narrowband:
        excitations = [fingerprints.residual(samples) for samples in narrow]
        for name, subframe, spacing in (("gsm", 40, 3), ("g723_1", 60, 2)):
            if np.median([fingerprints.pulse_grid(e, subframe, spacing) for e in excitations]) > 20:
                return Codec(name)
        gains = float(np.mean([fingerprints.gain_steps(e) for e in excitations]))
    envelopes = float(np.mean([fingerprints.envelope_steps(samples) for samples in narrow]))
    if max(gains, envelopes) < by_chance:
        return None
    if gains > envelopes:
        return Codec("amr", 7.95)
    return Codec("opus", 10 if narrowband else 16)
