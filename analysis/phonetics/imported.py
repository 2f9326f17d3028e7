"""A lab's own population data: a table of tokens, of speakers, or of published means and SDs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from analysis.criteria import select
from analysis.errors import Caveat, Refusal
from analysis.manifest import normal_sex
from analysis.phonetics.quantities import GROUPS, QUANTITIES
from analysis.phonetics.symbols import in_ipa
from analysis.phonetics.typicality import LEAST_SPEAKERS, Reference
from analysis.sources import Member, Source
from analysis.tables import Row, Table, column_name, quoted, read_table

MISSING = {"", "na", "n/a", "nan", "null", "none", "--undefined--", "-", "–", "."}
SHOWN_PROBLEMS = 50
ALIASES = {
    "speaker": ("speaker_id", "participant", "subject", "talker"),
    "sex": ("gender", "participant_gender", "speaker_sex"),
    "vowel": ("phone", "lexical_set", "segment"),
    "measure": ("quantity",),
    "sd": ("standard_deviation", "std"),
    "duration_s": ("vowel_duration",),
    **{
        f"f{n}_hz": (f"f{n}", f"f{n}_50", f"f{n}_at_50_hz", f"f{n}_mid", f"f{n}_midpoint")
        for n in (1, 2, 3)
    },
}
OTHER_NAMES = {
    "f0": "f0.median_hz", "median_f0": "f0.median_hz", "mean_f0": "f0.mean_hz",
    "articulation_rate": "tempo.articulation_rate_per_s",
    "speaking_rate": "tempo.speaking_rate_per_s",
    **{f"ltf{n}": f"long_term_formants.f{n}_mean_hz" for n in (1, 2, 3, 4)},
}  # fmt: skip
NOT_IN_CONDITION = Caveat(
    "imported",
    "This table was not measured by this program or under the case's conditions, so a difference "
    "of channel or method can move the percentiles. It gives no likelihood ratio.",
)


@dataclass(frozen=True)
class Imported:
    """With any `problems`, of which `problem_count` there are in all, it is not to be used."""

    reference: Reference
    ignored_columns: list[str]
    problems: list[str]
    problem_count: int


def read_population_table(path: Path, name: str, where: Sequence[str] = ()) -> Imported:
    """`where` keeps some of its speakers, as in "sex=M"."""
    table = read_table(path, aliases=ALIASES, name=name)
    problems: list[str] = []
    if {"measure", "mean", "sd"} <= set(table.columns):
        reference, used = _statistics(table, problems), {"measure", "mean", "sd"}
    elif "speaker" in table.columns:
        columns = _measured_columns(table)
        reference = _speakers(_kept(table, where), columns, problems)
        used = {*columns, "speaker", "session", "sex", "vowel"}
    else:
        raise Refusal(
            f"{name} has neither a column speaker nor the columns measure, mean and sd. Add them."
        )
    ignored = [h for c, h in zip(table.columns, table.headings, strict=True) if c not in used]
    return Imported(reference, ignored, problems[:SHOWN_PROBLEMS], len(problems))


def _key_of(heading: str) -> str | None:
    """The flat key that a heading such as "f0.median_hz" or "f0 median" names."""
    name = column_name(heading)
    if known := OTHER_NAMES.get(name) or OTHER_NAMES.get(name.removesuffix("_hz")):
        return known
    for group in GROUPS:
        rest = name.removeprefix(f"{group}_")
        if rest != name and (found := [q for q in (rest, f"{rest}_hz") if q in QUANTITIES]):
            return f"{group}.{found[0]}"
    return None


def _measured_columns(table: Table) -> dict[str, str]:
    """Each column's flat key; for a token's own columns, the quantity alone."""
    columns = {column: key for column in table.columns if (key := _key_of(column))}
    if "vowel" in table.columns:
        own = [c for c in table.columns if c in QUANTITIES and c.startswith(("f1", "f2", "f3"))]
        durations = [column for column in ("duration_ms", "duration_s") if column in table.columns]
        columns |= {column: column for column in own} | dict.fromkeys(durations[:1], "duration_ms")
    if not columns:
        raise Refusal(
            f"{table.name} has no column of measurements that is known here. Name them as in "
            "f0.median_hz, or give vowel, f1 and f2."
        )
    return columns


def _kept(table: Table, where: Sequence[str]) -> list[Row]:
    if not where:
        return table.rows
    source = Source(Path(), "", table.name)
    members = [
        Member(source, row["speaker"], row["session"], None, row.cells | _sex(row))
        for row in table.rows
    ]
    chosen = {id(member) for member in select(members, where)}
    return [row for row, member in zip(table.rows, members, strict=True) if id(member) in chosen]


def _sex(row: Row) -> dict[str, str]:
    return {"sex": normal_sex(row["sex"])} if row["sex"] else {}


def _speakers(rows: list[Row], columns: dict[str, str], problems: list[str]) -> Reference:
    vowels = in_ipa(row["vowel"] for row in rows if row["vowel"])
    found: dict[tuple[str, str], dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        try:
            if not row["speaker"]:
                raise row.refusal("the speaker is empty. Name one.")
            for column, key in columns.items():
                if row[column].lower() in MISSING or row["state"] == "rejected":
                    continue
                if "." not in key and not row["vowel"]:
                    raise row.refusal("the vowel is empty. Name one.")
                value = row.number(column) * (1000 if column == "duration_s" else 1)
                flat = key if "." in key else f"vowels.{vowels[row['vowel']]}:{key}"
                # Trackers write 0 for a frequency that they did not find.
                if value or not key.endswith("_hz") or "dct" in key:
                    found[row["speaker"], row["session"]][flat].append(value)
        except Refusal as refusal:
            problems.append(str(refusal))
    speakers = len({speaker for speaker, _ in found})
    if speakers < LEAST_SPEAKERS and not problems:
        problems.append(f"It has {speakers} speakers, and percentiles need {LEAST_SPEAKERS}.")
    caveats = [NOT_IN_CONDITION]
    if {"M", "F"} <= {_sex(row).get("sex") for row in rows}:
        text = "The table holds both men and women, which makes any one voice look less common."
        caveats.append(Caveat("mixed_sexes", text))
    keys = sorted({key for own in found.values() for key in own})
    return Reference(
        description=f"{speakers:,} speakers, from {len(rows):,} rows.",
        speakers=[speaker for speaker, _ in found],
        sessions=[session for _, session in found],
        values={k: [median(own[k]) if own[k] else None for own in found.values()] for k in keys},
        caveats=tuple(caveats),
    )


def _statistics(table: Table, problems: list[str]) -> Reference:
    vowels = in_ipa(row["vowel"] for row in table.rows if row["vowel"])
    normals: dict[str, list[float]] = {}
    for row in table.rows:
        try:
            key, name = _key_of(row["measure"]), column_name(row["measure"])
            if row["vowel"] and (own := [q for q in (name, f"{name}_hz") if q in QUANTITIES]):
                key = f"vowels.{vowels[row['vowel']]}:{own[0]}"
            if key is None:
                raise row.refusal(
                    f"{quoted(row['measure'])} is not a measure here. Name it as in f0.median_hz."
                )
            if key in normals:
                raise row.refusal(f"{key} is given twice. Keep one population in a table.")
            if row.number("sd") <= 0:
                raise row.refusal("sd must be above 0. Give the SD between speakers.")
            normals[key] = [row.number("mean"), row.number("sd")]
        except Refusal as refusal:
            problems.append(str(refusal))
    description = "Means and SDs between speakers, each taken as a normal distribution."
    return Reference(description, normals=normals, caveats=(NOT_IN_CONDITION,))
