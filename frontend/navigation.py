"""The main menu, and a case's steps from left to right."""

from collections.abc import Callable
from dataclasses import dataclass

from django.urls import reverse

from cases import samples
from cases.models.case import Case
from cases.models.job import Job
from cases.reports import register
from frontend.http import Request


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    current: bool
    done: bool = False
    optional: bool = False


@dataclass(frozen=True)
class Step:
    """Pages whose route name starts with `route` belong to the step."""

    label: str
    route: str
    done: Callable[[Case], bool] = lambda case: False
    optional: bool = False


def _both_sides_marked(case: Case) -> bool:
    return len({sample.recording.role for sample in samples.current_samples(case)}) == 2


def _has_markup(case: Case) -> bool:
    return case.recordings.exclude(markups=None).exists()


def _has_run(rows: str) -> Callable[[Case], bool]:
    return lambda case: getattr(case, rows).filter(job__state=Job.State.DONE).exists()


_CASE = Step("Propositions", "case", lambda case: case.propositions.exists())
_REPORT = Step("Report", "report", register.is_issued)
STEPS = {
    Case.Kind.COMPARISON.value: [
        _CASE,
        Step("Recordings", "recording", _both_sides_marked),
        Step("Mark-up", "editor", _has_markup, optional=True),
        Step(
            "Listening",
            "listening",
            lambda c: c.judgements.exclude(locked_at=None).exists(),
            optional=True,
        ),
        Step("Population", "population", lambda case: case.populations.exists()),
        Step(
            "Conditions",
            "conditions",
            lambda c: c.simulations.exclude(checks=[]).exists(),
            optional=True,
        ),
        Step("Acoustics", "acoustics", _has_run("measurements"), optional=True),
        Step("Comparison", "comparison", _has_run("comparisons")),
        _REPORT,
    ],
    Case.Kind.DISPUTED.value: [
        _CASE,
        Step("Recordings", "recording", lambda case: case.recordings.exclude(triage=[]).exists()),
        Step("Mark-up", "editor", _has_markup),
        Step("Population", "population", lambda case: case.populations.exists(), optional=True),
        Step("Analysis", "disputed", _has_run("disputed_runs")),
        _REPORT,
    ],
}
_MENU = [
    ("Cases", "home", "/cases/"),
    ("Corpora", "corpora", "/corpora/"),
    ("Search", "search", "/search/"),
]
_MANAGERS_MENU = [
    ("Dashboard", "dashboard", "/dashboard/"),
    ("Audit trail", "audit", "/audit/"),
    ("People", "people", "/people/"),
    ("Lab", "lab", "/lab/"),
]


def menu(request: Request) -> list[Link]:
    return [
        Link(
            label, reverse(route), request.path.startswith(prefix) or request.path == reverse(route)
        )
        for label, route, prefix in _MENU + (_MANAGERS_MENU if request.user.is_manager else [])
    ]


def steps(request: Request, case: Case) -> list[Link]:
    here = (request.resolver_match and request.resolver_match.url_name) or ""
    return [
        Link(
            s.label,
            reverse(s.route, args=[case.pk]),
            here.startswith(s.route),
            s.done(case),
            s.optional,
        )
        for s in STEPS[case.kind]
    ]


def next_step(links: list[Link], case: Case) -> Link | None:
    """The first step that the case still needs, unless that is the page in view."""
    by_ear = any(link.done and link.label == "Listening" for link in links)
    # A case worked by ear, or already reported on, needs no population and no comparison.
    if case.report_versions.exists() or (by_ear and not case.populations.exists()):
        links = links[-1:]
    needed = next((link for link in links if not (link.done or link.optional)), None)
    return None if needed is None or needed.current else needed
