"""Whether what a result rests on has changed since. Evidence is never edited, only revised."""

from collections.abc import Mapping
from typing import Any

from cases import casework, samples
from cases.acoustics import labels
from cases.conditions import choosing
from cases.models.case import Case

_CHANGED = {
    "propositions": "The propositions have changed.",
    "samples": "The recordings or their marked speech have changed.",
    "conditions": "A recipe for the recording conditions has changed.",
    "transcripts": "A transcript or phone tier has changed.",
    "tokens": "A token's review or a listening form's counts have changed.",
}


def inputs(case: Case) -> dict[str, Any]:
    """The current revision of each input, as JSON. Store it, or the part used, with a result."""
    propositions = casework.current_propositions(case)
    return {
        "propositions": propositions.pk if propositions else None,
        "samples": [sample.pk for sample in samples.current_samples(case)],
        "conditions": choosing.revision(case),
        **labels.revision(case),
    }


def reasons(stored: Mapping[str, Any], current: Mapping[str, Any]) -> list[str]:
    """Why a result made on `stored` is stale; empty where it is not."""
    return [
        text for name, text in _CHANGED.items() if stored.get(name, current[name]) != current[name]
    ]
