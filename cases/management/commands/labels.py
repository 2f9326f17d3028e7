from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Read a Praat TextGrid, ELAN, RTTM or Audacity label file and list its tiers."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        from analysis.labels.read import read_labels

        return {"tiers": [asdict(tier) for tier in read_labels(options["file"])]}

    def describe(self, result: dict[str, Any]) -> str:
        lines = []
        for tier in result["tiers"]:
            lines.append(f"{tier['name']} (items: {len(tier['items'])})")
            for item in tier["items"]:
                text = " ".join(item["text"].split())
                lines.append(f"  {item['start_s']:10.3f} {item['end_s']:10.3f}  {text}")
        return "\n".join(lines) or "The file has no tiers."
