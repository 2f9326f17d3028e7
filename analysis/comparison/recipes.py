"""Which recipe brings the population into an exhibit's condition."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from analysis.cache import digest
from analysis.comparison.settings import Settings
from analysis.conditions import estimation, simulation
from analysis.conditions.excerpts import evenly
from analysis.conditions.fairness import check_simulation
from analysis.conditions.recipe import Recipe
from analysis.errors import Caveat, Refusal
from analysis.runtime import Runtime
from analysis.sources import Member, Side, Source

MOST_CHECKED = 5
NEAR_DB = 1.5


class Choice(NamedTuple):
    recipe: Recipe
    origin: str
    caveats: list[Caveat]


@dataclass(frozen=True)
class Recipes:
    """An estimate is kept with the questioned recording, and serves again for a later known one
    that passes the condition check against it. So suspects recorded alike meet one validated
    system, and the second costs seconds.

    `population` is everyone, before the case's own speakers are taken out. With no `questioned`
    recording, nothing is kept.
    """

    questioned: Source | None
    exhibits: Sequence[Source]
    population: Sequence[Member]
    settings: Settings
    runtime: Runtime

    def choose(self, side: Side, exhibits: Sequence[Source], plain: Sequence[Source]) -> Choice:
        """`plain` are the recordings that will be put through the recipe."""
        given = self.settings.recipe_for(side, exhibits[0].name)
        if given is not None or not self.settings.simulate:
            recipe = given or Recipe()
            simulation.stock(recipe, self.exhibits, self.runtime.cache)
            origin = "none" if recipe == Recipe() else "analyst"
            return Choice(recipe, origin, self._unlike(side, exhibits, recipe, plain))
        own = digest(sorted([each.sha256, each.channel or 0, each.spans] for each in exhibits))
        earlier = self._earlier(side)
        for owner, recipe in sorted(earlier, key=lambda entry: entry[0] != own):
            if owner == own and self._stocked(recipe):
                return Choice(recipe, "estimated", self._unlike(side, exhibits, recipe, plain))
            if side == "known" and self._stocked(recipe) and self._suits(exhibits, recipe, plain):
                return Choice(recipe, "reused", [])
        recipe = estimation.propose(exhibits, plain, self.runtime)
        if self.questioned:
            key, entry = self._key(side, len(earlier)), [own, recipe.as_json()]
            self.runtime.cache.get_json(self.questioned, key, lambda: entry)
        return Choice(recipe, "estimated", self._unlike(side, exhibits, recipe, plain))

    def _unlike(
        self, side: Side, exhibits: Sequence[Source], recipe: Recipe, plain: Sequence[Source]
    ) -> list[Caveat]:
        checked = evenly(exhibits, MOST_CHECKED)
        checks = [check_simulation(each, recipe, plain, self.runtime, side) for each in checked]
        return [caveat for check in checks for caveat in check.caveats]

    def _suits(self, known: Sequence[Source], recipe: Recipe, plain: Sequence[Source]) -> bool:
        """The check only guards against a gross mismatch, so the noise must lie close as well."""
        for exhibit in known:
            check = check_simulation(exhibit, recipe, plain, self.runtime, "known")
            snr = next(each for each in check.measures if each.name == "Signal-to-noise ratio")
            if check.caveats or not snr.low - NEAR_DB <= snr.exhibit <= snr.high + NEAR_DB:
                return False
        return True

    def _stocked(self, recipe: Recipe) -> bool:
        """False once the exhibit that its noise was lifted from has been disposed of."""
        try:
            simulation.stock(recipe, self.exhibits, self.runtime.cache)
        except Refusal:
            return False
        return True

    def _earlier(self, side: Side) -> list[tuple[str, Recipe]]:
        cache, entries = self.runtime.cache, list[Any]()
        while self.questioned and cache.has(self.questioned, key := self._key(side, len(entries))):
            entries.append(cache.get_json(self.questioned, key, list))
        return [(owner, Recipe.from_json(recipe)) for owner, recipe in filter(None, entries)]

    def _key(self, side: Side, number: int) -> list[object]:
        members = sorted([m.source.sha256, m.condition or ""] for m in self.population)
        return ["recipe", estimation.VERSION, simulation.VERSION, members, side, number]
