"""The population tools on the test corpus's men: speed beside the targets, and accuracy.

The corpus is too small for the targets' sizes, so its recordings are listed many times over under
made-up speaker names. That leaves the work the same; accuracy is measured with the true names.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.cache import FeatureCache
from analysis.criteria import select
from analysis.explorer.survey import survey
from analysis.long_term import WIDE_HZ, prepare
from analysis.manifest import read_manifest
from analysis.runtime import Runtime
from analysis.search.duplicates import doubts
from analysis.search.index import best_system, enrol
from analysis.search.ranking import search
from analysis.sources import Member
from benchmarks.commands import CORPUS, MODEL

SPEAKERS, RECORDINGS_A_SPEAKER, MAP_TARGET_S = 100, 5, 60
ENROLLED, SEARCH_TARGET_S = 10_000, 1
FAULTS = 100


@contextmanager
def timed(what: str, target_s: float) -> Iterator[None]:
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    yield
    wall_s, cpu_s = time.perf_counter() - wall_s, time.process_time() - cpu_s
    print(f"{what}: {wall_s:.2f} s ({cpu_s:.2f} s of CPU), target under {target_s} s", flush=True)


def map_speed(members: list[Member], runtime: Runtime) -> None:
    measures = ["mfcc", "lpcc", "embedding", "formants"]
    prepare([member.source for member in members], measures, WIDE_HZ, runtime)
    crowd = [
        replace(members[(number + step) % len(members)], speaker=str(number))
        for number in range(SPEAKERS)
        for step in range(RECORDINGS_A_SPEAKER)
    ]
    with timed(f"All three maps of {SPEAKERS} speakers, features cached", MAP_TARGET_S):
        result = survey(crowd, {}, {}, 1024, runtime)
    speech_s = np.median([speaker.speech_s for speaker in result.speakers])
    print(f"  {result.components} components, {speech_s:.0f} s of speech a speaker")


def search_speed(members: list[Member], runtime: Runtime) -> None:
    *others, last = members
    crowd = [replace(others[n % len(others)], speaker=str(n // 2)) for n in range(ENROLLED)]
    # Enrols the crowd, and loads the models as a running worker would have them.
    runtime.cache.forget(last.source.sha256)
    search(last.source, crowd, runtime)
    runtime.cache.forget(last.source.sha256)
    what = f"Search of {ENROLLED:,} recordings by {best_system(runtime)}, for a new sample"
    with timed(what, SEARCH_TARGET_S):
        search(last.source, crowd, runtime)


def accuracy(members: list[Member], runtime: Runtime) -> None:
    index = enrol(members, best_system(runtime), WIDE_HZ, runtime)
    speakers, scores = np.array([m.speaker for m in index.members]), index.scores(index.vectors)
    np.fill_diagonal(scores, -np.inf)
    first = np.mean(speakers[scores.argmax(axis=1)] == speakers)
    print(f"  nearest of {len(speakers) - 1} other recordings is the same speaker's: {first:.0%}")
    clean, random = doubts(index), np.random.default_rng(0)
    found = {"under a new name": 0, "under another speaker's name": 0}
    for row in random.choice(len(speakers), FAULTS):
        names = ("new", str(random.choice(speakers[speakers != speakers[row]])))
        for fault, name in zip(found, names, strict=True):
            changed = list(index.members)
            changed[row] = moved = replace(changed[row], speaker=name)
            raised = [d for d in doubts(replace(index, members=changed)) if d not in clean]
            named = {entry.sha256 for doubt in raised for entry in (doubt.first, doubt.second)}
            found[fault] += moved.source.sha256 in named
    print(f"  doubts about the corpus as it is: {len(clean)}")
    for fault, count in found.items():
        print(f"  a recording {fault}: found {count} times in {FAULTS}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the features between runs")
    parser.add_argument("--speakers", type=int, default=40, help="how many of the men to use")
    options = parser.parse_args()
    members = select(read_manifest(CORPUS).checked(), ["sex=M"])
    names = list(dict.fromkeys(member.speaker for member in members))[: options.speakers]
    members = [member for member in members if member.speaker in names]
    with tempfile.TemporaryDirectory() as folder:
        runtime = Runtime(FeatureCache(options.cache or Path(folder)), MODEL)
        map_speed(members, runtime)
        for each in (runtime, replace(runtime, speaker_model=None)):
            search_speed(members, each)
            accuracy(members, each)


if __name__ == "__main__":
    main()
