"""Questioned and known side by side, each against the population, in figures and in a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from analysis.errors import Caveat
from analysis.phonetics.quantities import GROUPS, QUANTITIES, Quantity, quantity, split_key
from analysis.phonetics.results import Measure, Voice
from analysis.phonetics.summaries import token_values
from analysis.phonetics.tokens import Kind, Token
from analysis.phonetics.typicality import Reference, pairs_as_far_apart
from analysis.sources import Side

TOKEN_GROUPS: dict[str, Kind] = {"vowels": "vowel", "filled_pauses": "filled_pause"}
FEW_TOKENS = 3
_ORDER = {name: place for place, name in enumerate(QUANTITIES)}
CAPTIONS = {
    "distribution": "How the values are spread, over the population's average where there is one.",
    "vowel_space": "Each sound's median at its midpoint, with its tokens as faint dots. A thin "
    "line leads to the population's middle half for that sound, where there is one.",
    "trajectories": "The first three formants through each sound, smoothed by three cosine terms.",
    "ranges": "Each exhibit's value, on the spread of the population that it is set against.",
}


@dataclass(frozen=True)
class Exhibit:
    """A voice, and the population that it is set against."""

    side: Side
    name: str
    voice: Voice
    reference: Reference | None = None


@dataclass(frozen=True)
class Place:
    """One exhibit's value. `quantiles` are the population's 5th, 25th, 50th, 75th and 95th."""

    side: Side
    value: float | None
    percentile: float | None
    quantiles: list[float] | None


@dataclass(frozen=True)
class Standing:
    """`as_far_apart` are the shares of the population's same-speaker and different-speaker pairs
    whose values differ at least as much as the exhibits' do."""

    key: str
    quantity: Quantity
    places: list[Place]
    as_far_apart: tuple[float, float] | None

    @property
    def sentence(self) -> str:
        shown = [self.quantity.show(place.value) for place in self.places]
        where = [f"{text} in the {p.side}" for text, p in zip(shown, self.places, strict=True)]
        clauses = [f"{self.quantity.label} is {' and '.join(where)} recording"]
        if self.as_far_apart:
            same, different = self.as_far_apart
            closer = f"{1 - different:.0%} of pairs of different speakers are closer"
            clauses[0] += f", {_similarity(same)} ({closer})"
        return "; ".join([*clauses, _typicality(self.places)]) + "."


@dataclass(frozen=True)
class GroupStanding:
    """One measure for one or two exhibits, the questioned first."""

    name: str
    exhibits: Sequence[Exhibit]

    @property
    def title(self) -> str:
        return GROUPS[self.name].title

    @property
    def description(self) -> str:
        return GROUPS[self.name].description

    @property
    def measures(self) -> list[Measure]:
        return [exhibit.voice.measures[self.name] for exhibit in self.exhibits]

    @cached_property
    def keys(self) -> list[str]:
        """Sorted here, since PostgreSQL does not keep the order of a stored result's keys."""
        present = {key for m in self.measures for key, v in m.values.items() if v is not None}
        return sorted(present, key=lambda key: (split_key(key)[0], _ORDER[split_key(key)[1]]))

    @cached_property
    def categories(self) -> list[str]:
        """Those that both exhibits have most tokens of come first."""
        found = dict.fromkeys(category for key in self.keys if (category := split_key(key)[0]))
        return sorted(found, key=lambda category: -self.least_tokens(category))

    def least_tokens(self, category: str) -> float:
        measured = [measure for measure in self.measures if not measure.withheld]
        return min(measure.values.get(f"{category}:tokens") or 0 for measure in measured)

    def standing(self, key: str) -> Standing:
        flat, places, counted = f"{self.name}.{key}", [], split_key(key)[1] == "tokens"
        for exhibit, measure in zip(self.exhibits, self.measures, strict=True):
            value, reference = measure.values.get(key), exhibit.reference
            if reference and not counted and not measure.withheld:
                found = reference.percentile(flat, value), reference.quantiles(flat)
                places.append(Place(exhibit.side, value, *found))
            else:
                places.append(Place(exhibit.side, value, None, None))
        apart = None
        if len(places) == 2 and not counted:
            (first, second), (left, right) = (p.value for p in places), self.exhibits
            if first is not None and second is not None and left.reference and right.reference:
                apart = pairs_as_far_apart(flat, first - second, left.reference, right.reference)
        return Standing(key, quantity(self.name, key), places, apart)

    @cached_property
    def standings(self) -> list[Standing]:
        order = {category: place for place, category in enumerate(["", *self.categories])}
        return [self.standing(k) for k in sorted(self.keys, key=lambda k: order[split_key(k)[0]])]

    @cached_property
    def headline(self) -> Standing | None:
        """Chosen by a fixed order and the number of tokens, never by how alike the values are."""
        prefixes = ["", *(f"{category}:" for category in self.categories)]
        keys = [f"{prefix}{name}" for name in GROUPS[self.name].headlines for prefix in prefixes]
        complete = (k for k in keys if all(m.values.get(k) is not None for m in self.measures))
        return next((self.standing(key) for key in complete), None)

    @property
    def is_absent(self) -> bool:
        """True of pauses or fillers that no exhibit has."""
        return all(measure.values.get("rate_per_min") == 0 for measure in self.measures)

    @property
    def sentence(self) -> str:
        if self.headline:
            return "None was found." if self.is_absent else self.headline.sentence
        if withheld := self._told([[m.withheld] if m.withheld else [] for m in self.measures]):
            return f"Withheld. {' '.join(withheld)}"
        return "There is too little material to compare."

    @property
    def caveats(self) -> list[Caveat]:
        texts = self._told([[caveat.text for caveat in m.caveats] for m in self.measures])
        category = split_key(self.headline.key)[0] if self.headline else ""
        if category and self.least_tokens(category) < FEW_TOKENS:
            texts.append("No sound has three tokens in each recording, so these values are unsure.")
        return [Caveat(self.name, text) for text in texts]

    @property
    def figures(self) -> dict[str, str]:
        """The kinds of plot that there is something to draw in, with their captions."""
        if not self.keys or self.is_absent:
            return {}
        kinds = ["distribution"] if any(measure.curves for measure in self.measures) else []
        if self.name in TOKEN_GROUPS and self.categories:
            kinds += ["vowel_space", "trajectories"]
        return {kind: CAPTIONS[kind] for kind in kinds + ["ranges"] * (self.name != "vowels")}

    def _told(self, texts: list[list[str]]) -> list[str]:
        """Once each, and after the exhibit's side where it does not apply to both."""
        told = (
            text if all(text in each for each in texts) else f"{exhibit.side.capitalize()}: {text}"
            for exhibit, own in zip(self.exhibits, texts, strict=True)
            for text in own
        )
        return list(dict.fromkeys(told))


def with_tokens(voice: Voice, tokens: list[Token]) -> Voice:
    """The voice after a review of its tokens."""
    measures = dict(voice.measures)
    for name, kind in TOKEN_GROUPS.items():
        whole = {key: v for key, v in measures[name].values.items() if not split_key(key)[0]}
        measures[name] = replace(measures[name], values=whole | token_values(tokens, kind))
    return replace(voice, measures=measures, tokens=tokens)


def ordinal(percentile: float | None) -> str:
    """Beyond a few dozen speakers' values, no percentile is known."""
    if percentile is None:
        return "–"
    if not 1e-9 < percentile < 100 - 1e-9:
        return "below all" if percentile < 50 else "above all"
    n = min(max(round(percentile), 1), 99)
    return f"{n}{'th' if 10 < n < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def _similarity(same_share: float) -> str:
    if same_share >= 0.25:
        return "a difference that is usual for one speaker on two occasions"
    if same_share >= 0.05:
        return "a difference that is large for one speaker on two occasions, but does occur"
    return "a difference that one speaker rarely shows on two occasions"


def _typicality(places: Sequence[Place]) -> str:
    known = [(p.side, p.percentile) for p in places if p.percentile is not None]
    if not known:
        return "there is no population data to say how common that is"
    words = [_commonness(percentile) for _, percentile in known]
    if len(known) == 2 and words[0] == words[1]:
        ranks = " and ".join(ordinal(percentile) for _, percentile in known)
        return f"both are {words[0]} in the population (percentiles: {ranks})"
    parts = [
        f"the {side} value is {word} (percentile: {ordinal(percentile)})"
        for (side, percentile), word in zip(known, words, strict=True)
    ]
    return f"in the population, {' and '.join(parts)}"


def _commonness(percentile: float) -> str:
    tail, way = min(percentile, 100 - percentile), "low" if percentile < 50 else "high"
    return "common" if tail >= 15 else f"rather {way}" if tail >= 5 else f"unusually {way}"
