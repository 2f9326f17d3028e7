from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Cllr, Cllr_min, EER and rates of misleading evidence for any system's trials."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("trials", type=Path, help="a table with same_speaker and log10_lr")

    def run(self, **options: Any) -> dict[str, Any]:
        from analysis.metrics import summarise
        from analysis.tables import read_table

        rows = read_table(options["trials"], required=("same_speaker", "log10_lr")).rows
        log10_lr = [row.number("log10_lr") for row in rows]
        return asdict(summarise(log10_lr, [row.flag("same_speaker") for row in rows]))

    def describe(self, result: dict[str, Any]) -> str:
        return (
            "Cllr      {cllr:.3f}\n"
            "Cllr_min  {cllr_min:.3f}\n"
            "EER       {eer:.2%}\n"
            "Misleading: {misleading_same:.2%} of {same_trials:,} same-speaker trials, "
            "{misleading_different:.2%} of {different_trials:,} different-speaker trials"
        ).format(**result)
