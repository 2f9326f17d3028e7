"""Pronunciations for words that the aligner's dictionary lacks, from Praat's eSpeak rules."""

import re
from functools import cache
from typing import Any

from analysis.phonetics.symbols import ARPABET

MAX_LETTERS = 40
SPOKEN_FILLERS = {"erm": "AH M", "uhm": "AH M", "umm": "AH M", "uhh": "AH", "mhm": "M HH M"}
NEAREST = {ipa: name for name, ipa in ARPABET.items()} | {
    "ə": "AH", "ɐ": "AH", "ɚ": "ER", "ɜ": "ER", "ᵻ": "IH", "ɾ": "T", "ʔ": "T", "r": "R", "a": "AE",
    "e": "EH", "o": "AO", "ɒ": "AA", "x": "K", "g": "G", "ɬ": "L", "n̩": "AH N", "l̩": "AH L",
}  # fmt: skip
SYMBOLS = re.compile("|".join(sorted(NEAREST, key=len, reverse=True)))


def guess_pronunciation(word: str) -> str:
    """ARPAbet phones with spaces between them; a bare vowel if the rules give nothing."""
    from parselmouth import PraatError
    from parselmouth.praat import call

    if word in SPOKEN_FILLERS:
        return SPOKEN_FILLERS[word]
    # eSpeak reads 1868 as a quantity, but in speech it is far more often a year.
    text = re.sub(r"^(1[1-9])([1-9]\d)$", r"\1 \2", word[:MAX_LETTERS])
    try:
        grid, _ = call(_synthesiser(), "To Sound", text, True)
    except PraatError:
        return "AH"
    count = call(grid, "Get number of intervals", 4)
    labels = [call(grid, "Get label of interval", 4, number + 1) for number in range(count)]
    return " ".join(NEAREST[symbol] for symbol in SYMBOLS.findall(" ".join(labels))) or "AH"


@cache
def _synthesiser() -> Any:
    from parselmouth.praat import call

    synthesiser = call("Create SpeechSynthesizer", "English (America)", "Male1")
    call(synthesiser, "Speech output settings", 8000, 0.0, 1.0, 1.0, 175, "IPA")
    return synthesiser
