from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cases.backup.restoring import restore
from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Load a backup into an empty installation, and verify it."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        return restore(options["file"], self.progress)

    def describe(self, result: dict[str, Any]) -> str:
        done = f"Restored the database and {result['files']} files."
        return "\n".join([done, *(result["problems"] or ["No damage found."])])
