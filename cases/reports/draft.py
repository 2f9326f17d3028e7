"""What every section is built from: the case, the analyst's opinion and the runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from analysis.verbal import AFSP, SAME_OR_DIFFERENT, Scale, Sides
from cases.models.case import Case
from cases.models.comparison import Comparison
from cases.models.corpus import Population
from cases.models.lab import Lab
from cases.models.report import Opinion, ReportVersion
from cases.models.user import User
from cases.reports.document import Record


@dataclass(frozen=True)
class Answer:
    """One bounded LR, or None. `notes` are sentences that must stand beside it: that it was
    capped, that its interval includes 1, what it is not validated for, or why there is none."""

    question: str
    log10_lr: float | None
    sides: Sides = SAME_OR_DIFFERENT
    notes: Sequence[str] = ()
    suspect: str = ""


@dataclass(frozen=True)
class Run:
    """One computation that was asked for, whatever came of it.

    `settings` says in a line what sets it apart. With no `answers`, `ending` says why.
    """

    number: int
    record: Record
    asked_by: User | None
    asked_at: datetime
    settings: str
    answers: Sequence[Answer] = ()
    ending: str = ""
    unfinished: bool = False
    stale: Sequence[str] = ()
    population: Population | None = None

    @property
    def log10_lrs(self) -> list[float]:
        return [answer.log10_lr for answer in self.answers if answer.log10_lr is not None]


@dataclass(frozen=True)
class Draft:
    case: Case
    opinion: Opinion
    lab: Lab
    author: User | None
    runs: Sequence[Run]
    amends: ReportVersion | None = None

    @cached_property
    def scale(self) -> Scale:
        return Scale.from_dict(self.lab.scale)

    @property
    def unsuitable(self) -> bool:
        return self.opinion.basis == Opinion.Basis.UNSUITABLE

    @property
    def judged(self) -> bool:
        return self.opinion.basis == Opinion.Basis.JUDGEMENT

    @property
    def judgement_scale(self) -> Scale:
        """A judgement has no number, so a lab that prints only numbers still needs words."""
        return self.scale if self.scale.bands else AFSP

    @cached_property
    def run(self) -> Run | None:
        """The run reported in full. Unless the analyst names one and says why, it is the first
        that is not stale, whose settings were chosen with the least knowledge of the outcome."""
        answered = [run for run in self.runs if run.answers]
        if self.unsuitable or not answered:
            return None
        named = [run for run in answered if run.number == self.opinion.run_number]
        return (named or [run for run in answered if not run.stale] or answered[-1:])[0]

    @cached_property
    def comparison(self) -> Comparison | None:
        """That run's row, in a case of questioned against known speaker."""
        if self.run is None or self.case.kind != Case.Kind.COMPARISON:
            return None
        return self.case.comparisons.get(number=self.run.number)

    @property
    def result(self) -> dict[str, Any]:
        """That row's stored result; empty where there is no such row."""
        return (self.comparison and self.comparison.result) or {}
