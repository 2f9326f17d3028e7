"""Praat's speech synthesiser, in a process of its own.

The synthesiser carries its flutter and its noise over from one utterance to the next, with no way
to reset them, so only a fresh process gives the same samples twice.
"""

import io
import json
import subprocess
import sys
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

RATE_HZ = 22050


class Script(NamedTuple):
    """`pitch` and `pitch_range` multiply the variant's own."""

    variant: str
    pitch: float
    pitch_range: float
    words_per_minute: float
    sentences: list[str]
    seconds: float


def read_aloud(scripts: Sequence[Script]) -> list[list[np.ndarray]]:
    """For each script, 16-bit samples a sentence, going round them until `seconds` are filled."""
    command = [sys.executable, "-P", __file__]
    reply = subprocess.run(
        command, input=json.dumps(scripts).encode(), stdout=subprocess.PIPE, check=True
    )
    stream = io.BytesIO(reply.stdout)
    return [[np.load(stream) for _ in range(int(np.load(stream)))] for _ in scripts]


def _speak(script: Script) -> list[np.ndarray]:
    from parselmouth.praat import call

    speaker = call("Create SpeechSynthesizer", "English (Great Britain)", script.variant)
    settings = (script.pitch, script.pitch_range, script.words_per_minute)
    call(speaker, "Speech output settings", RATE_HZ, 0.0, *settings, "IPA")
    spoken: list[np.ndarray] = []
    left = script.seconds * RATE_HZ
    while left > 0:
        sentence = script.sentences[len(spoken) % len(script.sentences)]
        (sound,) = call(speaker, "To Sound", sentence, False)
        spoken.append((sound.values[0] * 32767).astype(np.int16))
        left -= len(spoken[-1])
    return spoken


if __name__ == "__main__":
    for fields in json.load(sys.stdin):
        utterances = _speak(Script(*fields))
        answer = io.BytesIO()
        for array in (np.array(len(utterances)), *utterances):
            np.save(answer, array)
        sys.stdout.buffer.write(answer.getvalue())
