"""Counts of what a listener marked, read from tiers.

A tier called "(th)" holds one token an item, labelled with its variant. One called
"(tag question) per minute" is a rate as well. A tier with no items means that none was heard.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from analysis.labels.tiers import Item, Tier
from analysis.phonetics.segments import FILLERS, Timeline, segments_from_tiers

COUNT_TIER = re.compile(r"\((.+)\)( per minute)?")
FILLED_PAUSE = "filled_pause"


class Tally(NamedTuple):
    variants: Counter[str]
    is_rate: bool


def count_tier(variable: str, items: Iterable[Item], *, is_rate: bool) -> Tier:
    return Tier(f"({variable})" + (" per minute" if is_rate else ""), tuple(sorted(items)))


def tallies(tiers: Sequence[Tier], timeline: Timeline) -> dict[str, Tally]:
    """By variable, within the timeline. Filled pauses also come from transcribed words."""
    found = {}
    segments = timeline.retime(segments_from_tiers(tiers, timeline.spans))
    if segments.words:
        found[FILLED_PAUSE] = Tally(Counter(FILLERS[w.text] for w in segments.fillers), True)
    for tier in tiers:
        if named := COUNT_TIER.fullmatch(tier.name.strip()):
            heard = (item.text.strip() for item in tier.items if timeline.joined(*item.span))
            found[named[1]] = Tally(Counter(filter(None, heard)), bool(named[2]))
    return found
