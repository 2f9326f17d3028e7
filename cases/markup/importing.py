"""Adding the tiers of a label file to a recording's mark-up."""

import re
import shutil
from collections import defaultdict
from typing import IO

from analysis.errors import Refusal
from analysis.labels.read import read_labels
from analysis.labels.tiers import Item, Tier
from cases import storage
from cases.markup import revisions
from cases.markup.document import MAX_NAME, StoredTier
from cases.models.markup import Markup
from cases.models.recording import Recording
from cases.models.user import User

BY_LABEL = "by_label"
_TELLING_NAMES = {
    Markup.Kind.EXCLUSION: r"left out|exclu",
    Markup.Kind.TRANSCRIPT: r"transcri|ortho|utter|sentence|phrase|text",
}


def import_labels(
    actor: User | None,
    recording: Recording,
    file: IO[bytes],
    *,
    filename: str,
    version: int,
    kind: str = "",
) -> Markup:
    """`kind` is a Markup.Kind, BY_LABEL (each text names a speaker), or empty to go by the names.

    No tier that holds anything is replaced. A file with a fault changes nothing.
    """
    with storage.scratch_folder() as folder:
        with (folder / "labels").open("wb") as copy:
            shutil.copyfileobj(file, copy)
        found = read_labels(folder / "labels", filename, recording=recording.filename)
    if not any(tier.items for tier in found):
        raise Refusal(f"{filename} holds no labels. Check that it is the right file.")
    if kind == BY_LABEL:
        found, kind = _by_label(found), Markup.Kind.SPEAKER
    existing = revisions.stored_tiers(recording)
    arriving = {tier.name for tier in found}
    tiers = [tier for tier in existing if tier["items"] or tier["name"] not in arriving]
    for tier in found:
        items = [[item.start_s, item.end_s, item.text] for item in tier.items]
        name = _free_name(tier.name, tiers)
        tiers.append({"name": name, "kind": kind or _likely_kind(tier, existing), "items": items})
    return revisions.save(actor, recording, tiers, version=version, summary="Imported labels")


def _by_label(tiers: list[Tier]) -> list[Tier]:
    groups: dict[str, list[Item]] = defaultdict(list)
    for tier in tiers:
        for item in tier.items:
            groups[item.text.strip()].append(item)
    return [Tier(text, tuple(items)) for text, items in groups.items()]


def _free_name(wanted: str, tiers: list[StoredTier]) -> str:
    name = stem = " ".join(wanted.split())[: MAX_NAME - 10].strip() or "Tier"
    taken, number = {tier["name"] for tier in tiers}, 1
    while name in taken:
        number += 1
        name = f"{stem} ({number})"
    return name


def _likely_kind(tier: Tier, existing: list[StoredTier]) -> str:
    for other in existing:
        if other["name"] == tier.name:
            return other["kind"]
    for kind, pattern in _TELLING_NAMES.items():
        if re.search(pattern, tier.name, re.IGNORECASE):
            return kind
    # RTTM, and our own exports, label each of a speaker's stretches with the tier's name.
    if any(item.text == tier.name for item in tier.items[:1000]):
        return Markup.Kind.SPEAKER
    return Markup.Kind.NOTE
