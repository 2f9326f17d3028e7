"""The main menu, and a case's steps from left to right."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Exists, Model, OuterRef, Q, QuerySet

from cases import recordings, samples
from cases.compiled import compiled
from cases.models.acoustics import Measurement
from cases.models.case import Case, Propositions
from cases.models.comparison import Comparison
from cases.models.conditions import Simulation
from cases.models.corpus import Population
from cases.models.disputed import DisputedRun
from cases.models.job import Job
from cases.models.listening import Judgement
from cases.models.markup import Markup
from cases.models.recording import Recording
from cases.models.report import ReportVersion
from frontend.addresses import address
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
    done: Exists | Q
    optional: bool = False


@dataclass(frozen=True)
class Progress:
    """`next` is the first step that the case still needs, unless that is the page in view."""

    steps: list[Link]
    next: Link | None


def _own(model: type[Model]) -> QuerySet[Any]:
    return model._default_manager.filter(case=OuterRef("pk"))


def _has_run(model: type[Model]) -> Exists:
    return Exists(_own(model).filter(job__state=Job.State.DONE))


_QUESTIONED_MARKED, _KNOWN_MARKED = (
    Exists(samples.in_use().filter(recording__case=OuterRef("pk"), recording__role=role))
    for role in recordings.CASE_ROLES
)
_HAS_MARKUP = Exists(Markup.objects.filter(recording__case=OuterRef("pk")))
_HAS_POPULATION = Exists(_own(Population))
_CASE = Step("Propositions", "case", Exists(_own(Propositions)))
_REPORT = Step(
    "Report", "report", Exists(_own(ReportVersion).filter(state=ReportVersion.State.ISSUED))
)
STEPS = {
    Case.Kind.COMPARISON.value: [
        _CASE,
        Step("Recordings", "recording", _QUESTIONED_MARKED & _KNOWN_MARKED),
        Step("Mark-up", "editor", _HAS_MARKUP, optional=True),
        Step(
            "Listening", "listening", Exists(_own(Judgement).exclude(locked_at=None)), optional=True
        ),
        Step("Population", "population", _HAS_POPULATION),
        Step(
            "Conditions", "conditions", Exists(_own(Simulation).exclude(checks=[])), optional=True
        ),
        Step("Acoustics", "acoustics", _has_run(Measurement), optional=True),
        Step("Comparison", "comparison", _has_run(Comparison)),
        _REPORT,
    ],
    Case.Kind.DISPUTED.value: [
        _CASE,
        Step("Recordings", "recording", Exists(_own(Recording).exclude(triage=[]))),
        Step("Mark-up", "editor", _HAS_MARKUP),
        Step("Population", "population", _HAS_POPULATION, optional=True),
        Step("Analysis", "disputed", _has_run(DisputedRun)),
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
    here = request.path
    return [
        Link(label, address(route), here.startswith(prefix) or here == address(route))
        for label, route, prefix in _MENU + (_MANAGERS_MENU if request.user.is_manager else [])
    ]


def _asking(steps: list[Step]) -> Callable[[int], list[tuple[bool, ...]]]:
    """One query: whether a case has a report, and then whether each step is done."""

    @compiled
    def ask(case_id: int) -> QuerySet[Case, tuple[bool, ...]]:
        questions: list[Any] = [Exists(_own(ReportVersion)), *(step.done for step in steps)]
        return Case.objects.filter(pk=case_id).values_list(*questions)

    return ask


_ASK = {kind: _asking(steps) for kind, steps in STEPS.items()}


def progress(request: Request, case: Case) -> Progress:
    here = (request.resolver_match and request.resolver_match.url_name) or ""
    reported, *answers = _ASK[case.kind](case.pk)[0]
    links = [
        Link(s.label, address(s.route, case.pk), here.startswith(s.route), done, s.optional)
        for s, done in zip(STEPS[case.kind], answers, strict=True)
    ]
    finished = {link.label for link in links if link.done}
    # A case worked by ear, or already reported on, needs no population and no comparison.
    by_ear = "Listening" in finished and "Population" not in finished
    ahead = links[-1:] if reported or by_ear else links
    needed = next((link for link in ahead if not (link.done or link.optional)), None)
    return Progress(links, None if needed is None or needed.current else needed)
