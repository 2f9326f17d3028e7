"""What every command shares: `--json`, progress on standard error, one-line refusals."""

import json
import sys
import time
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from analysis.errors import Refusal
from cases.database import prepare_database


class PlainCommand(BaseCommand):
    """Without Django's own options and checks, and with a refusal as one line."""

    needs_database = False
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color",
        "--force-color",
    }  # fmt: skip

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if self.needs_database:
                prepare_database()
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal


class LabCommand(PlainCommand):
    """A subclass gives `arguments`, `run` (a JSON result) and `describe` (that result as text).

    A result whose `ok` is false is printed, and the command then exits with 1.
    """

    _last_progress = ("", 0.0)

    def arguments(self, parser: ArgumentParser) -> None:
        pass

    def run(self, **options: Any) -> dict[str, Any]:
        raise NotImplementedError

    def describe(self, result: dict[str, Any]) -> str:
        return "\n".join(f"{name}: {value}" for name, value in result.items())

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.arguments(parser)
        parser.add_argument("--json", action="store_true", help="print the result as JSON")

    def handle(self, *args: str, **options: Any) -> None:
        result = self.run(**options)
        as_json = options["json"]
        self.stdout.write(json.dumps(result, allow_nan=False) if as_json else self.describe(result))
        if result.get("ok") is False:
            sys.exit(1)

    def progress(self, stage: str, fraction: float) -> None:
        last_stage, last_s = self._last_progress
        if stage != last_stage or time.monotonic() - last_s > 5:
            self._last_progress = (stage, time.monotonic())
            self.stderr.write(f"{stage}: {fraction:.0%}", style_func=str)
