"""A validation's trials as a table that any other tool can check."""

from collections.abc import Mapping
from typing import Any

from analysis.tables import csv_text


def trials_csv(validation: Mapping[str, Any]) -> str:
    """`validation` is a `Validation` as JSON. Each system's own log10 LR follows the fused one."""
    columns = {
        **validation["trials"],
        "same_speaker": [int(same) for same in validation["trials"]["same_speaker"]],
        **{f"log10_lr_{system['name']}": system["log10_lr"] for system in validation["systems"]},
    }
    first = ["questioned", "known", "same_speaker", "log10_lr"]
    names = first + [name for name in columns if name not in first]
    return csv_text(names, zip(*(columns[name] for name in names), strict=True))
