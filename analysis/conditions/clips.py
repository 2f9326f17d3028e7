"""The audio that recipes refer to, kept in the cache beside all else that came of its file."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.audio.decode import read
from analysis.audio.sound import resample
from analysis.cache import Arrays, FeatureCache
from analysis.conditions.recipe import Clip, Recipe
from analysis.errors import Refusal
from analysis.sources import Source

RATE_HZ = 16000
KEY = ["clip", RATE_HZ]


def stock(recipe: Recipe, sources: Iterable[Source], cache: FeatureCache) -> None:
    """Decode the recipe's clips from their files, which must be among `sources`."""
    by_hash = {source.sha256: source for source in sources}
    for clip in recipe.clips:
        _stored(clip, cache, by_hash.get(clip.sha256))


def stretches(clip: Clip, cache: FeatureCache | None, rate_hz: int) -> list[np.ndarray]:
    """The samples of each of the clip's spans."""
    if cache is None:
        raise _missing(clip)
    samples = resample(_stored(clip, cache, None)["samples"], RATE_HZ, rate_hz)
    ends_s = np.cumsum([span.duration_s for span in clip.spans[:-1]])
    return [part for part in np.split(samples, np.rint(ends_s * rate_hz).astype(int)) if len(part)]


def _stored(clip: Clip, cache: FeatureCache, file: Source | None) -> Arrays:
    def decode() -> Arrays:
        if file is None:
            raise _missing(clip)
        samples = read(replace(file, channel=clip.channel, spans=clip.spans), RATE_HZ).samples
        if not samples.any():
            raise Refusal(f"{file.name} is silent where the recipe uses it. Choose another file.")
        return {"samples": samples}

    return cache.get(Source(Path(), clip.sha256, "", clip.channel, clip.spans), KEY, decode)


def _missing(clip: Clip) -> Refusal:
    return Refusal(
        f"The recipe needs audio from the file with SHA-256 {clip.sha256[:12]}…, which is not "
        "here. Estimate the conditions again, or take that step out of the recipe."
    )
