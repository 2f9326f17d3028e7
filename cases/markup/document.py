"""The tiers as the editor sends them and a revision stores them."""

from typing import Any, TypedDict

from analysis.errors import Refusal
from analysis.labels.tiers import Item, Tier
from analysis.tables import quoted
from cases.models.markup import Markup
from cases.samples import END_SLACK_S

MAX_TIERS = 100
MAX_ITEMS = 200_000
MAX_NAME = 100
MAX_TEXT = 5_000


class StoredTier(TypedDict):
    name: str
    kind: str
    items: list[list[Any]]


def as_tier(stored: StoredTier) -> Tier:
    return Tier(stored["name"], tuple(Item(*item) for item in stored["items"]))


def checked(tiers: Any, duration_s: float) -> list[StoredTier]:
    """Sorted, within the recording, and with a name of its own for each tier."""
    try:
        if len(tiers) > MAX_TIERS or sum(len(tier["items"]) for tier in tiers) > MAX_ITEMS:
            raise Refusal(
                f"A mark-up holds at most {MAX_TIERS} tiers and {MAX_ITEMS:,} labels. Remove some."
            )
        stored = [_tier(tier, duration_s) for tier in [*tiers]]
    except (TypeError, KeyError, ValueError, OverflowError) as error:
        raise Refusal("That is not a mark-up. Reload the page and try again.") from error
    names = [tier["name"] for tier in stored]
    if twice := [name for name in names if names.count(name) > 1]:
        raise Refusal(f"Two tiers are named {quoted(twice[0])}. Rename one.")
    return stored


def _text(value: Any) -> str:
    """No database stores a NUL or half of a surrogate pair."""
    return str.encode(value, errors="replace").decode().replace("\0", "")


def _tier(tier: Any, duration_s: float) -> StoredTier:
    name, items = _text(tier["name"]).strip(), []
    if not 0 < len(name) <= MAX_NAME:
        raise Refusal(f"Give each tier a name of at most {MAX_NAME} characters.")
    for start, end, text in tier["items"]:
        start_s, end_s = float(start), float(end)
        if not 0 <= start_s <= end_s <= duration_s + END_SLACK_S:
            raise Refusal(
                f"The label at {start_s:g}-{end_s:g} s in tier {quoted(name)} is not within the "
                f"recording, which ends at {duration_s:.2f} s. Check that they belong together."
            )
        if len(text) > MAX_TEXT:
            raise Refusal(f"The label at {start_s:g} s has over {MAX_TEXT:,} characters. Split it.")
        items.append([min(start_s, duration_s), min(end_s, duration_s), _text(text)])
    return {"name": name, "kind": Markup.Kind(tier["kind"]).value, "items": sorted(items)}


def difference(old: list[StoredTier], new: list[StoredTier]) -> list[tuple[Any, ...]]:
    """The labels in `old` that are not in `new`, each after its tier's name."""
    kept = {(tier["name"], *item) for tier in new for item in tier["items"]}
    labels = ((tier["name"], *item) for tier in old for item in tier["items"])
    return [label for label in labels if label not in kept]
