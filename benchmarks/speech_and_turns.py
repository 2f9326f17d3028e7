"""How much speech is found in noisy exhibits, and how well turns are proposed in conversation.

usage: python -m benchmarks.speech_and_turns EXHIBITS_FOLDER
"""

import sys
import tempfile
from itertools import permutations
from pathlib import Path

import numpy as np

from analysis.audio.decode import read
from analysis.audio.speech import detect_speech
from analysis.audio.working_copy import open_working_copy
from analysis.cache import FeatureCache
from analysis.diarisation import diarise
from analysis.labels.read import read_labels
from analysis.runtime import Runtime
from analysis.sources import Source
from analysis.spans import Span, intersect, merge, subtract, total_s
from benchmarks.commands import MODEL, SHARED

CONVERSATION = SHARED / "reference" / "conversation"


def speech_in(path: Path) -> list[Span]:
    sound = read(Source.of(path))
    return detect_speech(sound.samples, sound.rate_hz)


def noisy_exhibits(folder: Path) -> None:
    found_s = np.array([total_s(speech_in(path)) for path in folder.rglob("*-mobile-*.wav")])
    print(
        f"{(found_s < 1).sum()} of {len(found_s)} noisy GSM exhibits have under 1 s of speech "
        f"(target 0); least {found_s.min():.1f} s, median {np.median(found_s):.1f} s"
    )


def conversation(path: Path, runtime: Runtime) -> None:
    """Speaker error counts only the proposed time in which one person alone speaks; no collar."""
    tiers = read_labels(CONVERSATION / "turns.rttm", recording=path.name)
    true = [[item.span for item in tier.items] for tier in tiers]
    copy = open_working_copy(Source.of(path), runtime.cache.folder / path.stem)
    turns = diarise(copy.read, speech_in(path), 2, runtime).turns
    spoken, proposed = (merge(span for own in side for span in own) for side in (true, turns))
    alone = [intersect(subtract(own, other), proposed) for own, other in permutations(true)]
    right_s = max(
        sum(total_s(intersect(own, found)) for own, found in zip(alone, order, strict=False))
        for order in permutations(turns)
    )
    print(
        f"{path.stem}, {'model' if runtime.speaker_model else 'no model'}: wrong speaker "
        f"{1 - right_s / sum(map(total_s, alone)):.0%}, "
        f"missed {total_s(subtract(spoken, proposed)) / total_s(spoken):.0%}, "
        f"false {total_s(subtract(proposed, spoken)) / total_s(spoken):.0%}"
    )


def main() -> None:
    noisy_exhibits(Path(sys.argv[1]))
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(CONVERSATION.glob("*.wav")):
            for model in (MODEL, None):
                conversation(path, Runtime(FeatureCache(Path(folder)), model))


if __name__ == "__main__":
    main()
