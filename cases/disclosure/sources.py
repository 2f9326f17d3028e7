"""References to audio as JSON, with no path in them: a bundle finds its files by their hashes."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from analysis.labels.tiers import Item, Tier
from analysis.sources import Member, Source
from analysis.spans import Span

Json = dict[str, Any]
Files = Mapping[str, Path]


class Absent(Exception):
    """Why a run cannot be computed again from its audio, as a clause after "because"."""


def source_json(source: Source) -> Json:
    return {name: value for name, value in asdict(source).items() if name != "path"}


def member_json(member: Member) -> Json:
    return vars(member) | {"source": source_json(member.source)}


def source_from(stored: Json, files: Files) -> Source:
    if stored["sha256"] not in files:
        raise Absent(f"the bundle does not hold the recording {stored['name']}")
    spans = tuple(Span(*span) for span in stored["spans"])
    tiers = tuple(
        Tier(**tier | {"items": tuple(Item(**item) for item in tier["items"])})
        for tier in stored["tiers"]
    )
    return replace(Source(files[stored["sha256"]], **stored), spans=spans, tiers=tiers)


def member_from(stored: Json, files: Files) -> Member:
    return replace(Member(**stored), source=source_from(stored["source"], files))
