"""Tokens as the rows of a table, which can be imported again as a token table."""

from collections.abc import Iterable

from analysis.phonetics.results import number
from analysis.phonetics.tokens import FORMANTS, POINTS, Token

TOKEN_COLUMNS = (
    "recording", "kind", "vowel", "word", "start_s", "end_s", "duration_ms", "state", "ceiling_hz",
    *(f"f{n}_at_{100 * point:.0f}_hz" for n in FORMANTS for point in POINTS),
    *(f"f{n}_dct{k}_hz" for n in FORMANTS for k in range(3)),
)  # fmt: skip


def token_rows(recording: str, tokens: Iterable[Token]) -> list[list[object]]:
    return [
        [
            *(recording, token.kind, token.category, token.word, *token.span),
            *(round(1000 * token.span.duration_s), token.state, token.ceiling_hz),
            *(hz for formant in token.track_hz for hz in formant),
            *map(number, token.dct_hz.ravel()),
        ]
        for token in tokens
    ]
