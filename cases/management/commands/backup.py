from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cases.backup.writing import write_backup
from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Write a consistent, verified copy of the lab to a new file. The lab may keep working."
    needs_database = True

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, **options: Any) -> dict[str, Any]:
        return write_backup(options["file"], self.progress)

    def describe(self, result: dict[str, Any]) -> str:
        done = f"Backed up the database and {result['files']} files."
        return "\n".join([done, *(result["problems"] or ["No damage found."])])
