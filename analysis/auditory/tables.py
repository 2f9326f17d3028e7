"""Reading a lab's own tables of reference speakers' ratings and token counts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from analysis.auditory.protocols import Protocol, Setting
from analysis.auditory.variables import Variable
from analysis.errors import Refusal
from analysis.limits import MAX_DURATION_S
from analysis.tables import Row, Table, column_name, quoted, read_table

MOST_COUNT = 100_000
NOT_RATED = {"na", "n/a", "?", "x", "not rated", "cannot judge"}
_ALIASES = {
    "speaker": ("speaker id", "speaker code", "subject", "participant"),
    "session": ("recording session",),
    "rater": ("analyst", "judge", "listener"),
    "degree": ("rating", "score"),
    "count": ("n", "tokens"),
    "speech_s": ("speech seconds", "seconds"),
}
Who = tuple[str, str, str]


@dataclass
class Sheet:
    """What one rater found for one speaker in one session."""

    degrees: dict[str, int] = field(default_factory=dict)
    counts: dict[str, dict[str, int]] = field(default_factory=dict)
    speech_s: float | None = None


@dataclass
class Reading:
    """`sheets` are keyed by speaker, session and rater."""

    sheets: dict[Who, Sheet] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    ignored_columns: list[str] = field(default_factory=list)


def read_ratings(
    path: Path, name: str, protocol: Protocol, sessions: Mapping[str, set[str]], *, empty: str = ""
) -> Reading:
    """A column for each setting, or the columns `setting` and `degree`.

    `sessions` are the corpus's, by speaker. `empty` says what an empty cell means: "neutral" or
    "unrated". Labs use both, so with neither an empty cell is a problem.
    """
    table = read_table(path, ("speaker",), aliases=_ALIASES, name=name)
    settings = {column_name(n): s for s in protocol.settings for n in (s.title, s.key)}
    long = {"setting", "degree"} <= set(table.columns)
    columns = ["degree"] if long else [column for column in table.columns if column in settings]
    if not columns:
        raise Refusal(
            f"{name} has no column named after a setting of {protocol.name}. "
            "Check the protocol, or start from the blank table."
        )
    reading = Reading(ignored_columns=_ignored(table, [*columns, "setting"]))
    first_rows: dict[tuple[Who, str], int] = {}
    for row in table.rows:
        try:
            who = _who(row, sessions)
            for column in columns:
                setting = settings.get(column_name(row["setting"]) if long else column)
                if setting is None:
                    raise row.refusal(f"the protocol has no setting {quoted(row['setting'])}.")
                if (who, setting.key) in first_rows:
                    raise row.refusal(
                        f"row {first_rows[who, setting.key]} has already rated {setting.title} "
                        "for this speaker. Tell the rows apart by a rater or session column."
                    )
                first_rows[who, setting.key] = row.line
                if (degree := _degree(row, column, protocol, setting, empty)) is not None:
                    reading.sheets.setdefault(who, Sheet()).degrees[setting.key] = degree
        except Refusal as refusal:
            reading.problems.append(str(refusal))
    return reading


def read_counts(
    path: Path, name: str, variables: Iterable[Variable], sessions: Mapping[str, set[str]]
) -> Reading:
    """A row for each variant with its `count`, or without that column a row for each token."""
    table = read_table(path, ("speaker", "variable", "variant"), aliases=_ALIASES, name=name)
    named = {column_name(n): v for v in variables for n in (v.name, v.key)}
    reading = Reading(ignored_columns=_ignored(table, ["variable", "variant", "count", "speech_s"]))
    totals = "count" in table.columns
    for row in table.rows:
        try:
            sheet = reading.sheets.setdefault(_who(row, sessions), Sheet())
            variable = named.get(column_name(row["variable"]))
            if variable is None:
                raise row.refusal(
                    f"the lab has no variable {quoted(row['variable'])}. A manager can add it."
                )
            _add_speech(row, sheet, variable)
            counts = sheet.counts.setdefault(variable.key, {})
            count = _count(row) if totals else 1
            if count or row["variant"]:
                variant = _variant(row, variable)
                if totals and variant in counts:
                    raise row.refusal(
                        f"{variant} is counted twice for this speaker. Add the rows up, or tell "
                        "them apart by a rater or session column."
                    )
                counts[variant] = counts.get(variant, 0) + count
        except Refusal as refusal:
            reading.problems.append(str(refusal))
    return reading


def _ignored(table: Table, used: list[str]) -> list[str]:
    known = {"speaker", "session", "rater", *used}
    return [h for c, h in zip(table.columns, table.headings, strict=True) if c not in known]


def _who(row: Row, sessions: Mapping[str, set[str]]) -> Who:
    speaker, session = row["speaker"], row["session"]
    if speaker not in sessions:
        raise row.refusal(f"the speaker is {quoted(speaker)}, who is not in the corpus.")
    if session and session not in sessions[speaker]:
        raise row.refusal(f"speaker {speaker} has no session {quoted(session)} in the corpus.")
    if len(row["rater"]) > 200:
        raise row.refusal("the rater's name is over 200 characters long.")
    return speaker, session, row["rater"]


def _degree(row: Row, column: str, protocol: Protocol, setting: Setting, empty: str) -> int | None:
    text = row[column].lower()
    if not text and not empty:
        raise row.refusal(f"{setting.title} is empty. Fill it in, or say what empty cells mean.")
    if not text or text in NOT_RATED:
        return 0 if not text and empty == "neutral" else None
    worded = [d for d in setting.degrees if protocol.word(setting, d).lower() == text]
    degree = worded[0] if len(worded) == 1 else row.number(column)
    if degree not in setting.degrees:
        allowed = ", ".join(map(str, setting.degrees))
        raise row.refusal(f"{setting.title} is {quoted(row[column])}. Give one of {allowed}.")
    return int(degree)


def _count(row: Row) -> int:
    count = row.number("count")
    if not (count.is_integer() and 0 <= count <= MOST_COUNT):
        raise row.refusal(f"count is {quoted(row['count'])}. Give a whole number of tokens.")
    return int(count)


def _variant(row: Row, variable: Variable) -> str:
    try:
        return variable.variant(row["variant"])
    except Refusal as refusal:
        raise row.refusal(str(refusal)) from None


def _add_speech(row: Row, sheet: Sheet, variable: Variable) -> None:
    if row["speech_s"]:
        speech_s = row.number("speech_s")
        if not 1 <= speech_s <= MAX_DURATION_S:
            raise row.refusal(f"speech_s is {quoted(row['speech_s'])}. Give it in seconds.")
        if sheet.speech_s not in (None, speech_s):
            raise row.refusal("speech_s differs from an earlier row of this speaker and session.")
        sheet.speech_s = speech_s
    if variable.per_minute and sheet.speech_s is None:
        raise row.refusal(f"{variable.name} is a rate, so give the seconds of speech in speech_s.")
