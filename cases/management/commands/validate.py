from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.plain import as_plain
from cases.management import comparing
from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Cross-validate the systems on a manifest, with each trial's speakers left out."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("manifest", type=Path)
        comparing.add_system_options(parser)
        parser.add_argument("--trials", type=Path, metavar="OUT.csv", help="write every trial")

    def run(self, **options: Any) -> dict[str, Any]:
        from analysis.comparison.trials import trials_csv
        from analysis.comparison.validate import validate

        comparing.check_output(options["trials"], options["manifest"])
        settings = comparing.settings_of(options)
        members = comparing.members_of(options["manifest"], options["where"])
        result = as_plain(
            validate(members, settings, comparing.runtime_for(settings, self.progress))
        )
        if options["trials"]:
            comparing.write_output(options["trials"], trials_csv(result["validation"]))
        return {
            **comparing.without_trials(result["validation"]),
            "provenance": result["provenance"],
        }

    def describe(self, result: dict[str, Any]) -> str:
        caveats = comparing.caveat_lines(result["caveats"], result["provenance"]["model_note"])
        return "\n".join([*comparing.validation_lines(result), *caveats])
