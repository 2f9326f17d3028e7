from argparse import ArgumentParser
from collections import Counter
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from analysis import limits
from analysis.comparison.settings import Declared
from analysis.errors import Refusal
from analysis.plain import as_plain
from analysis.sources import SIDES, Source
from analysis.spans import parse_spans
from analysis.verbal import format_log10, format_lr, statement, verbal
from cases.comparisons import caveats_of
from cases.management import comparing
from cases.management.base import LabCommand

FACTS = [fact.name for fact in fields(Declared)]


class Command(LabCommand):
    help = "A likelihood ratio for a questioned and a known speaker, validated in their conditions."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("questioned", type=Path)
        parser.add_argument("known", type=Path, nargs="+", help="one suspect's recordings, pooled")
        comparing.add_case_options(parser)
        parser.add_argument(
            "--suspect",
            type=Path,
            nargs="+",
            action="append",
            default=[],
            metavar="FILE",
            help="a further suspect's recordings; repeat it for each, and they are ranked",
        )
        parser.add_argument(
            "--also-questioned",
            type=Path,
            nargs="+",
            action="extend",
            default=[],
            metavar="FILE",
            help="further questioned recordings, each with its own likelihood ratio",
        )
        parser.add_argument(
            "--pool-questioned",
            default="",
            metavar="REASON",
            help="pool them instead, recording why they are taken to share a speaker",
        )
        for side in SIDES:
            parser.add_argument(
                f"--{side}-times",
                action="append",
                default=[],
                metavar="RANGES",
                help='the speaker\'s stretches, as "5-20.5; 1:10-1:45"; once for each recording',
            )
            for fact in FACTS:
                parser.add_argument(f"--{side}-{fact}", default="", metavar=fact.upper())
        parser.add_argument("--trials", type=Path, metavar="OUT.csv", help="write the validation's")

    def run(self, **options: Any) -> dict[str, Any]:
        from analysis.comparison.compare import compare
        from analysis.comparison.trials import trials_csv

        comparing.check_output(options["trials"], options["population"])
        suspects = [options["known"], *options["suspect"]]
        paths = {
            "questioned": [options["questioned"], *options["also_questioned"]],
            "known": [path for suspect in suspects for path in suspect],
        }
        sources = _sources(paths, options)
        settings = replace(
            comparing.settings_of(options),
            pooling_assumption=options["pool_questioned"],
            declared={
                source.name: Declared(*(options[f"{side}_{fact}"] for fact in FACTS))
                for side in SIDES
                for source in sources[side]
            },
        )
        listed = iter(sources["known"])
        known = {f"Suspect {n}": [next(listed) for _ in each] for n, each in enumerate(suspects, 1)}
        members = comparing.members_of(options["population"], options["where"])
        runtime = comparing.runtime_for(settings, self.progress)
        result = as_plain(compare(sources["questioned"], known, members, settings, runtime))

        if all(finding["no_lr"] for finding in result["findings"]):
            raise Refusal(result["findings"][0]["no_lr"]["text"])
        first = next(finding for finding in result["findings"] if not finding["no_lr"])
        if options["trials"]:
            table = trials_csv(result["validations"][first["validation"]])
            comparing.write_output(options["trials"], table)
        validations = [comparing.without_trials(each) for each in result["validations"]]
        for finding in result["findings"]:
            finding["verbal"] = None if finding["no_lr"] else verbal(finding["log10_lr"])
        validation = validations[first["validation"]]
        return {
            **result,
            **first,
            "validation": validation,
            "validations": validations,
            "caveats": caveats_of(result, first),
        }

    def describe(self, result: dict[str, Any]) -> str:
        lines, caveats = [], list(result["caveats"])
        for finding in result["findings"]:
            lines += [*_finding_lines(finding), ""]
            caveats += finding["caveats"]
        for validation in result["validations"]:
            lines += comparing.validation_lines(validation)
            caveats += validation["caveats"]
        return "\n".join([*lines, *comparing.caveat_lines(caveats)])


def _sources(paths: dict[str, list[Path]], options: dict[str, Any]) -> dict[str, list[Source]]:
    uses = Counter(path for side in SIDES for path in paths[side])
    sources: dict[str, list[Source]] = {}
    for side in SIDES:
        times = options[f"{side}_times"] or [""] * len(paths[side])
        if len(times) != len(paths[side]):
            raise Refusal(
                f"There are {len(paths[side])} {side} recordings and {len(times)} of "
                f'--{side}-times. Give it once for each, with "" for a whole recording.'
            )
        sources[side] = []
        for path, ranges in zip(paths[side], times, strict=True):
            limits.checked_size(path, str(path), limits.MAX_FILE_BYTES)
            source = Source.of(
                path, comparing.channel_of(options, side), tuple(parse_spans(ranges))
            )
            name = str(path) if uses[path] == 1 else f"{path} ({f'{side} {ranges}'.strip()})"
            sources[side].append(replace(source, name=name))
    return sources


def _finding_lines(finding: dict[str, Any]) -> list[str]:
    title = f"{' + '.join(finding['questioned'])} against {' + '.join(finding['known'])}"
    if finding["no_lr"]:
        return [title, f"  {finding['no_lr']['text']}"]
    log10_lr, (low, high) = finding["log10_lr"], map(format_lr, finding["interval"].values())
    lines = [
        title,
        f"  {finding['verbal'].capitalize()}"
        + (" (the interval includes 1)." if finding["includes_one"] else "."),
        f"  {statement(log10_lr)}",
        f"  LR {format_lr(log10_lr)}, log10 LR {format_log10(log10_lr)}"
        f"{' (capped)' * finding['capped']}; 95% interval {low} to {high}",
    ]
    for each in finding["systems"]:
        own = "too little to measure" if each["log10_lr"] is None else format_lr(each["log10_lr"])
        lines.append(f"    {each['title']:<28}{own}{'  (disagrees)' * each['disagrees']}")
    return lines
