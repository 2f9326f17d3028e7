"""Synthetic voices, made on the spot for the demonstration and the tests.

They belong to nobody, and are never a relevant population for a real case.
"""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr

from analysis import synthesiser
from analysis.spans import Span

RATE_HZ = 16000
VARIANTS = {"M": [f"Male{n}" for n in range(1, 8)], "F": [f"Female{n}" for n in range(1, 6)]}
COLOUR_HZ = (0, 300, 700, 1200, 1900, 2800, 4000, 5700, 8000)
SENTENCES = (
    "I left the van behind the bakery on Tuesday.",
    "We should ring them before the shop closes.",
    "My sister keeps her boat down by the old bridge.",
    "Nobody told me that the road would be shut.",
    "The parcel came early, so I put it in the hall.",
    "You can have the blue chair if you fetch it yourself.",
    "It rained all morning and the garden is full of mud.",
    "He said he would pay me back at the end of the month.",
    "There is a good place to eat just past the church.",
    "I think the last train goes at half past nine.",
    "She found the keys under a pile of newspapers.",
    "They painted the kitchen yellow while we were away.",
    "Bring a warm coat, because the wind is sharp up there.",
    "The boys were playing football in the car park.",
    "I usually walk to work unless I am running late.",
    "Our neighbour has a dog that barks at every bicycle.",
    "Could you move the ladder round to the other side?",
    "The meeting went on far longer than anyone wanted.",
    "We bought some fish and cooked it on the beach.",
    "That noise in the engine started about a week ago.",
    "I never saw who took the box off the shelf.",
    "Turn left at the school and look for a green door.",
    "Her father used to mend clocks in a little shed.",
    "The price of coffee has gone up three times this year.",
    "If the weather holds, we might finish the roof today.",
    "I wrote the number on the back of an envelope.",
    "Most of the houses on our street have no garage.",
    "He broke his thumb trying to open a jar of honey.",
    "What time did you get home from the station?",
    "The children made a huge tower out of wooden spoons.",
    "Please measure the window before you choose the curtains.",
    "A man with a grey beard was waiting near the gate.",
    "We drove south for an hour and then stopped for fuel.",
    "I would rather stay here and watch the film again.",
    "Somebody must have left the tap running all night.",
    "The apples on that tree are not ready to pick.",
    "My phone was flat, so I could not call you back.",
    "They enjoy sitting outside when the evenings are light.",
    "Put the heavy books at the bottom of the bag.",
    "It was too dark to see much beyond the hedge.",
)


@dataclass(frozen=True)
class Voice:
    """`size` scales the vocal tract, and `colour_db` is a gain at each of `COLOUR_HZ`."""

    name: str
    sex: str
    variant: str
    pitch: float
    pitch_range: float
    size: float
    words_per_minute: float
    colour_db: tuple[float, ...]
    seed: tuple[int, int]


@dataclass(frozen=True)
class Take:
    """One recording session: mono float32 at `RATE_HZ`, and when each sentence was spoken."""

    samples: np.ndarray
    sentences: tuple[tuple[Span, str], ...]

    @property
    def transcript(self) -> str:
        return " ".join(text for _, text in self.sentences)

    def write(self, path: Path) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, self.samples, RATE_HZ, subtype="PCM_16")
        return path


def voice(number: int, *, seed: int = 0, sex: str = "M") -> Voice:
    """The voice of that number. A corpus of N speakers holds 0 to N - 1, so N is a stranger."""
    random = np.random.default_rng([seed, number])
    return Voice(
        name=f"synthetic-{sex.lower()}{seed}-{number:03d}",
        sex=sex,
        variant=str(random.choice(VARIANTS[sex])),
        pitch=float(np.exp(random.normal(0.15 if sex == "M" else 0.05, 0.13))),
        pitch_range=random.uniform(0.8, 1.4),
        size=float(np.exp(random.normal(0, 0.04))),
        words_per_minute=random.uniform(150, 190),
        colour_db=tuple(random.normal(0, 2.5, len(COLOUR_HZ)).tolist()),
        seed=(seed, number),
    )


def record(speaker: Voice, session: int, *, seconds: float) -> Take:
    """Whole sentences that fill at least `seconds`."""
    return record_all([(speaker, session)], seconds=seconds)[0]


def record_all(sessions: Sequence[tuple[Voice, int]], *, seconds: float) -> list[Take]:
    """Like `record` for each voice and session, but starting the synthesiser only once."""
    plans = [_Session(speaker, session, seconds) for speaker, session in sessions]
    spoken = synthesiser.read_aloud([plan.script for plan in plans])
    return [plan.take(utterances) for plan, utterances in zip(plans, spoken, strict=True)]


def write_corpus(
    folder: Path, *, speakers: int, sessions: int, seconds: float, seed: int, sex: str = "M"
) -> Path:
    """WAV files, each with its transcript beside it as `.txt`; returns their manifest."""
    voices = [voice(number, seed=seed, sex=sex) for number in range(speakers)]
    wanted = [(speaker, session) for speaker in voices for session in range(1, sessions + 1)]
    folder.mkdir(parents=True, exist_ok=True)
    manifest = folder / "manifest.csv"
    with manifest.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(["file", "speaker", "session", "sex", "language", "style"])
        takes = record_all(wanted, seconds=seconds)
        for (speaker, session), take in zip(wanted, takes, strict=True):
            path = take.write(folder / f"{speaker.name}-{session}.wav")
            path.with_suffix(".txt").write_text(take.transcript + "\n", encoding="utf-8")
            table.writerow([path.name, speaker.name, session, sex, "English", "read"])
    return manifest


class _Session:
    """One occasion: other sentences, a slightly other voice, another microphone and noise."""

    def __init__(self, speaker: Voice, session: int, seconds: float) -> None:
        self.random = random = np.random.default_rng([*speaker.seed, session, 1])
        self.size = speaker.size * np.exp(random.normal(0, 0.012))
        self.colour_db = speaker.colour_db + random.normal(0, 1.5, len(COLOUR_HZ))
        # The size is changed by resampling, which also slows and lowers the voice.
        self.script = synthesiser.Script(
            speaker.variant,
            float(np.clip(speaker.pitch * self.size * np.exp(random.normal(0, 0.05)), 0.5, 2)),
            speaker.pitch_range,
            speaker.words_per_minute * self.size * np.exp(random.normal(0, 0.04)),
            random.permutation(SENTENCES).tolist(),
            seconds / self.size,
        )

    def take(self, utterances: list[np.ndarray]) -> Take:
        parts, sentences, start = [], [], 0
        for index, utterance in enumerate(utterances):
            pause = np.zeros(int(self.random.uniform(0.15, 0.4) * RATE_HZ), np.float32)
            speech = soxr.resample(
                utterance.astype(np.float32), synthesiser.RATE_HZ / self.size, RATE_HZ
            )
            parts += [pause, speech]
            start += len(pause)
            span = Span(start / RATE_HZ, (start + len(speech)) / RATE_HZ)
            sentences.append((span, self.script.sentences[index % len(SENTENCES)]))
            start += len(speech)
        gain = 10 ** (np.interp(np.fft.rfftfreq(64, 1 / RATE_HZ), COLOUR_HZ, self.colour_db) / 20)
        response = np.fft.fftshift(np.fft.irfft(gain)) * np.hanning(65)[:-1]
        samples = np.convolve(np.concatenate([*parts, parts[0]]), response, "same")
        samples *= self.random.uniform(0.04, 0.07) / samples.std()
        noise_rms = samples.std() * 10 ** (-self.random.uniform(28, 36) / 20)
        samples += self.random.normal(0, noise_rms, len(samples))
        return Take(samples.clip(-1, 1).astype(np.float32), tuple(sentences))
