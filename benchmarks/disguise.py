"""How disguise moves our likelihood ratios, on a small part of the test corpus.

Each test speaker's second recording is disguised and compared with every test speaker's first,
against a population of other men. In the last row the first recordings are disguised too.
"""

import argparse
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from analysis.audio.decode import read
from analysis.audio.wav import write_wav
from analysis.cache import FeatureCache
from analysis.comparison.compare import compare
from analysis.comparison.settings import Settings
from analysis.criteria import select
from analysis.disguise.voice import Disguise, disguise
from analysis.manifest import read_manifest
from analysis.runtime import Runtime
from analysis.sources import Member, Source
from analysis.spans import Span
from benchmarks.commands import CORPUS, MODEL

POPULATION, SECONDS = 22, 15
HIGHER = Disguise(size=0.85, pitch=1.3)
# The steps applied to the questioned recordings, and to the known ones.
ROWS: dict[str, tuple[list[Disguise], list[Disguise]]] = {
    "none": ([], []),
    "pitch 1.3": ([Disguise(pitch=1.3)], []),
    "size 0.85": ([Disguise(size=0.85)], []),
    "size 0.85, pitch 1.3": ([HIGHER], []),
    "the same, undone": ([HIGHER, HIGHER.inverse()], []),
    "the same, on both sides": ([HIGHER], [HIGHER]),
}


def changed(source: Source, steps: list[Disguise], path: Path) -> Source:
    sound = read(source)
    for step in steps:
        sound = replace(sound, samples=disguise(sound.samples, sound.rate_hz, step))
    write_wav(path, sound)
    return Source.of(path)


def summary(log10_lrs: list[float | None]) -> str:
    given = [value for value in log10_lrs if value is not None]
    spread = f"median {np.median(given):+.2f}, highest {max(given):+.2f}" if given else "none given"
    above = sum(value > 0 for value in given)
    return f"{spread}; above 0: {above}, no LR: {len(log10_lrs) - len(given)} of {len(log10_lrs)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--speakers", type=int, default=5, help="test speakers, at most 18")
    parser.add_argument("--no-model", action="store_true")
    options = parser.parse_args()
    by_speaker: dict[str, list[Member]] = defaultdict(list)
    for member in select(read_manifest(CORPUS).checked(), ["sex=M"]):
        source = replace(member.source, spans=(Span(0, SECONDS),))
        by_speaker[member.speaker].append(replace(member, source=source))
    speakers = [own[:2] for own in by_speaker.values()]
    population = [member for own in speakers[:POPULATION] for member in own]
    tested = speakers[POPULATION : POPULATION + options.speakers]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        runtime = Runtime(FeatureCache(folder / "cache"), None if options.no_model else MODEL)
        for title, (questioned_steps, known_steps) in ROWS.items():
            questioned, known = [], {}
            for first, second in tested:
                name = f"{first.speaker}.wav"
                questioned.append(changed(second.source, questioned_steps, folder / name))
                known[name] = [changed(first.source, known_steps, folder / f"known-{name}")]
            result = compare(questioned, known, population, Settings(simulate=False), runtime)
            print(f"Disguise: {title} (log10 LR)")
            for kind, same in (("same speaker", True), ("different speakers", False)):
                found = [f for f in result.findings if (f.questioned == [f.suspect]) == same]
                print(f"  {kind:<19}{summary([f.log10_lr for f in found])}", flush=True)


if __name__ == "__main__":
    main()
