"""What can be read straight from exhibits, without a population to compare them with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analysis.audio.quality import Meter
from analysis.audio.sound import Sound
from analysis.audio.triage import triage
from analysis.conditions.coding import PACKET_S
from analysis.conditions.excerpts import evenly
from analysis.conditions.likely_codec import likely_codecs, unbroken
from analysis.conditions.recipe import Codec
from analysis.conditions.spectra import decibels
from analysis.sources import Source

EXAMINED = 8
DROP_DB = 35


@dataclass(frozen=True)
class Traces:
    net_speech_s: float
    band_hz: tuple[float, float] | None
    codecs: tuple[Codec, ...]
    codec: str
    clipped_share: float
    lost_share: float


def find_traces(exhibits: Sequence[Source]) -> Traces:
    examined = evenly(exhibits, EXAMINED)
    sheets = [triage(source) for source in examined]
    sounds = [unbroken(source) for source in examined]
    edges = [(sheet.low_edge_hz, sheet.bandwidth_hz) for sheet in sheets if sheet.bandwidth_hz]
    band_hz = tuple(np.median(np.array(edges), axis=0).tolist()) if edges else None
    codecs, words = likely_codecs(examined, sounds, band_hz[1] if band_hz else 0)
    clipped = float(np.median([sheet.clipped_fraction for sheet in sheets]))
    return Traces(
        net_speech_s=round(float(np.median([sheet.net_speech_s for sheet in sheets])), 1),
        band_hz=band_hz,
        codecs=codecs,
        codec=words,
        clipped_share=min(0.5, round(clipped, 3)),
        lost_share=min(0.5, round(float(np.mean([lost_share(sound) for sound in sounds])), 2)),
    )


def clipped_share(sound: Sound) -> float:
    return Meter(sound.rate_hz).add(sound.samples).clipped_fraction()


def lost_share(sound: Sound) -> float:
    """The share of loud speech that drops out, more abruptly and deeply than any stop does."""
    size = round(PACKET_S * sound.rate_hz / 4)
    frames = sound.samples[: len(sound.samples) // size * size].reshape(-1, size)
    if len(frames) < 50:
        return 0.0
    level_db = decibels(np.mean(frames**2, axis=1))
    loud = level_db > np.quantile(level_db, 0.95) - 15
    dead = level_db < np.quantile(level_db, 0.95) - 15 - DROP_DB
    gaps = np.flatnonzero(np.diff(np.r_[False, dead, False])).reshape(-1, 2)
    # A packet's edge falls inside a frame, so the frame on each side of a gap is half lost.
    lost = sum(
        end - start + 1
        for start, end in gaps.tolist()
        if 3 <= end - start <= 24 and start > 1 and loud[start - 2] and loud[end : end + 2].any()
    )
    return float(lost / (loud.sum() + lost))
