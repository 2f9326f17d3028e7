from argparse import ArgumentParser
from dataclasses import astuple, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from analysis import limits
from analysis.errors import Refusal
from analysis.plain import as_plain
from analysis.sources import SIDES, Source, file_sha256
from cases.management import comparing
from cases.management.base import LabCommand

if TYPE_CHECKING:
    from analysis.tables import Row


class Command(LabCommand):
    help = "Likelihood ratios for many pairs of recordings that share their two conditions."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "pairs",
            type=Path,
            help="a table with questioned and known; optionally questioned_channel and "
            "questioned_speaker (a population speaker to leave out), and the same for known",
        )
        comparing.add_case_options(parser)
        parser.add_argument("--out", type=Path, required=True, metavar="OUT.csv")

    def run(self, **options: Any) -> dict[str, Any]:
        from analysis.comparison.batch import Outcome, Pair, batch
        from analysis.tables import csv_text, read_table

        comparing.check_output(options["out"], options["pairs"], options["population"])
        settings = comparing.settings_of(options)
        table = read_table(options["pairs"], SIDES)
        files, pairs, unread = _Files(options), {}, {}
        for index, row in enumerate(table.rows):
            speakers = tuple(row[f"{side}_speaker"] for side in SIDES)
            try:
                pairs[index] = Pair(files.of(row, "questioned"), files.of(row, "known"), speakers)
            except Refusal as refusal:
                unread[index] = Outcome(flag=str(refusal))
        if unread and not pairs:
            raise Refusal(unread[0].flag)
        members = comparing.members_of(options["population"], options["where"])
        runtime = comparing.runtime_for(settings, self.progress)
        result = batch(list(pairs.values()), members, settings, runtime)

        outcomes = unread | dict(zip(pairs, result.outcomes, strict=True))
        added = [field.name for field in fields(Outcome)]
        kept = [column for column in table.columns if column not in added]
        rows = [
            [*(row[c] for c in kept), *astuple(outcomes[n])] for n, row in enumerate(table.rows)
        ]
        comparing.write_output(options["out"], csv_text([*kept, *added], rows))
        flags = [outcomes[index].flag for index in sorted(outcomes) if outcomes[index].flag]
        validations = [comparing.without_trials(as_plain(each)) for each in result.validations]
        return {
            "out": str(options["out"]),
            "pairs": len(rows),
            "flagged": len(flags),
            "first_flag": flags[0] if flags else None,
            "validation": validations[0],
            "validations": validations,
            "caveats": [as_plain(caveat) for caveat in result.caveats],
            "provenance": as_plain(result.provenance),
        }

    def describe(self, result: dict[str, Any]) -> str:
        lines = ["Wrote {pairs:,} pairs to {out}.".format(**result)]
        if result["flagged"]:
            lines.append("{flagged:,} have log10 LR 0 and a flag. {first_flag}".format(**result))
        caveats = list(result["caveats"])
        for validation in result["validations"]:
            lines += comparing.validation_lines(validation)
            caveats += validation["caveats"]
        note = result["provenance"]["model_note"]
        return "\n".join([*lines, *comparing.caveat_lines(caveats, note)])


class _Files:
    """Each file is looked for and hashed once, however many pairs it is in."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.options = options
        self.found: dict[str, tuple[Path, str]] = {}

    def of(self, row: "Row", side: str) -> Source:
        from analysis.manifest import audio_path, channel_index

        name = row[side]
        if name not in self.found:
            path = audio_path(row, side)
            limits.checked_size(path, name, limits.MAX_FILE_BYTES)
            self.found[name] = path, file_sha256(path)
        channel = channel_index(row, f"{side}_channel")
        chosen = comparing.channel_of(self.options, side) if channel is None else channel
        return Source(*self.found[name], name, chosen)
