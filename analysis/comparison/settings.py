"""What the analyst decides before the case pair is scored."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from analysis.calibration import Method
from analysis.conditions.recipe import Recipe
from analysis.sources import Side


@dataclass(frozen=True)
class Declared:
    """What the analyst records of an exhibit; "" where unknown. `date` is ISO, or a year."""

    sex: str = ""
    language: str = ""
    style: str = ""
    effort: str = ""
    date: str = ""


@dataclass(frozen=True)
class Settings:
    """No `systems` means every default one that can run, and no recipe means an estimated one.

    `exhibit_recipes` go before the two sides' recipes; a result's settings hold all that it used
    there. They and `declared` are keyed by the exhibit's `Source.name`. `pooling_assumption` is the
    recorded reason for taking the questioned recordings as one speaker's; without it each gets its
    own LR. `case_speakers` are population speakers confirmed to be people in the case. With
    `model_sha256`, any other speaker model is refused.
    """

    systems: tuple[str, ...] = ()
    calibration: Method = "bigaussian"
    simulate: bool = True
    questioned_recipe: Recipe | None = None
    known_recipe: Recipe | None = None
    exhibit_recipes: Mapping[str, Recipe] = field(default_factory=dict)
    pooling_assumption: str = ""
    declared: Mapping[str, Declared] = field(default_factory=dict)
    case_speakers: tuple[str, ...] = ()
    model_sha256: str | None = None
    seed: int = 0

    def recipe_for(self, side: Side, exhibit: str = "") -> Recipe | None:
        whole_side = self.questioned_recipe if side == "questioned" else self.known_recipe
        return self.exhibit_recipes.get(exhibit, whole_side)

    def as_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "systems": list(self.systems),
            "questioned_recipe": self.questioned_recipe and self.questioned_recipe.as_json(),
            "known_recipe": self.known_recipe and self.known_recipe.as_json(),
            "exhibit_recipes": {n: recipe.as_json() for n, recipe in self.exhibit_recipes.items()},
            "declared": {name: asdict(facts) for name, facts in self.declared.items()},
            "case_speakers": list(self.case_speakers),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Settings":
        """Keys that are absent take their defaults."""
        values = dict(data)
        for name in ("systems", "case_speakers"):
            values[name] = tuple(data.get(name, ()))
        for name in ("questioned_recipe", "known_recipe"):
            values[name] = None if data.get(name) is None else Recipe.from_json(data[name])
        values["exhibit_recipes"] = {
            name: Recipe.from_json(each) for name, each in data.get("exhibit_recipes", {}).items()
        }
        values["declared"] = {
            name: Declared(**facts) for name, facts in data.get("declared", {}).items()
        }
        return cls(**values)
