"""The reservations that each measure raises by itself, and when it is withheld altogether."""

import re
from collections.abc import Iterator
from dataclasses import replace

from analysis.comparison.settings import Declared
from analysis.errors import Caveat
from analysis.phonetics.results import Channel, Measure, Voice

TELEPHONE_HZ = 4500
FRICATIVE_HZ = 5500
F0_WANTS_S = 60
NOISY_DB, TOO_NOISY_DB = 30, 15
# These rebuild the voice from a model of it, so the pulses in the file are the codec's own.
SPEECH_CODECS = re.compile(r"gsm|amr|g\.?72[39]|speex|ilbc|evrc|qcelp", re.IGNORECASE)
LOSSLESS_CODECS = re.compile(r"pcm(?!_(a|mu)law)|flac|alac|wavpack|$", re.IGNORECASE)
RAISED = re.compile(r"loud|raised|shout|agitat|angry|excit|distress", re.IGNORECASE)
READING = re.compile(r"\bread|prepared|script", re.IGNORECASE)


def with_caveats(voice: Voice, declared: Declared) -> Voice:
    measures = dict(voice.measures)
    for names, code, text in _raised(voice, declared):
        for name in names.split():
            if not measures[name].withheld:
                caveats = (*measures[name].caveats, Caveat(code, text))
                measures[name] = replace(measures[name], caveats=caveats)
    return replace(voice, measures=measures)


def withheld_by_channel(channel: Channel) -> dict[str, str]:
    """The measures that would describe the channel and not the speaker, with the reason."""
    reasons = {}
    if channel.bandwidth_hz < FRICATIVE_HZ:
        reasons["fricatives"] = (
            f"The recording ends at {channel.bandwidth_hz:,.0f} Hz, below most of a fricative's "
            "energy, so these moments would describe the channel."
        )
    if SPEECH_CODECS.search(channel.codec):
        reasons["phonation"] = (
            f"The speech codec ({channel.codec}) rebuilds the voice's pulses, so their regularity "
            "is the codec's and not the speaker's."
        )
    elif channel.snr_db is not None and channel.snr_db < TOO_NOISY_DB:
        reasons["phonation"] = (
            f"The speech is only {channel.snr_db:.0f} dB above the noise, so these measures would "
            "describe the noise."
        )
    return reasons


def withhold(measure: Measure, reason: str) -> Measure:
    return Measure(dict.fromkeys(measure.values), withheld=reason)


def _raised(voice: Voice, declared: Declared) -> Iterator[tuple[str, str, str]]:
    channel, manner = voice.channel, f"{declared.style} {declared.effort}"
    if voice.net_speech_s < F0_WANTS_S:
        text = f"There is {voice.net_speech_s:.0f} s of speech, and a stable f0 wants a minute."
        yield "f0", "f0_short", text
    if 0 < channel.bandwidth_hz < TELEPHONE_HZ:
        yield "f0", "f0_telephone", "People tend to speak at a higher pitch on the telephone."
        text = (
            "The telephone band raises F1, by up to 14% on a landline and by 29% on average on a "
            "mobile. It also cuts off F4, and can cut a high F3."
        )
        yield "long_term_formants vowels filled_pauses", "formants_telephone", text
        text = "The telephone band removes the low resonance that holds most of a nasal's energy."
        yield "nasals", "nasals_telephone", text
    if READING.search(manner):
        yield "f0", "f0_reading", "This speech was read, and reading tends to raise the pitch."
        text = "This speech was read. A prepared statement is often slower and less fluent."
        yield "tempo rhythm pauses filled_pauses", "tempo_reading", text
    if RAISED.search(manner):
        yield "f0", "f0_effort", "The voice is raised or agitated, which raises the pitch."
        text = "The voice is raised, and loud speech raises the formants, F1 most."
        yield "long_term_formants vowels filled_pauses", "formants_effort", text
    if re.search(r"[T ]0[4-9]:\d\d", declared.date) or "morning" in manner.lower():
        yield "f0", "f0_morning", "This was recorded in the morning, when voices tend to be lower."
    if channel.snr_db is not None and channel.snr_db < TOO_NOISY_DB:
        text = (
            f"The speech is only {channel.snr_db:.0f} dB above the noise, which hides weak "
            "syllables and the higher formants."
        )
        yield "long_term_formants vowels tempo pauses fricatives nasals", "noise", text
        yield "f0", "f0_noise", "Noise and other voices widen the measured spread of f0."
    noisy = channel.snr_db is not None and channel.snr_db < NOISY_DB
    if noisy or channel.bandwidth_hz < TELEPHONE_HZ or not LOSSLESS_CODECS.match(channel.codec):
        text = (
            "These measures are very sensitive to noise and to coding, and this recording is not "
            "clean, uncompressed wideband audio."
        )
        yield "phonation", "phonation_channel", text
    yield (
        "cepstra",
        "cepstra_channel",
        "Mean cepstra depend on the channel as much as on the voice.",
    )
