"""The options and the wording that `compare`, `validate` and `batch` share."""

import json
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_args

from analysis.calibration import Method
from analysis.comparison.settings import Settings
from analysis.conditions.recipe import Recipe
from analysis.errors import Refusal
from analysis.runtime import Progress, Runtime
from analysis.sources import SIDES, Member
from analysis.systems.catalogue import SYSTEMS
from analysis.verbal import format_lr
from cases.runtime import runtime


def add_system_options(parser: ArgumentParser) -> None:
    many: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    parser.add_argument(
        "--where", metavar="FIELD=VALUE", help="such as sex=M, accent=a|b or age=20..40", **many
    )
    parser.add_argument("--systems", metavar="NAME", help=f"of {', '.join(SYSTEMS)}", **many)
    parser.add_argument("--calibration", choices=get_args(Method), default=Settings.calibration)
    parser.add_argument("--seed", type=int, default=0, help="for blocks, simulation and resampling")
    for side in SIDES:
        parser.add_argument(f"--{side}-recipe", type=Path, metavar="JSON", help="a saved recipe")


def add_case_options(parser: ArgumentParser) -> None:
    parser.add_argument("--population", type=Path, required=True, metavar="MANIFEST")
    add_system_options(parser)
    parser.add_argument(
        "--exclude",
        nargs="+",
        action="extend",
        default=[],
        metavar="SPEAKER",
        help="population speakers confirmed to be people in the case",
    )
    parser.add_argument(
        "--no-simulation", action="store_true", help="match only duration and bandwidth"
    )
    for side in SIDES:
        parser.add_argument(f"--{side}-channel", type=int, metavar="N", help="counted from 1")
    parser.add_argument("--channel", type=int, metavar="N", help="for both sides")


def channel_of(options: Mapping[str, Any], side: str) -> int | None:
    chosen = [n for n in (options[f"{side}_channel"], options["channel"]) if n is not None]
    return chosen[0] - 1 if chosen else None


def members_of(manifest: Path, where: list[str]) -> list[Member]:
    from analysis.criteria import select
    from analysis.manifest import read_manifest

    return select(read_manifest(manifest).checked(), where)


def settings_of(options: Mapping[str, Any]) -> Settings:
    if options["seed"] < 0:
        raise Refusal("The seed is negative. Give a whole number from 0.")
    return Settings(
        systems=tuple(name for names in options["systems"] for name in names.split(",") if name),
        calibration=options["calibration"],
        simulate=not options.get("no_simulation"),
        questioned_recipe=_recipe(options["questioned_recipe"]),
        known_recipe=_recipe(options["known_recipe"]),
        case_speakers=tuple(options.get("exclude", ())),
        seed=options["seed"],
    )


def check_output(path: Path | None, *inputs: Path) -> None:
    """Found out now, rather than after minutes of work."""
    if path and (path.is_dir() or not path.parent.is_dir()):
        raise Refusal(f"Cannot write {path}. Name a file in a folder that exists.")
    if path and any(path.resolve() == each.resolve() for each in inputs):
        raise Refusal(f"{path} is also the input. Name another file for the output.")


def write_output(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise Refusal(f"Cannot write {path}: {error.strerror}. Name another file.") from error


def without_trials(validation: Mapping[str, Any]) -> dict[str, Any]:
    systems = [
        {name: value for name, value in system.items() if name not in ("log10_lr", "scores")}
        for system in validation["systems"]
    ]
    return {**{k: v for k, v in validation.items() if k != "trials"}, "systems": systems}


def validation_lines(validation: Mapping[str, Any]) -> list[str]:
    lower, upper = (format_lr(bound) for bound in validation["bounds"].values())
    lines = [
        "Validation: {speakers} speakers, {same_trials:,} same-speaker and "
        "{different_trials:,} different-speaker trials".format(**validation),
        f"  {'':<28}{'Cllr':>7}{'Cllr_min':>10}{'EER':>8}",
    ]
    for row in ({**validation, "title": "Fused"}, *validation["systems"]):
        lines.append("  {title:<28}{cllr:>7.3f}{cllr_min:>10.3f}{eer:>8.1%}".format(**row))
    lines.append(f"  It supports likelihood ratios from {lower} to {upper}.")
    for each in validation["conditions"]:
        if each["net_speech_s"] or each["origin"] == "analyst":
            amount = f", {each['net_speech_s']:g} s of speech" if each["net_speech_s"] else ""
            lines.append(f"  The {each['side']} condition ({each['origin']}{amount})")
            lines += [f"    {step}" for step in each["steps"]]
    return lines


def caveat_lines(caveats: Iterable[Mapping[str, str]], *notes: str) -> list[str]:
    texts = dict.fromkeys([*(caveat["text"] for caveat in caveats), *filter(None, notes)])
    return ["", "Caveats", *(f"  - {text}" for text in texts)] if texts else []


def _recipe(path: Path | None) -> Recipe | None:
    if path is None:
        return None
    try:
        return Recipe.from_json(json.loads(path.read_bytes()))
    except (OSError, ValueError) as error:
        raise Refusal(f"Cannot read the recipe {path} ({error}). Give a JSON file.") from error


def runtime_for(settings: Settings, progress: Progress) -> Runtime:
    """The model is not fetched for systems that do not use it."""
    chosen = [SYSTEMS[name] for name in settings.systems if name in SYSTEMS]
    return runtime(progress, with_model=not chosen or any(each.needs_model for each in chosen))
