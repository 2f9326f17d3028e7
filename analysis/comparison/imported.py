"""Another system's scores, validated by the same measures as our own."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from analysis.calibration import Method, cross_calibrate, speaker_indices
from analysis.comparison.assessment import assess
from analysis.comparison.results import Trials, Validation
from analysis.errors import Caveat, Refusal
from analysis.tables import Row, read_table

SPEAKERS = ("questioned_speaker", "known_speaker")
ELSEWHERE = Caveat(
    "imported_scores",
    "These scores came from another system. Whether it had seen these speakers, and whether "
    "same-speaker trials pair different recording sessions, could not be checked.",
)


def validate_scores(path: Path, name: str | None = None, method: Method = "logistic") -> Validation:
    """A table with each trial's two speakers and either `log10_lr`, which is taken as it is, or
    `score`, which is calibrated with those speakers left out."""
    table = read_table(path, SPEAKERS, name=name)
    given = "log10_lr" in table.columns
    if not given and "score" not in table.columns:
        raise Refusal(f"{table.name} has neither a score nor a log10_lr column. Add one.")
    rows = table.rows
    same = np.array([_same(row) for row in rows], bool)
    values = np.array([row.number("log10_lr" if given else "score") for row in rows])
    if not np.isfinite(values).all():
        raise rows[int(np.isfinite(values).argmin())].refusal("give a finite number.")
    questioned, known = (_column(rows, column) for column in SPEAKERS)
    pairs = speaker_indices(np.c_[questioned, known])
    trials = Trials(
        _column(rows, "questioned"),
        _column(rows, "known"),
        questioned,
        known,
        same.tolist(),
        (values if given else cross_calibrate(values, same, pairs, method=method)).tolist(),
        _column(rows, "flag"),
    )
    recordings = len({*trials.questioned, *trials.known} - {""})
    return assess(trials, recordings, "as imported" if given else method, [ELSEWHERE])


def _same(row: Row) -> bool:
    for column in SPEAKERS:
        if not row[column]:
            raise row.refusal(f"{column} is empty. Fill it in.")
    same = row[SPEAKERS[0]] == row[SPEAKERS[1]]
    if row["same_speaker"] and row.flag("same_speaker") != same:
        raise row.refusal("same_speaker contradicts the speakers' names. Correct one of them.")
    return same


def _column(rows: Sequence[Row], column: str) -> list[str]:
    return [row[column] for row in rows]
