"""From an excerpt to every system's features, in one pass. Case and population both come here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from analysis.audio.decode import Sound, read
from analysis.audio.speech import VERSION as DETECTOR_VERSION
from analysis.audio.speech import detect_speech
from analysis.cache import Arrays, FeatureCache, digest
from analysis.comparison.excerpts import PAUSE_S, Excerpt, first_s
from analysis.comparison.ladder import FULL_BAND_HZ
from analysis.comparison.survey import LEAST_SPEECH_S
from analysis.conditions import simulation
from analysis.features.spectra import band_pass
from analysis.runtime import Runtime
from analysis.sources import Source
from analysis.spans import total_s
from analysis.systems.base import RATE_HZ, Extractor, Speech

VERSION = 2
# The shortest rung equals the least speech, and cutting rounds to whole samples.
ROUNDING_S = 0.01


@dataclass(frozen=True)
class Prepared:
    """An excerpt whose features are cached. `key` names its audio and all that was done to it."""

    excerpt: Excerpt
    key: str
    net_s: float
    problem: str


@dataclass(frozen=True)
class Store:
    """Where features are kept, and the model that some of them need. It goes to other processes."""

    cache: FeatureCache
    speaker_model: Path | None
    model_sha256: str | None
    cores: int = 1

    def features(self, prepared: Prepared, extractor: Extractor) -> Arrays:
        if prepared.problem:
            return {}
        speech = partial(self.speech, prepared.excerpt)
        return self._features(prepared.excerpt.parts[0], prepared.key, extractor, speech)

    def identity(self, extractor: Extractor, sources: Iterable[Source]) -> list[object]:
        """All but the audio that an extractor's features of those sources depend on."""
        model = self.model_sha256 if extractor.needs_model else None
        labels = [repr(source.tiers) for source in sources if extractor.needs_labels]
        return [extractor.name, extractor.version, model, digest(labels)]

    def prepare(self, excerpt: Excerpt, extractors: Sequence[Extractor]) -> Prepared:
        key, home = _key(excerpt), excerpt.parts[0]
        if excerpt.problem:
            return Prepared(excerpt, key, 0.0, excerpt.problem)
        speech = cache(partial(self.speech, excerpt))

        def extract_all() -> Arrays:
            net_s = total_s(speech().spans)
            if net_s >= LEAST_SPEECH_S - ROUNDING_S:
                for extractor in extractors:
                    self._features(home, key, extractor, speech)
            return {"net_s": np.array(net_s)}

        net_s = float(
            self.cache.get(home, self._all_key(excerpt, extractors), extract_all)["net_s"]
        )
        enough = net_s >= LEAST_SPEECH_S - ROUNDING_S
        problem = "" if enough else f"{excerpt.name} has too little speech in this condition."
        return Prepared(excerpt, key, net_s, problem)

    def ready(self, excerpt: Excerpt, extractors: Sequence[Extractor]) -> bool:
        key = self._all_key(excerpt, extractors)
        return bool(excerpt.problem) or self.cache.has(excerpt.parts[0], key)

    def speech(self, excerpt: Excerpt) -> Speech:
        treatment, spans = excerpt.treatment, excerpt.speech
        # The survey has already refused a file whose channels differ with none chosen.
        parts = [read(replace(p, channel=p.channel or 0), RATE_HZ).samples for p in excerpt.parts]
        samples = np.concatenate([part * (parts[0].std() / part.std()) for part in parts])
        if treatment.simulates:
            seed = digest([treatment.seed, _audio(excerpt)])
            sound = Sound(samples, RATE_HZ)
            samples = simulation.simulate(sound, treatment.recipe, seed, self.cache).samples
            spans = tuple(detect_speech(samples, RATE_HZ))
        if treatment.limit_hz != FULL_BAND_HZ:
            samples = band_pass(samples, RATE_HZ, treatment.limit_hz)
        kept = tuple(first_s(spans, treatment.net_s))
        return Speech(
            samples[: round((kept[-1].end_s + PAUSE_S) * RATE_HZ)] if kept else samples,
            kept,
            treatment.band_hz,
            treatment.own_band_hz,
            excerpt.parts[0],
            self.speaker_model,
            self.cache,
            self.cores,
        )

    def _features(
        self, home: Source, key: str, extractor: Extractor, speech: Callable[[], Speech]
    ) -> Arrays:
        full_key = [key, self.identity(extractor, [home])]
        return self.cache.get(home, full_key, lambda: extractor.extract(speech()))

    def _all_key(self, excerpt: Excerpt, extractors: Sequence[Extractor]) -> list[object]:
        return [
            _key(excerpt),
            [self.identity(extractor, excerpt.parts[:1]) for extractor in extractors],
        ]


def prepare(
    excerpts: Sequence[Excerpt],
    extractors: Sequence[Extractor],
    store: Store,
    runtime: Runtime,
    *,
    stage: str,
) -> list[Prepared]:
    new = {_key(each): each for each in excerpts if not store.ready(each, extractors)}
    store = replace(store, cores=runtime.cores if len(new) == 1 else 1)
    work = partial(store.prepare, extractors=extractors)
    runtime.map(work, list(new.values()), stage=stage)
    return [work(excerpt) for excerpt in excerpts]


def _audio(excerpt: Excerpt) -> list[object]:
    return [[part.sha256, part.channel or 0, part.spans] for part in excerpt.parts]


def _key(excerpt: Excerpt) -> str:
    treatment = excerpt.treatment
    recipe = [treatment.recipe.key, treatment.seed, simulation.VERSION, DETECTOR_VERSION]
    numbers = [treatment.net_s, *treatment.band_hz, *treatment.own_band_hz, *treatment.limit_hz]
    return digest(
        [
            VERSION,
            _audio(excerpt),
            excerpt.speech,
            [float(number) for number in numbers],
            recipe if treatment.simulates else None,
        ]
    )
