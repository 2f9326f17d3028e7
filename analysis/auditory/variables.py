"""The variables that are counted by ear, and the set for English."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from unicodedata import normalize

from analysis.errors import Refusal

MOST_VARIANTS = 30
VARIANT_LENGTH = 60
GROUPS = ("Consonants", "Vowels", "Connected speech", "Higher level", "Non-linguistic")


@dataclass(frozen=True)
class Variable:
    """Variants are compared as shares of the tokens, or with `per_minute` as rates.

    An `open_ended` variable also takes variants that the rater types. `search` holds the words
    that are likely tokens, with * for any letters.
    """

    key: str
    name: str
    group: str
    definition: str
    variants: tuple[str, ...]
    per_minute: bool = False
    open_ended: bool = False
    search: str = ""
    language: str = "English"
    retired: bool = False

    def __post_init__(self) -> None:
        if not self.open_ended and len(self.variants) < (1 if self.per_minute else 2):
            raise Refusal(f"{self.name} needs more variants, or must let raters type their own.")
        if len(self.variants) > MOST_VARIANTS:
            raise Refusal(f"{self.name} has over {MOST_VARIANTS} variants. Split it.")
        if len({bare(variant) for variant in self.variants}) < len(self.variants):
            raise Refusal(f"{self.name} lists a variant twice. Remove one.")
        if any(len(variant) > VARIANT_LENGTH for variant in self.variants):
            raise Refusal(f"A variant of {self.name} is over {VARIANT_LENGTH} characters long.")

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Variable":
        return cls(**{**stored, "variants": tuple(stored["variants"])})

    def variant(self, text: str) -> str:
        """The variant as this variable spells it, so that [ʔ] and ʔ are counted together."""
        wanted = bare(text)
        for variant in self.variants:
            if wanted == bare(variant):
                return variant
        # Capitals are distinct symbols in ASCII phonetic alphabets, so only words lose their case.
        if wanted.lower() in self.variants and len(wanted) > 1:
            return wanted.lower()
        if self.open_ended and 0 < len(wanted) <= VARIANT_LENGTH - 2:
            return f"[{wanted}]" if self.group in GROUPS[:2] else wanted.lower()
        choices = "Type a short one" if self.open_ended else f"Use {', '.join(self.variants)}"
        raise Refusal(f"“{text[:VARIANT_LENGTH]}” is not a variant of {self.name}. {choices}.")


def bare(variant: str) -> str:
    # A keyboard's colon stands for the IPA's length mark.
    text = normalize("NFC", " ".join(variant.split()))
    if text[:1] + text[-1:] in ("[]", "//") and "[" not in text[1:]:
        text = text[1:-1].strip()
    return text.replace(":", "ː")


# fmt: off
_CONSONANTS = (
    ("h", "(h)", "Initial /h/ in a stressed word. Leave out weak forms of he, her, him and have.",
        ("[h]", "dropped"), "h*"),
    ("th", "(th)", "The voiceless consonant of think, nothing and both.",
        ("[θ]", "[f]", "stop"), "*th*"),
    ("dh", "(dh)", "The voiced consonant of this, brother and with.",
        ("[ð]", "[v]", "stop"), "the* this that those though *ther* with"),
    ("t", "(t) between vowels", "/t/ after a stressed vowel and before another: better, get off.",
        ("[t]", "[ɾ]", "[ʔ]"), "*tt* *ter *ty *ting *ted"),
    ("ing", "(ing)", "Unstressed final -ing, as in going and morning, but not in sing.",
        ("[ɪŋ]", "[ɪn]"), "*ing *in'"),
    ("l", "(l)", "/l/, above all after a vowel, as in milk, feel and bottle.",
        ("[l]", "[ɫ]", "vocalised"), "*l*"),
    ("r", "(r) after a vowel", "Whether /r/ is sounded before a consonant or pause: card, far.",
        ("present", "absent"), "*ar* *er* *ir* *or* *ur*"),
    ("r_form", "Form of (r)", "How /r/ is made where it is sounded.",
        ("[ɹ]", "[ɻ]", "[ɾ]", "[r]", "[ʋ]", "[ʁ]"), "r* *rr* br* cr* dr* fr* gr* pr* tr*"),
)
_VOWELS = {
    "KIT": ("ɪ i ɪ̈ ə", "big did give him sit six thing"),
    "DRESS": ("ɛ e ɛ̞ ɪ", "get head left said tell ten went yes"),
    "TRAP": ("a æ ɛ ɛə", "back bad bag cash hand happen man"),
    "LOT": ("ɒ ɔ ɑ a", "got job lot not stop want"),
    "STRUT": ("ʌ ɐ ə ʊ", "come done love money much run up"),
    "FOOT": ("ʊ ɵ ʉ ɤ", "book could full good look put took"),
    "BATH": ("ɑː a aː æ", "after answer ask chance fast last past"),
    "CLOTH": ("ɒ ɔː ɑ", "across cost gone long lost off wrong"),
    "NURSE": ("ɜː ɝ ɛː øː", "first girl heard turn word work"),
    "FLEECE": ("iː ɪi əi", "keep leave mean need people please see"),
    "FACE": ("eɪ eː ɛɪ æɪ ɪə", "came day make name pay place say take way"),
    "PALM": ("ɑː aː ɒː", "calm father palm rather"),
    "THOUGHT": ("ɔː oː ɑ ɔə", "all bought call saw talk thought walk"),
    "GOAT": ("əʊ oʊ oː ɔː ʌʊ ɵː", "don't go home know no phone road so"),
    "GOOSE": ("uː ʉː yː əʉ", "do food move soon through two who"),
    "PRICE": ("aɪ ɑɪ ɔɪ aː əɪ", "five like might my night right time why"),
    "CHOICE": ("ɔɪ oɪ ɒɪ", "boy choice join noise point voice"),
    "MOUTH": ("aʊ æʊ ɛʊ aː əʉ uː", "about down house how now out round"),
    "NEAR": ("ɪə ɪː iə ɪɹ", "clear dear hear here near year"),
    "SQUARE": ("ɛː ɛə ɜː ɛɹ", "air care fair there where"),
    "START": ("ɑː aː ɑɹ", "car far hard part start"),
    "NORTH": ("ɔː oː ɒː ɔɹ", "for form morning north short"),
    "FORCE": ("ɔː oː ɔə oɹ", "before course door four more"),
    "CURE": ("ʊə ɔː ɵː ʊɹ", "cure poor pure sure tour"),
    "happY": ("i iː ɪ ɛ", "any happy money really sorry very"),
    "lettER": ("ə ɐ ɒ ɚ", "after better never number other over"),
    "commA": ("ə ɐ ɒ", "area camera extra"),
}
_RATES = (
    ("assimilation", "Assimilation", 2, "A sound takes on a feature of its neighbour.",
        ("place", "voicing", "manner", "coalescence"), ""),
    ("elision", "Elision", 2, "A sound or syllable of the careful form is left out.",
        ("[t] or [d]", "other consonant", "vowel", "syllable"), "*st *nd *ld"),
    ("epenthesis", "Epenthesis", 2, "A sound is added, as in prin[t]ce, fil[ə]m or law[ɹ] and.",
        ("stop", "vowel", "intrusive [ɹ]"), ""),
    ("filled_pause", "Filled pauses", 3, "A hesitation sound: a vowel, a vowel and nasal, a nasal.",
        ("uh", "um", "mm"), "uh um er erm eh em mm"),
    ("pausing", "Pausing and repairs", 3, "Breaks in the flow of the speaker's own turn.",
        ("pause within a phrase", "prolongation", "repetition", "false start"), ""),
    ("discourse_marker", "Discourse markers", 3, "Words that steer talk but add no content.",
        ("like", "you know", "i mean", "well", "so", "right"), "like know mean well so right"),
    ("tag_question", "Tag questions", 3, "A short question added to the end of a statement.",
        ("agreeing tag", "innit", "yeah", "right", "eh"), "innit isn't yeah right eh"),
    ("greeting", "Greetings and farewells", 3, "How the speaker opens and closes an exchange.",
        ("hello", "hi", "all right", "bye", "see you"), "hello hi hiya alright bye cheers"),
    ("address", "Terms of address", 3, "What the speaker calls the listener.",
        ("mate", "man", "bro", "love", "sir"), "mate man bro love sir pal"),
    ("grammar", "Grammar", 3, "Constructions that differ between dialects or speakers.",
        ("multiple negation", "levelled was or were", "ain't", "demonstrative them"),
        "ain't never nothing was were them"),
    ("breathing", "Breathing", 4, "Breaths that can be heard.",
        ("in by mouth", "in by nose", "sigh"), ""),
    ("laughter", "Laughter", 4, "A laugh, alone or laid over speech.",
        ("voiced", "voiceless", "while speaking"), "*laugh*"),
    ("throat_clearing", "Throat clearing", 4, "Clearing the throat, or coughing.",
        ("throat clearing", "cough"), "*cough*"),
    ("clicks", "Clicks", 4, "A click that is no part of a word, often at the start of a turn.",
        ("[ʘ]", "[ǀ]", "[ǃ]", "[ǁ]"), "*click* tut"),
)
# fmt: on

ENGLISH = (
    *(Variable(k, name, GROUPS[0], d, v, search=s) for k, name, d, v, s in _CONSONANTS),
    *(
        Variable(
            key,
            key,
            GROUPS[1],
            f"The vowel of the lexical set {key}, as in {', '.join(words.split()[:3])}.",
            tuple(f"[{vowel}]" for vowel in vowels.split()),
            open_ended=True,
            search=words,
        )
        for key, (vowels, words) in _VOWELS.items()
    ),
    *(
        Variable(k, name, GROUPS[g], d, v, per_minute=True, open_ended=True, search=s)
        for k, name, g, d, v, s in _RATES
    ),
    Variable(
        "intonation",
        "Intonation of statements",
        GROUPS[3],
        "The tune from the last accent of a statement to its end.",
        ("fall", "rise", "fall-rise", "rise-fall", "level"),
        open_ended=True,
    ),
)
