"""Phone labels in ARPAbet, SAMPA or IPA, all brought to IPA, and the classes that they fall in."""

import re
import unicodedata
from collections.abc import Iterable

ARPABET = {
    "AA": "ɑ", "AE": "æ", "AH": "ʌ", "AO": "ɔ", "AW": "aʊ", "AY": "aɪ", "EH": "ɛ", "ER": "ɝ",
    "EY": "eɪ", "IH": "ɪ", "IY": "i", "OW": "oʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "u", "B": "b",
    "CH": "tʃ", "D": "d", "DH": "ð", "F": "f", "G": "ɡ", "HH": "h", "JH": "dʒ", "K": "k", "L": "l",
    "M": "m", "N": "n", "NG": "ŋ", "P": "p", "R": "ɹ", "S": "s", "SH": "ʃ", "T": "t", "TH": "θ",
    "V": "v", "W": "w", "Y": "j", "Z": "z", "ZH": "ʒ",
}  # fmt: skip
# Labels of TIMIT and Buckeye that the aligner's own phone set lacks.
MORE_ARPABET = {
    "AH0": "ə", "AX": "ə", "ER0": "ɚ", "AXR": "ɚ", "IX": "ɨ", "UX": "ʉ", "DX": "ɾ", "Q": "ʔ",
    "EL": "l̩", "EM": "m̩", "EN": "n̩",
}  # fmt: skip
SAMPA = str.maketrans(
    "AEIOUVYQ@{}&12369:~DTSZNJHRLCBG?4'`", "ɑɛɪɔʊʌʏɒəæʉɶɨøɜɐœː̃ðθʃʒŋɲɥʁʎçβɣʔɾ˞˞", '"%'
)
# Wells's (1982) sets, by the vowels of the aligner's American dictionary.
LEXICAL_SETS = {
    "i": "FLEECE", "ɪ": "KIT", "ɛ": "DRESS", "æ": "TRAP", "ʌ": "STRUT", "ɑ": "LOT", "ɑɹ": "START",
    "ɔ": "THOUGHT", "ʊ": "FOOT", "u": "GOOSE", "ɝ": "NURSE", "eɪ": "FACE", "oʊ": "GOAT",
    "aɪ": "PRICE", "aʊ": "MOUTH", "ɔɪ": "CHOICE",
}  # fmt: skip
SILENCES = {"", "sil", "sp", "spn", "pau", "h#", "epi", "#", "_", "...", "silence", "pause"}
VOWEL_LETTERS = set("aeiouyæøœɶɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵʉʊʌʏᵻ")
FRICATIVES = ("s", "z", "ʃ", "ʒ", "f", "v", "θ", "ð", "x", "ç", "ɕ", "ʂ")
NASALS = ("m", "n", "ŋ", "ɲ")


def is_silence(label: str) -> bool:
    """Also what transcribers put in brackets, such as <noise> or [laughs]."""
    label = label.strip()
    return label.lower() in SILENCES or bool(re.fullmatch(r"<.*>|\[.*\]|\{.+\}|\(.*\)", label))


def in_ipa(labels: Iterable[str]) -> dict[str, str]:
    """Each label's IPA. One notation is assumed for all, since "S" alone could be any of them."""
    distinct = set(labels)
    named = {name: ipa for ipa, name in LEXICAL_SETS.items()}
    found = {label: named[label.upper()] for label in distinct if label.upper() in named}
    rest = distinct - set(found)
    arpabet = {label: _from_arpabet(label) for label in rest}
    long_labels = [label for label in rest if len(label) > 1]
    known = sum(arpabet[label] is not None for label in long_labels)
    if known > 0.6 * len(long_labels):
        return found | {label: arpabet[label] or label for label in rest}
    if all(label.isascii() for label in rest):
        # A longer label is somebody's own name for a category.
        sampa = {label: label.translate(SAMPA) if len(label) < 4 else label for label in rest}
        return found | {label: ipa.replace("ɜ˞", "ɝ") or label for label, ipa in sampa.items()}
    return found | {label: re.sub("[ˈˌ]", "", label) or label for label in rest}


def _from_arpabet(label: str) -> str | None:
    upper = label.upper()
    plain = upper.rstrip("012")
    return MORE_ARPABET.get(upper) or MORE_ARPABET.get(plain) or ARPABET.get(plain)


def is_vowel(ipa: str) -> bool:
    letters = unicodedata.normalize("NFD", ipa)
    return letters[:1] in VOWEL_LETTERS


def is_syllabic(ipa: str) -> bool:
    return is_vowel(ipa) or "\u0329" in ipa


def vowel_name(ipa: str) -> str:
    return f"{LEXICAL_SETS[ipa]} /{ipa}/" if ipa in LEXICAL_SETS else f"/{ipa}/"
