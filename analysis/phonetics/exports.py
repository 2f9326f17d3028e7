"""Tokens, standings and populations as the rows of tables."""

from collections.abc import Iterable, Sequence

from analysis.phonetics.results import number
from analysis.phonetics.standings import Exhibit, GroupStanding
from analysis.phonetics.tokens import FORMANTS, POINTS, Token
from analysis.phonetics.typicality import SHARES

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


STANDING_COLUMNS = (
    "measure", "label", "unit", "side", "recording", "value", "percentile",
    *(f"population_p{100 * share:.0f}" for share in SHARES),
    "same_speaker_pairs_as_far_apart", "different_speaker_pairs_as_far_apart", "withheld",
)  # fmt: skip


def standing_rows(group: GroupStanding) -> list[list[object]]:
    """A row for each quantity and exhibit, and one for each exhibit whose measure is withheld."""
    sides = list(zip(group.exhibits, group.measures, strict=True))
    blank = [None] * (len(STANDING_COLUMNS) - 6)
    rows: list[list[object]] = [
        [group.name, group.title, "", exhibit.side, exhibit.name, *blank, measure.withheld]
        for exhibit, measure in sides
        if measure.withheld
    ]
    return rows + [
        [
            *(f"{group.name}.{standing.key}", *standing.quantity[:2], exhibit.side, exhibit.name),
            *(place.value, number(place.percentile)),
            *map(number, place.quantiles or (None,) * len(SHARES)),
            *map(number, standing.as_far_apart or (None, None)),
            "",
        ]
        for standing in group.standings
        for place, (exhibit, measure) in zip(standing.places, sides, strict=True)
        if not measure.withheld
    ]


def population_table(exhibits: Sequence[Exhibit]) -> tuple[list[str], list[list[object]]]:
    """Every value behind the percentiles: a row for each recording in each exhibit's condition."""
    sides = [(exhibit.side, exhibit.reference) for exhibit in exhibits if exhibit.reference]
    keys = sorted({key for _, reference in sides for key in reference.values})
    rows: list[list[object]] = [
        [*who, side, *(reference.values[k][n] if k in reference.values else None for k in keys)]
        for side, reference in sides
        for n, who in enumerate(zip(reference.speakers, reference.sessions, strict=True))
    ]
    return ["speaker", "session", "condition", *keys], rows
