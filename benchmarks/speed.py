"""Wall time of `validate` and `compare` beside the baseline script's, in one run.

EXHIBITS is the folder that make_exhibits.py wrote. Run it on an otherwise idle machine.
"""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from analysis.manifest import read_manifest
from analysis.tables import write_csv
from benchmarks.commands import CORPUS, baseline, fvclab

SECOND_SUSPECT_S, SPEAKERS = 5, 40


def timed(name: str, run: Callable[[], dict[str, Any]], target_s: float | None = None) -> float:
    def cpu_s() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    started_s, cpu_before_s = time.perf_counter(), cpu_s()
    run()
    wall_s = time.perf_counter() - started_s
    target = f", target under {target_s:.1f} s" if target_s else ""
    print(f"{name:<44}{wall_s:6.1f} s ({cpu_s() - cpu_before_s:.1f} s of CPU){target}", flush=True)
    return wall_s


def strangers(folder: Path, suspects: set[str]) -> Path:
    """A manifest of 40 speakers. The suspects are two of the corpus's 40 men, so two women make
    up the number."""
    others = [each for each in read_manifest(CORPUS).checked() if each.speaker not in suspects]
    men_first = sorted(others, key=lambda each: each.metadata["sex"] != "M")
    chosen = list(dict.fromkeys(each.speaker for each in men_first))[:SPEAKERS]
    rows = [(m.source.path, m.speaker, m.session) for m in others if m.speaker in chosen]
    write_csv(manifest := folder / "population.csv", ["file", "speaker", "session"], rows)
    return manifest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exhibits", type=Path)
    parser.add_argument("--baseline-s", type=float, help="its time here, if already measured")
    options = parser.parse_args()
    manifest = options.exhibits.resolve() / "landline-M.csv"
    baseline_s = options.baseline_s or timed("baseline.py", partial(baseline, manifest))

    with tempfile.TemporaryDirectory() as folder:
        validate = partial(fvclab, Path(folder), "validate", manifest)
        timed("validate, from cold", validate, baseline_s / 2)
        timed("validate, again", validate, baseline_s / 25)
        # Another seed deals other blocks, so that all but the features is fitted afresh.
        timed(
            "validate, refitted on cached features", partial(validate, "--seed", 1), baseline_s / 25
        )

    members = read_manifest(manifest).checked()
    questioned = next(each for each in members if each.condition == "questioned")
    known = [m for m in members if m.condition == "known" and m.session != questioned.session]
    first = next(each for each in known if each.speaker == questioned.speaker)
    second = next(each for each in known if each.speaker != questioned.speaker)
    with tempfile.TemporaryDirectory() as folder:
        population = ["--population", strangers(Path(folder), {first.speaker, second.speaker})]
        compare = partial(fvclab, Path(folder), "compare", questioned.source.path)
        timed(
            "a new case, simulation included",
            partial(compare, first.source.path, *population),
            baseline_s / 2,
        )
        timed(
            "a second suspect", partial(compare, second.source.path, *population), SECOND_SUSPECT_S
        )


if __name__ == "__main__":
    main()
