"""The symbols of the International Phonetic Alphabet that a keyboard lacks."""

import unicodedata

from django import template

register = template.Library()

_GROUPS = {
    "Vowels": "ɪʏɨʉɯʊøɘɵɤəɚɛœɜɝɞʌɔæɐɶɑɒ",
    "Stops, nasals": "ʈɖɟɡɢʔʡɱɳɲŋɴʘǀǃǂǁɓɗʄɠʛʼ",
    "Fricatives": "ɸβθðʃʒʂʐɕʑçʝɣχʁħʕɦɬɮʍɧʜʢ",
    "Other": "ʙʀⱱɾɽɺʋɹɻɰɥɫɭʎʟ",
    "Diacritics": "ʰʷʲˠˤⁿˡ˞\u0325\u030a\u032c\u0324\u0330\u0303\u032a\u033a\u033b\u033c\u031f"
    "\u0320\u0308\u033d\u031d\u031e\u0318\u0319\u0339\u031c\u0329\u032f\u031a\u0361",
    "Prosody": "ˈˌːˑ\u0306‖‿˥˦˧˨˩↗↘ꜛꜜ",
}


@register.simple_tag
def ipa_palette() -> list[tuple[str, list[tuple[str, str, str]]]]:
    """Each group's symbols: what is typed, what the key shows, and its name."""
    return [
        (
            title,
            [
                (s, "◌" * bool(unicodedata.combining(s)) + s, unicodedata.name(s).lower())
                for s in row
            ],
        )
        for title, row in _GROUPS.items()
    ]
