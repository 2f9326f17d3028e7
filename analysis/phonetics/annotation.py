"""A recording's annotation, with phones from forced alignment where it has only a transcript."""

from dataclasses import astuple, replace
from pathlib import Path

from analysis.audio.decode import read
from analysis.cache import FeatureCache
from analysis.errors import Caveat
from analysis.labels.read import read_labels
from analysis.labels.tiers import Item, Tier
from analysis.phonetics import alignment
from analysis.phonetics.segments import Segment, segments_from_tiers, utterances_from_tiers
from analysis.sources import Source

VERSION = 2
SIDECAR_SUFFIXES = (".TextGrid", ".textgrid", ".eaf")
FAILED_TIER = "not aligned"


def annotated(source: Source, cache: FeatureCache) -> Source:
    """The source with its tiers, or those of a label file beside it, and any that aligning adds.

    The audio is aligned as it was recorded: a simulated condition keeps its timeline.
    """
    tiers = source.tiers or sidecar_tiers(source.path)
    utterances = utterances_from_tiers(tiers, source.spans)
    if utterances and not segments_from_tiers(tiers, source.spans).phones:
        whole = replace(source, channel=source.channel or 0, spans=())
        key = ["alignment", VERSION, utterances]
        stored = cache.get_json(whole, key, lambda: _aligned(whole, utterances))
        added = [Tier(name, tuple(Item(*row) for row in rows)) for name, rows in stored]
        tiers = (*added, *tiers)
    return replace(source, tiers=tiers)


def sidecar_tiers(audio: Path) -> tuple[Tier, ...]:
    beside = (audio.with_suffix(suffix) for suffix in SIDECAR_SUFFIXES)
    return next((tuple(read_labels(path)) for path in beside if path.is_file()), ())


def _aligned(source: Source, utterances: list[Segment]) -> object:
    tiers: list[Tier] = []
    if alignment.is_english(utterances):
        found = alignment.align(
            read(source, alignment.RATE_HZ).samples, alignment.RATE_HZ, utterances
        )
        tiers = [*found.tiers, Tier(FAILED_TIER, tuple(Item(*part[:3]) for part in found.failed))]
    return [astuple(tier) for tier in tiers]


def alignment_caveats(source: Source) -> list[Caveat]:
    """What an `annotated` source's transcript failed to give."""
    utterances = utterances_from_tiers(source.tiers, source.spans)
    failed = next((tier.items for tier in source.tiers if tier.name == FAILED_TIER), None)
    if failed:
        text = (
            f"{len(failed)} of {len(utterances)} transcribed utterances could not be fitted to the "
            f"audio, the first at {failed[0].start_s:.1f} s. Check their words and their times."
        )
        return [Caveat("not_aligned", text)]
    if utterances and failed is None and not segments_from_tiers(source.tiers).phones:
        text = "The transcript does not look English, so it was not aligned. Import a phone tier."
        return [Caveat("not_english", text)]
    return []
