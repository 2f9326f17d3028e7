"""Bias and Cllr on disputed stretches of 2 to 3 s, where A is 90% far and B is near.

usage: python -m benchmarks.near_far [--pairs N] [--places NAME...] [--refit] [--folder DIR]

Each place has pairs of one sex, and the population is the rest of that sex. The conditions are
fitted to a place's first call and used for its others, unless --refit fits every call afresh.
"""

import argparse
import os
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.cache import FeatureCache
from analysis.closedset.evaluate import evaluate
from analysis.closedset.request import Request
from analysis.closedset.results import Outcome
from analysis.closedset.scene import Distance, Marks
from analysis.conditions.recipe import Recipe
from analysis.criteria import select
from analysis.labels.read import read_labels
from analysis.labels.tiers import spans_labelled
from analysis.manifest import read_manifest
from analysis.metrics import balanced, cllr
from analysis.runtime import Runtime
from analysis.sources import Member, Source
from benchmarks.commands import SHARED
from benchmarks.two_speakers import PLACES, responses, write_call

DEFAULT, BASELINE = "population and model", "published, uncompensated"
MAX_CLLR, MAX_BIAS = 0.12, 0.3

# A disputed stretch: its place, whether A spoke it, whether on the same day, and its log10 LR.
Row = tuple[str, bool, bool, float]


def marks_of(call: Path) -> Marks:
    tiers = read_labels(call.with_suffix(".txt"))
    near, far, other, disputed = (spans_labelled(tiers, [x]) for x in ("A", "A-far", "B", "Q"))
    return Marks(Source.of(call), {"A": near + far, "B": other}, disputed, far)


def run_place(
    name: str, members: list[Member], options: argparse.Namespace, runtime: Runtime
) -> dict[str, list[Row]]:
    number = list(PLACES).index(name)
    rng, population = np.random.default_rng(number), select(members, [f"sex={'MF'[number % 2]}"])
    speakers = rng.permutation(sorted({member.speaker for member in population})).tolist()
    tested = speakers[: 2 * options.pairs]
    heard, recipes, rows = responses(PLACES[name], rng), dict[Distance, Recipe](), defaultdict(list)
    for pair in zip(tested[::2], tested[1::2], strict=True):
        call = options.folder / f"{name}-{pair[0]}-{pair[1]}.wav"
        first, second = ([m.source.path for m in population if m.speaker == who] for who in pair)
        truth = write_call(call, (first, second), PLACES[name], heard, rng)
        alone = Request([marks_of(call)], "Only two people were present.")
        full = replace(alone, population=population, case_speakers=pair, recipes=recipes)
        outcomes = {DEFAULT: evaluate(full, runtime)}
        if not recipes:
            print_compensations(name, outcomes[DEFAULT])
        fitted = {c.distance: Recipe.from_json(c.recipe) for c in outcomes[DEFAULT].conditions}
        recipes, no_model = {} if options.refit else fitted, replace(runtime, speaker_model=None)
        outcomes["population, no model"] = evaluate(replace(full, recipes=fitted), no_model)
        outcomes["model, no population"] = evaluate(alone, runtime)
        outcomes["neither"] = evaluate(alone, no_model)
        for index, facts in enumerate(truth):
            if readings := outcomes[DEFAULT].results[index].readings:
                rows[BASELINE].append(
                    (name, *facts, readings[0].pairs[0].uncompensated_log10_lr or 0)
                )
            else:
                rows[BASELINE].append((name, *facts, 0))
            for setup, outcome in outcomes.items():
                rows[setup].append((name, *facts, outcome.results[index].log10_lr or 0))
    return rows


def print_compensations(name: str, outcome: Outcome) -> None:
    print(f"{name}: bias (and Cllr) on the development pairs; * was chosen")
    table = max(outcome.validations, key=lambda each: each.mock_s).compensations
    for system in outcome.provenance.systems:
        cells = [
            f"{row.method}{'*' * row.chosen} {row.bias_log10:+.2f} ({row.cllr:.3f})"
            for row in table
            if row.system == system
        ]
        print(f"  {system:10}", *(f"{cell:23}" for cell in cells), flush=True)


def figures(rows: list[Row]) -> tuple[float, float]:
    """Cllr, and the mean log10 LR with both speakers weighing the same."""
    _, first_spoke, _, log10_lr = map(np.array, zip(*rows, strict=True))
    return cllr(log10_lr, first_spoke), float(balanced(first_spoke) @ log10_lr)


def report(results: dict[str, list[Row]], places: list[str]) -> bool:
    columns = [*places, "same day", "another day", "all"]
    print(f"\nCllr (mean log10 LR) over {len(results[DEFAULT])} stretches; no LR counts as LR 1")
    print(" " * 25, *(f"{column:14}" for column in columns), "wrong by over 10")
    for setup, rows in results.items():
        groups = [[row for row in rows if row[0] == place] for place in places]
        groups += [[row for row in rows if row[2] == same_day] for same_day in (True, False)]
        wrong = np.mean([(-lr if first_spoke else lr) > 1 for _, first_spoke, _, lr in rows])
        cells = ["{:.3f} ({:+.2f}) ".format(*figures(group)) for group in (*groups, rows)]
        print(f"{setup:25}", *cells, f"{wrong:.1%}")
    (cost, bias), (baseline, _) = figures(results[DEFAULT]), figures(results[BASELINE])
    checks = [
        ("Cllr", cost, MAX_CLLR),
        ("Mean log10 LR, from zero", abs(bias), MAX_BIAS),
        ("Cllr over the uncompensated published system's", cost / baseline, 0.5),
    ]
    for what, value, most in checks:
        print(f"{what}: {value:.3f}, target at most {most}: {'met' if value <= most else 'MISSED'}")
    return all(value <= most for _, value, most in checks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=4, help="pairs of speakers in each place")
    parser.add_argument("--places", nargs="+", choices=PLACES, default=list(PLACES))
    parser.add_argument("--refit", action="store_true")
    parser.add_argument("--folder", type=Path, help="keep the calls and features here")
    options = parser.parse_args()
    members = read_manifest(SHARED / "speech" / "manifest.csv").checked()
    results: dict[str, list[Row]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        options.folder = options.folder or Path(scratch)
        options.folder.mkdir(parents=True, exist_ok=True)
        cores = int(os.environ.get("FVCLAB_CORES") or os.cpu_count() or 1)
        model = SHARED / "models" / "campplus-zh-en"
        runtime = Runtime(FeatureCache(options.folder / "features"), model, cores)
        for name in options.places:
            for setup, rows in run_place(name, members, options, runtime).items():
                results[setup] += rows
    raise SystemExit(0 if report(results, options.places) else 1)


if __name__ == "__main__":
    main()
