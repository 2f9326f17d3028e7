"""From the tiers of a case's mark-up to the marks that the analysis takes."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from analysis.closedset.scene import Effort, Marks
from analysis.spans import Span, subtract
from cases import recordings
from cases.markup import revisions
from cases.markup.document import StoredTier
from cases.models.case import Case
from cases.models.markup import Markup
from cases.models.recording import Recording

Role = Literal["", "candidate", "disputed", "quality"]
_DISTANCE_WORD = re.compile(r"(^|[\W_]+)(far|near)([\W_]+|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Use:
    """What a tier stands for, in every recording that has it.

    A "quality" tier only says how the speech under it was spoken.
    """

    tier: str
    role: Role = ""
    speaker: str = ""
    distance: Literal["near", "far", "unknown"] = "near"
    effort: Effort = "normal"


def tiers_by_recording(case: Case) -> dict[Recording, list[StoredTier]]:
    """The questioned recordings first, since the disputed speech is theirs."""
    exhibits = recordings.exhibits(case).order_by("-role", "id")
    return {each: tiers for each in exhibits if (tiers := revisions.stored_tiers(each))}


def proposed_uses(tiers: Mapping[Recording, list[StoredTier]]) -> list[Use]:
    """A first guess from the tiers' names, for the analyst to correct."""
    uses: dict[str, Use] = {}
    for tier in (tier for own in tiers.values() for tier in own):
        name, kind = tier["name"], tier["kind"]
        if kind == Markup.Kind.EXCLUSION or not _spans(tier):
            continue
        word, speaker = _DISTANCE_WORD.search(name), _DISTANCE_WORD.sub(" ", name).strip()
        use = Use(name, distance="far" if word and word[2].lower() == "far" else "near")
        if re.match(r"disput|question|q\d*$", speaker, re.IGNORECASE):
            use = replace(use, role="disputed")
        elif not speaker:
            use = replace(use, role="quality")
        elif kind == Markup.Kind.SPEAKER or word:
            use = replace(use, role="candidate", speaker=speaker)
        uses.setdefault(name, use)
    return list(uses.values())


def frozen_marks(
    tiers: Mapping[Recording, list[StoredTier]], uses: Sequence[Use], channels: Mapping[int, int]
) -> list[dict[str, Any]]:
    """The stretches now marked, as JSON. `channels` is keyed by recording."""
    by_tier, frozen = {use.tier: use for use in uses if use.role}, []
    names = list(dict.fromkeys(use.speaker for use in uses if use.role == "candidate"))
    for recording, own in tiers.items():
        # Someone who is no candidate may still talk over one.
        away = [
            span
            for tier in own
            if tier["kind"] == Markup.Kind.EXCLUSION
            or (tier["kind"] == Markup.Kind.SPEAKER and tier["name"] not in by_tier)
            for span in _spans(tier)
        ]
        speech: dict[str, list[Span]] = {name: [] for name in names}
        marked: dict[str, list[Span]] = defaultdict(list)
        for use, spans in ((by_tier[t["name"]], _spans(t)) for t in own if t["name"] in by_tier):
            if use.role == "candidate":
                speech[use.speaker] += subtract(spans, away)
            elif use.role == "disputed":
                marked["disputed"] += spans
            if use.distance != "near":
                marked["far" if use.distance == "far" else "unknown_distance"] += spans
            if use.effort != "normal":
                marked[use.effort] += spans
        if any(speech.values()) or marked.get("disputed"):
            frozen.append(
                {
                    "recording": recording.pk,
                    "channel": channels.get(recording.pk),
                    # Pairs, since a database need not keep the order of an object's keys.
                    "candidates": [[name, _plain(spans)] for name, spans in speech.items()],
                    "stretches": {name: _plain(spans) for name, spans in marked.items()},
                }
            )
    return frozen


def thawed_marks(case: Case, frozen: Sequence[Mapping[str, Any]]) -> list[Marks]:
    """Each source is named by its file, with its recording's number where two share a name."""
    rows = case.recordings.in_bulk([each["recording"] for each in frozen])
    uses, marks = Counter(row.filename for row in rows.values()), []
    for each in frozen:
        source = rows[each["recording"]].source(each["channel"])
        if uses[source.name] > 1:
            source = replace(source, name=f"{source.name} (recording {each['recording']})")
        candidates = {name: [Span(*s) for s in spans] for name, spans in each["candidates"]}
        stretches = {name: [Span(*s) for s in spans] for name, spans in each["stretches"].items()}
        marks.append(Marks(source, candidates, **stretches))
    return marks


def _spans(tier: StoredTier) -> list[Span]:
    return [Span(start_s, end_s) for start_s, end_s, _ in tier["items"] if end_s > start_s]


def _plain(spans: Sequence[Span]) -> list[list[float]]:
    return [list(span) for span in sorted(spans)]
