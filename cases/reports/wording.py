"""Sentences that say more than voice evidence can. A flag asks for a second look; English only."""

import re
from dataclasses import dataclass

TRANSPOSED = (
    "This gives a probability for who spoke, which transposes the conditional. Say how probable "
    "the evidence is under each proposition."
)
CATEGORICAL = (
    "This says who spoke, which is for the court. Say which proposition the evidence supports, "
    "and how strongly."
)
MATCH = (
    "This claims a match or a certainty that voices cannot give. Describe how similar and how "
    "typical the features are."
)

_SENTENCE_END = re.compile(r"(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)(?<=[.!?])\s+|\n\s*\n")
# Within these clauses a proposition is only supposed, so naming it there claims nothing.
_SUPPOSED = re.compile(
    r"\b(?:if|given|assuming|supposing|whether|when|under|had|(?:likely|probable|than) were"
    r"|(?:proposition|hypothesis|alternative|view|assumption) (?:is )?that)\b[^,;:]*",
    re.IGNORECASE,
)
_BE = r"(?:is|are|was|were|be|been|being)(?: (?:not|\w+ly|very|most|almost|indeed|to be)){0,4}"
_NAMED = r"(?:the (?:suspect|defendant|accused|known speaker)|(?:Mr|Mrs|Ms|Miss|Dr)\.? \w+)"
_SPEAKER = r"the (?:\w+ )?(?:speaker|caller|offender|perpetrator|voice (?:on|in))"
_PERSON = r"(?:person|people|persons|speakers?|m[ae]n|wom[ae]n|individuals?)"
_WHO_SPOKE = re.compile(
    rf"\b(?:(?:{_BE}|from|by|to) (?:of )?(?:one and )?(?:the same|(?:a |two )?different) {_PERSON}"
    rf"\b(?![- ](?:proposition|hypothesis|trial|pair))"
    rf"|(?:{_BE}(?: that of)?|belongs? to|(?:spoken|made|said|produced|uttered) by)"
    rf" (?:{_NAMED}|someone else)\b(?!['’]s \w)"
    rf"|(?:{_NAMED}|he|she) (?:{_BE} {_SPEAKER}|(?:\w+ly )?(?:made|left) the (?:call|message))"
    rf"|(?:speakers|voices) {_BE} the same\b(?! in)|{_BE} guilty)",
    re.IGNORECASE,
)
_CHANCE = re.compile(
    r"\b(?:(?:un)?likel(?:y|ihood)|(?:im)?probab\w+|chances?|odds|per ?cent|sure|confident)\b|%",
    re.IGNORECASE,
)
_PROPOSITION_RATED = re.compile(
    r"(?:^|[,;:] |\b(?:that|so|and|but|makes?) )the (?:[\w-]+ ){0,2}(?:proposition|hypothesis) "
    r"(?:is |was |seems )?(?:[\w,]+ ){0,4}?(?:likely|probable|unlikely|true|correct)\b"
    r"|\b(?:probability|chance|odds) (?:of|that|in favour of) the (?:[\w-]+ ){0,2}"
    r"(?:proposition|hypothesis)",
    re.IGNORECASE,
)
_CLAIMS_MATCH = re.compile(
    r"\b(?:match(?:es|ed|ing)?\b(?! (?:\w+ ){0,3}(?:conditions?|channels?|bandwidth|duration))"
    r"|voice[- ]?prints?|identical|uniquely|unique to|positive(?:ly)? identif\w+"
    r"|identif(?:y|ied|ies) (?:\w+ ){0,3}as the|beyond (?:\w+ ){0,2}doubt|(?:no|without) doubt"
    r"|conclusive(?:ly)?|definitely|(?:am|is) certain|certainly|with certainty"
    r"|to the exclusion of|proves? that)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Flag:
    place: str
    sentence: str
    advice: str


def flags(text: str, place: str = "") -> list[Flag]:
    sentences = (" ".join(part.split()) for part in _SENTENCE_END.split(text))
    return [Flag(place, s, advice) for s in sentences if (advice := _advice(s))]


def _advice(sentence: str) -> str:
    asserted = _SUPPOSED.sub("", sentence)
    if _PROPOSITION_RATED.search(asserted):
        return TRANSPOSED
    if _WHO_SPOKE.search(asserted):
        return TRANSPOSED if _CHANCE.search(asserted) else CATEGORICAL
    return MATCH if _CLAIMS_MATCH.search(sentence) else ""
