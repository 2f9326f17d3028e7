from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from analysis.comparison.settings import Declared
from analysis.errors import Refusal
from analysis.phonetics.quantities import GROUPS, QUANTITIES, category_name, quantity, split_key
from analysis.sources import Source
from cases.management.base import LabCommand
from cases.runtime import feature_cache

NOT_VALUES = ("settings", "curves", "caveats", "withheld")


class Command(LabCommand):
    help = "Measure one voice: f0, formants, vowels, tempo, rhythm, pauses, spectra and phonation."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--labels",
            type=Path,
            help="an English transcript to align, or word and phone tiers in any language",
        )
        parser.add_argument("--channel", type=int, default=1, help="counted from 1")
        parser.add_argument(
            "--speaker", action="append", metavar="LABEL", help="only the stretches so labelled"
        )
        parser.add_argument("--style", default="", help="such as read: it raises caveats")
        parser.add_argument("--effort", default="", help="such as raised: it raises caveats")
        parser.add_argument("--tokens", type=Path, metavar="OUT.csv", help="write every token")

    def run(self, **options: Any) -> dict[str, Any]:
        from analysis.labels.read import read_labels
        from analysis.labels.tiers import Tier, spans_labelled
        from analysis.phonetics.exhibits import measure_source
        from analysis.phonetics.exports import TOKEN_COLUMNS, token_rows
        from analysis.tables import write_csv

        source = Source.of(options["file"], options["channel"] - 1)
        # An empty tier says that there are no labels, so that none are sought beside the file.
        tiers = read_labels(options["labels"]) if options["labels"] else []
        source = replace(source, tiers=tuple(tiers) or (Tier("", ()),))
        if options["speaker"]:
            if not options["labels"]:
                raise Refusal("--speaker picks stretches from a label file. Give --labels too.")
            source = replace(source, spans=tuple(spans_labelled(tiers, options["speaker"])))
        declared = Declared(style=options["style"], effort=options["effort"])
        voice = measure_source(source, feature_cache(), declared)
        if options["tokens"]:
            write_csv(options["tokens"], TOKEN_COLUMNS, token_rows(source.name, voice.tokens))
        return {"file": source.name, "sha256": source.sha256, **voice.flattened()}

    def describe(self, result: dict[str, Any]) -> str:
        lines = [
            f"{result['file']}: {result['net_speech_s']:.1f} s of speech in "
            f"{result['duration_s']:.1f} s, up to {result['channel']['bandwidth_hz']:,.0f} Hz "
            f"(Praat {result['praat_version']})",
            *(f"! {caveat['text']}" for caveat in result["caveats"]),
        ]
        for name, group in GROUPS.items():
            measure = result[name]
            lines += ["", group.title]
            if measure["withheld"]:
                lines.append(f"  Withheld. {measure['withheld']}")
                continue
            lines += _values(name, {k: v for k, v in measure.items() if k not in NOT_VALUES})
            lines += [f"  ({setting}: {text})" for setting, text in measure["settings"].items()]
            lines += [f"  ! {caveat['text']}" for caveat in measure["caveats"]]
        return "\n".join(lines)


def _values(group: str, values: dict[str, float | None]) -> list[str]:
    """A line a value, or a line a category of tokens, whose trajectories are left to `--json`."""
    lines: list[str] = []
    categories: dict[str, list[str]] = {}
    for key, value in values.items():
        category, name = split_key(key)
        shown = quantity(group, key).show(value)
        if not category:
            lines.append(f"  {QUANTITIES[name].label:<40}{shown}")
        elif "dct" not in name:
            categories.setdefault(category, []).append(f"{QUANTITIES[name].label} {shown}")
    lines += [f"  {category_name(group, c):<14}{'; '.join(row)}" for c, row in categories.items()]
    return lines or ["  None were found."]
