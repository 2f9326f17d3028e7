"""Forced alignment of an English transcript to words and phones, with PocketSphinx."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from analysis.audio.sound import resample
from analysis.labels.tiers import Item, Tier
from analysis.phonetics.pronunciation import guess_pronunciation
from analysis.phonetics.segments import PHONES_TIER, WORDS_TIER, Segment, words_in
from analysis.phonetics.symbols import ARPABET

RATE_HZ = 16000
FRAME_S = 0.01
FRAME_SAMPLES = 160
# Finding phones takes memory for every phone at every frame, so long utterances go in pieces.
PIECE_FRAMES = 1500
BEAMS = (1e-40, 1e-160)
_guessed: set[str] = set()


@dataclass(frozen=True)
class Alignment:
    """`failed` utterances could not be fitted to the audio; `guessed` words were not listed."""

    words: list[Item]
    phones: list[Item]
    failed: list[Segment]
    guessed: list[str]

    @property
    def tiers(self) -> tuple[Tier, Tier]:
        return Tier(WORDS_TIER, tuple(self.words)), Tier(PHONES_TIER, tuple(self.phones))


def is_english(utterances: Sequence[Segment]) -> bool:
    """By the share of words in the dictionary, which also lists many foreign names."""
    words = [word for part in utterances for word in words_in(part.text) if word.isalpha()]
    listed = sum(word not in _guessed and bool(_decoder().lookup_word(word)) for word in words)
    return listed >= (0.8 if len(words) >= 20 else 0.5) * len(words)


def align(samples: np.ndarray, rate_hz: int, utterances: Sequence[Segment]) -> Alignment:
    """Each utterance is aligned by itself, within its own times."""
    alignment = Alignment([], [], [], [])
    for utterance in utterances:
        if not (words := words_in(utterance.text)):
            continue
        start_s = max(0.0, utterance.start_s)
        part = samples[round(start_s * rate_hz) : round(max(0, utterance.end_s) * rate_hz)]
        found = _align_one(_pcm(resample(part, rate_hz, RATE_HZ)), words) if part.any() else None
        if found is None:
            alignment.failed.append(utterance)
            continue
        for items, spans in zip((alignment.words, alignment.phones), found, strict=True):
            items += [
                Item(round(start_s + a * FRAME_S, 4), round(start_s + b * FRAME_S, 4), text)
                for a, b, text in spans
            ]
        alignment.guessed.extend(sorted(_guessed.intersection(words) - set(alignment.guessed)))
    return alignment


Frames = list[tuple[int, int, str]]


def _align_one(pcm: np.ndarray, words: list[str]) -> tuple[Frames, Frames] | None:
    decoder = _decoder()
    for word in words:
        if not decoder.lookup_word(word):
            decoder.add_word(word, guess_pronunciation(word), False)
            _guessed.add(word)
    if (placed := _place_words(pcm, words)) is None:
        return None
    pieces = list(_pieces(placed, len(pcm) // FRAME_SAMPLES + 1))
    spoken: Frames = []
    phones: Frames = []
    for first, last, own_words in pieces:
        piece = pcm[first * FRAME_SAMPLES : last * FRAME_SAMPLES]
        if len(pieces) > 1 and _place_words(piece, own_words) is None:
            return None
        try:
            decoder.set_alignment()
            _decode(piece)
        except RuntimeError:
            return None
        for word in decoder.get_alignment():
            if name := _plain(word.name):
                spoken.append((first + word.start, first + word.start + word.duration, name))
                for phone in word:
                    start = first + phone.start
                    phones.append((start, start + phone.duration, ARPABET[phone.name]))
    return spoken, phones


def _place_words(pcm: np.ndarray, words: list[str]) -> Frames | None:
    decoder = _decoder()
    for beam in BEAMS:
        for name in ("beam", "wbeam", "pbeam"):
            decoder.config[name] = beam
        decoder.set_align_text(" ".join(words))
        _decode(pcm)
        found = [(s.start_frame, s.end_frame + 1, _plain(s.word)) for s in decoder.seg() or ()]
        placed = [entry for entry in found if entry[2]]
        if [word for _, _, word in placed] == words:
            return placed
    return None


def _pieces(placed: Frames, frames: int) -> Iterator[tuple[int, int, list[str]]]:
    """Cut in pauses, and between any two words where none comes."""
    first, words = 0, []
    for (_, end, word), (following, _, _) in zip(
        placed, [*placed[1:], (frames, 0, "")], strict=True
    ):
        words.append(word)
        due = end - first > (PIECE_FRAMES if following - end >= 20 else 2 * PIECE_FRAMES)
        if due and frames - end > PIECE_FRAMES and following < frames:
            yield first, (end + following) // 2, words
            first, words = (end + following) // 2, []
    yield first, frames, words


def _decode(pcm: np.ndarray) -> None:
    decoder = _decoder()
    # The front end remembers the last utterance's noise, which would make order matter.
    decoder.reinit_feat()
    decoder.start_utt()
    decoder.process_raw(pcm.tobytes(), full_utt=True)
    decoder.end_utt()


def _pcm(samples: np.ndarray) -> np.ndarray:
    """At a usual level, with a little noise so that an empty upper band has a logarithm."""
    dither = np.random.default_rng(0).standard_normal(len(samples), np.float32)
    scaled = samples * (1500 / (samples.std() + 1e-9)) + 2 * dither
    return scaled.clip(-32767, 32767).astype(np.int16)


def _plain(name: str) -> str:
    """A dictionary entry without its variant's number; nothing for silence and noise."""
    return "" if name[0] in "<[(" else re.sub(r"\(\d+\)$", "", name)


@cache
def _decoder() -> Any:
    from pocketsphinx import Decoder

    # The lattice search can end a word too early for its phones, and then no phones are found.
    return Decoder(lm=None, bestpath=False, topn=2, samprate=RATE_HZ, loglevel="FATAL")
