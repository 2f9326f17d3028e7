"""Places where a variable that is counted by ear could be heard. The listener names the variant."""

from typing import NamedTuple

from analysis.phonetics.segments import Segment, Segments
from analysis.phonetics.symbols import LEXICAL_SETS, is_syllabic, is_vowel
from analysis.phonetics.vowels import full_vowels

CONSONANTS = {"h": "h", "θ": "th", "ð": "dh", "l": "l", "ɫ": "l"}
ADJACENT_S = 0.02


class Candidate(NamedTuple):
    variable: str
    start_s: float
    end_s: float
    word: str
    phone: str


def candidate_tokens(segments: Segments) -> list[Candidate]:
    """In time order: (h), (th), (dh), (t), (ing), (l), (r), filled pauses and vowels.

    A vowel's variable is its lexical set, or its label where it has none.
    """
    found = [Candidate("filled_pause", *word.span, word.text, "") for word in segments.fillers]
    found += [
        Candidate(LEXICAL_SETS.get(vowel.text, vowel.text), *vowel.span, vowel.word, vowel.text)
        for vowel in full_vowels(segments)
    ]
    edge = Segment(0.0, 0.0, "")
    padded = [edge, *segments.phones, edge]
    for before, phone, after in zip(padded, padded[1:], padded[2:], strict=False):
        before = before if phone.start_s - before.end_s < ADJACENT_S else edge
        after = after if after.start_s - phone.end_s < ADJACENT_S else edge
        if variable := _variable(before, phone, after):
            start_s = before.start_s if variable == "ing" else phone.start_s
            found.append(Candidate(variable, start_s, phone.end_s, phone.word, phone.text))
    return sorted(found, key=lambda candidate: (candidate.start_s, candidate.variable))


def _variable(before: Segment, phone: Segment, after: Segment) -> str | None:
    if phone.text in ("t", "ɾ", "ʔ") and is_vowel(before.text) and is_syllabic(after.text):
        starts_word = phone.word_index != before.word_index
        return None if starts_word else "t"
    if phone.text in ("ŋ", "n") and is_vowel(before.text) and after.word_index != phone.word_index:
        # The variable is the unstressed ending, so not "thing" or "bring".
        stem = phone.word.removesuffix("ing")
        return "ing" if stem != phone.word and set(stem) & set("aeiouy") else None
    rhotic = phone.text in ("ɝ", "ɚ") or (phone.text in ("ɹ", "r") and is_vowel(before.text))
    return "r" if rhotic and not is_vowel(after.text) else CONSONANTS.get(phone.text)
