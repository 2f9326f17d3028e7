from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from analysis import limits
from analysis.closedset import wording
from analysis.closedset.request import Request
from analysis.closedset.results import COMPENSATIONS
from analysis.closedset.scene import Marks
from analysis.errors import Refusal
from analysis.labels.tiers import Tier, spans_labelled
from analysis.sources import Source
from analysis.spans import Span
from analysis.verbal import format_lr, rather_than, verbal
from cases.management import comparing
from cases.management.base import LabCommand
from cases.runtime import runtime

QUALITIES = {
    "far": "stretches spoken far from the microphone; the rest are near",
    "unknown_distance": "disputed stretches to score both as near and as far",
    "shouted": "shouted stretches",
    "whispered": "whispered stretches",
}


class Command(LabCommand):
    help = "Which of two or more known people spoke each disputed stretch. Positive favours A."

    def arguments(self, parser: ArgumentParser) -> None:
        def labels(flag: str, meaning: str, metavar: str = "LABEL", **more: Any) -> None:
            many: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
            parser.add_argument(flag, help=meaning, metavar=metavar, **many | more)

        parser.add_argument("audio", type=Path)
        parser.add_argument("--labels", type=Path, required=True, metavar="FILE")
        labels("--a", "A's undisputed speech, near and far, by text or tier", required=True)
        labels("--b", "the same for B", required=True)
        labels("--questioned", "the disputed stretches", required=True)
        labels("--candidate", "a further candidate's name, then labels", "NAME", action="append")
        for name, meaning in QUALITIES.items():
            labels(f"--{name.replace('_', '-')}", meaning)
        parser.add_argument(
            "--also",
            nargs="+",
            action="append",
            default=[],
            metavar="AUDIO LABELS [CHANNEL]",
            help="another recording in like conditions, marked with the same labels",
        )
        parser.add_argument("--channel", type=int, metavar="N", help="counted from 1")
        parser.add_argument("--reason", default="", help="why nobody else could have spoken")
        parser.add_argument("--population", type=Path, metavar="MANIFEST")
        labels("--where", "such as sex=M or age=20..40", "FIELD=VALUE")
        labels("--exclude", "population speakers confirmed to be people in the case", "SPEAKER")

    def run(self, **options: Any) -> dict[str, Any]:
        from analysis.closedset.evaluate import evaluate

        manifest, where = options["population"], options["where"]
        if not manifest and (where or options["exclude"]):
            raise Refusal("--where and --exclude choose from a population. Give --population too.")
        recordings, members = (
            _marks(options),
            comparing.members_of(manifest, where) if manifest else [],
        )
        if manifest and not members:
            raise Refusal("Nobody in the population meets --where. Widen it.")
        request = Request(recordings, options["reason"], members, options["exclude"])
        outcome = asdict(evaluate(request, runtime(self.progress)))
        for finding in outcome["results"]:
            log10_lr = finding["log10_lr"]
            words = None if log10_lr is None else verbal(log10_lr, sides=rather_than("A", "B"))
            finding["verbal"] = words
        for validation in outcome["validations"]:
            del validation["training"]
            for test in filter(None, (validation["own"], validation["development"])):
                del test["log10_lr"], test["first_spoke"]
        return outcome

    def describe(self, result: dict[str, Any]) -> str:
        lines = []
        for finding in result["results"]:
            lines.append(f"{wording.stretch_name(finding)} ({finding['net_speech_s']} s of speech)")
            for each in wording.conclusions(finding):
                lines.append(f"  {each.question}: {each.verbal}")
                if each.log10_lr is not None:
                    lines.append(
                        f"    LR {each.lr}, log10 {each.log10}; 95% interval {each.interval}"
                    )
                lines += [f"    {note}" for note in each.notes]
        for validation in result["validations"]:
            lines += ["", *_validation_lines(validation)]
        return "\n".join([*lines, *comparing.caveat_lines([], *wording.all_caveats(result))])


def _marks(options: dict[str, Any]) -> list[Marks]:
    candidates = {"A": options["a"], "B": options["b"]}
    for name, *labels in options["candidate"]:
        if name in candidates:
            raise Refusal(f"Two candidates are called {name}. Give each a name of their own.")
        candidates[name] = labels or [name]
    files = [_read(options["audio"], options["labels"], options["channel"])]
    for given in options["also"]:
        if len(given) < 2 or (given[2:] and not (len(given) == 3 and given[2].isdecimal())):
            raise Refusal("--also takes a recording, its label file, and a channel if needed.")
        files.append(_read(Path(given[0]), Path(given[1]), int(given[2]) if given[2:] else None))

    def spans(tiers: list[Tier], labels: list[str]) -> list[Span]:
        # A label must be in one of the files, but need not be in all.
        spans_labelled([tier for _, each in files for tier in each], labels)
        present = {t.name for t in tiers if t.items} | {
            i.text.strip() for t in tiers for i in t.items
        }
        return spans_labelled(tiers, [label for label in labels if label in present])

    return [
        Marks(
            source,
            {name: spans(tiers, labels) for name, labels in candidates.items()},
            spans(tiers, options["questioned"]),
            **{name: spans(tiers, options[name]) for name in QUALITIES},
        )
        for source, tiers in files
    ]


def _read(audio: Path, labels: Path, channel: int | None) -> tuple[Source, list[Tier]]:
    from analysis.labels.read import read_labels

    limits.checked_size(audio, str(audio), limits.MAX_FILE_BYTES)
    source = Source.of(audio, None if channel is None else channel - 1)
    return source, read_labels(labels, recording=audio.name)


def _validation_lines(validation: dict[str, Any]) -> list[str]:
    lines = [f"Validation for {wording.validation_name(validation)}"]
    for key, title in wording.TESTS.items():
        if test := validation[key]:
            metrics = test["metrics"]
            lines.append(
                f"  {title}: {metrics['same_trials'] + metrics['different_trials']:,} trials, "
                f"Cllr {metrics['cllr']:.3f}, mean log10 LR {test['mean_log10_lr']:+.2f}"
            )
    lower, upper = map(format_lr, validation["bounds"].values())
    lines.append(f"  It supports likelihood ratios from {lower} to {upper}.")
    return lines + [
        f"    {row['system']:<11}{COMPENSATIONS[row['method']]:<45}bias {row['bias_log10']:+.2f}"
        f"  Cllr {row['cllr']:.3f}{'  chosen' * row['chosen']}"
        for row in validation["compensations"]
    ]
