"""Everything that a closed-set evaluation starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from analysis.closedset.scene import Distance, Marks
from analysis.conditions.recipe import Recipe
from analysis.sources import Member


@dataclass(frozen=True)
class Request:
    """`reason` says why nobody but the candidates could have spoken.

    `case_speakers` are population speakers confirmed to be people in the case. With no
    `recipes`, the near and far conditions are fitted to the recordings and checked against them.
    """

    recordings: Sequence[Marks]
    reason: str = ""
    population: Sequence[Member] = ()
    case_speakers: Sequence[str] = ()
    recipes: Mapping[Distance, Recipe] = field(default_factory=dict)
