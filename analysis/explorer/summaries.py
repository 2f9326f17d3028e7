"""A stored survey as tables: for the page, and to export."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from analysis.explorer.correlations import columns

Stored = Mapping[str, Any]
Table = tuple[list[str], list[list[Any]]]
SHOWN_SETTINGS = 5
NOTABLE_SD = 0.5


def profile_words(profile: Mapping[str, float]) -> str:
    """A speaker's settings that are not neutral, the strongest first."""
    if not profile:
        return ""
    marked = sorted((item for item in profile.items() if item[1]), key=lambda item: -abs(item[1]))
    return (
        ", ".join(f"{setting} {degree:.2g}" for setting, degree in marked) or "Neutral throughout"
    )


def group_words(speakers: Sequence[Stored], group: Sequence[str]) -> str:
    """The settings on which a group's mean lies furthest from that of all rated speakers."""
    profiles = {speaker["name"]: speaker["profile"] for speaker in speakers if speaker["profile"]}
    inside = np.isin(list(profiles), group)
    if not inside.any():
        return ""
    found = []
    for setting, degrees in columns(profiles, list(profiles)).items():
        if np.isfinite(degrees[inside]).any() and np.nanstd(degrees) > 0:
            own, usual = np.nanmean(degrees[inside]), np.nanmean(degrees)
            if (apart := abs(own - usual) / np.nanstd(degrees)) >= NOTABLE_SD:
                found.append((apart, f"{setting} {own:.1f} (all {usual:.1f})"))
    notable = ", ".join(words for _, words in sorted(found, reverse=True)[:SHOWN_SETTINGS])
    return f"{inside.sum()} rated: {notable or 'no setting sets them apart'}"


def speaker_table(survey: Stored) -> Table:
    people = [*survey["speakers"], *survey["visitors"]]
    settings = list(dict.fromkeys(name for person in people for name in person["profile"]))
    fields = ("x", "y", "cluster", "remoteness", "outlier")
    header = ["speaker", "case_sample", "speech_s", "f1_hz", "f2_hz", "f3_hz", "f4_hz"]
    header += [f"{chart['measure']}_{field}" for chart in survey["maps"] for field in fields]
    points = [[*chart["speakers"], *chart["visitors"]] for chart in survey["maps"]]
    rows = [
        [
            person["name"],
            row >= len(survey["speakers"]),
            person["speech_s"],
            *person["formants_hz"].values(),
            *(chart[row][field] for chart in points for field in fields),
            *(person["profile"].get(setting) for setting in settings),
        ]
        for row, person in enumerate(people)
    ]
    return header + settings, rows


def divergence_table(survey: Stored, divergences: Sequence[Sequence[float]]) -> Table:
    names = [speaker["name"] for speaker in survey["speakers"]]
    return ["speaker", *names], [[name, *row] for name, row in zip(names, divergences, strict=True)]


def fusion_table(fusions: Sequence[Stored]) -> Table:
    return record_table(
        [
            {"speakers": fusion["speakers"], "cllr_fused": fusion["cllr"], **part}
            for fusion in fusions
            for part in fusion["contributions"]
        ]
    )


def record_table(records: Sequence[Stored]) -> Table:
    header = list(records[0]) if records else []
    return header, [[record[name] for name in header] for record in records]
