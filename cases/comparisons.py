"""Asking for a comparison, and reading its stored result."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.db.models import Exists, QuerySet

from analysis.calibration import Method
from analysis.comparison.settings import Declared, Settings
from analysis.errors import Refusal
from analysis.sources import Member, Source
from analysis.systems.catalogue import SYSTEMS
from cases import access, audit, blinding, casework, samples, staleness
from cases.acoustics import labels
from cases.compiled import compiled
from cases.conditions import choosing
from cases.jobs.ledger import enqueue
from cases.models.case import Case, Propositions
from cases.models.comparison import Comparison
from cases.models.corpus import Population
from cases.models.job import Job
from cases.models.recording import Recording, Sample
from cases.models.user import User

UNLABELLED = "the known speaker"


@dataclass(frozen=True)
class Exhibits:
    """A run's samples as the science takes them. `known` is keyed by suspect."""

    questioned: list[Source]
    known: dict[str, list[Source]]
    declared: dict[str, Declared]

    @property
    def sources(self) -> list[Source]:
        return [*self.questioned, *(source for own in self.known.values() for source in own)]


def exhibits_of(marked: Sequence[Sample], frozen: labels.Frozen | None = None) -> Exhibits:
    """Each source is named by its file, with its recording's number where two share a name."""
    uses = Counter(sample.recording.filename for sample in marked)
    questioned, known, declared = [], defaultdict(list), {}
    for sample in marked:
        recording, source = (
            sample.recording,
            labels.attach(sample.source(), sample.recording, frozen),
        )
        if uses[source.name] > 1:
            source = replace(source, name=f"{source.name} (recording {recording.pk})")
        facts = dict(sample.facts)
        date = f"{facts.pop('recorded_on', '')} {facts.pop('recorded_at', '')}".rstrip()
        declared[source.name] = Declared(date=date, **facts)
        if recording.role == Recording.Role.QUESTIONED:
            questioned.append(source)
        else:
            known[sample.speaker or UNLABELLED].append(source)
    return Exhibits(questioned, dict(known), declared)


def run_exhibits(comparison: Comparison) -> Exhibits:
    return exhibits_of(list(comparison.samples.select_related("recording")), comparison.labels)


def run_members(comparison: Comparison) -> list[Member]:
    return labels.members(comparison.population, comparison.labels)


@compiled
def _readiness(case_id: int) -> QuerySet[Case, tuple[bool, bool, bool]]:
    unmarked = Recording.objects.filter(withdrawn="", samples=None).exclude(triage=[])
    asked = (Propositions.objects.all(), Population.objects.all(), unmarked)
    return Case.objects.filter(pk=case_id).values_list(
        *(Exists(rows.filter(case=case_id)) for rows in asked)
    )


def missing(case: Case) -> list[tuple[str, str]]:
    """What the case lacks for a run, each as the step that supplies it and what to do there."""
    marked = samples.current_samples(case)
    roles = {sample.recording.role for sample in marked}
    labels = {s.speaker for s in marked if s.recording.role == Recording.Role.KNOWN}
    stated, has_population, has_unmarked = _readiness(case.pk)[0]
    needs = [
        (not stated, "case", "State the propositions."),
        ("questioned" not in roles, "recording", "Mark the speaker in a questioned recording."),
        ("known" not in roles, "recording", "Mark the speaker in a known recording."),
        (
            len(roles) == 2 and has_unmarked,
            "recording",
            "Mark the speaker in every recording, or withdraw those that are not to be compared.",
        ),
        (
            len(labels) > 1 and "" in labels,
            "recording",
            "Some known recordings have a speaker's label. Give one to each of them.",
        ),
        (not has_population, "population", "Define and freeze the relevant population."),
    ]
    return [(step, text) for lacking, step, text in needs if lacking]


@transaction.atomic
def start_comparison(
    actor: User | None,
    case: Case,
    population: Population,
    *,
    systems: Sequence[str] = (),
    calibration: Method = Settings.calibration,
    simulate: bool = True,
    pooling_assumption: str = "",
) -> Comparison:
    access.begin_change(actor, case)
    if case.kind != Case.Kind.COMPARISON:
        raise Refusal("This case is about a disputed utterance. Use its Analysis step.")
    propositions = casework.current_propositions(case)
    if (needs := missing(case)) or propositions is None:
        raise Refusal(" ".join(text for _, text in needs))
    if population.case_id != case.pk:
        raise Refusal("That population was defined for another case.")
    marked = samples.current_samples(case)
    exhibits = exhibits_of(marked)
    settings = Settings(
        systems=tuple(systems),
        calibration=calibration,
        simulate=simulate,
        pooling_assumption=pooling_assumption,
        declared=exhibits.declared,
        exhibit_recipes=choosing.recipes_for(population, exhibits.sources) if simulate else {},
    )
    labelled = any(SYSTEMS[name].needs_labels for name in systems if name in SYSTEMS)
    unused = () if labelled else ("transcripts", "tokens")
    number = case.comparisons.count() + 1
    comparison = case.comparisons.create(
        number=number,
        propositions=propositions,
        population=population,
        settings=settings.as_json(),
        inputs={k: v for k, v in staleness.inputs(case).items() if k not in unused},
        labels=labels.freeze(marked, population, with_tokens=True) if labelled else {},
        job=enqueue("compare", "Run a comparison", actor=actor, queue=Job.Queue.LONG, case=case),
        created_by=actor,
    )
    comparison.samples.set(marked)
    sentence = f"started run {number}, against population {population.pk}"
    audit.record(actor, "comparison.start", sentence, case=case, comparison=comparison.pk)
    return comparison


def runs(case: Case) -> QuerySet[Comparison]:
    """Every run, oldest first, without the bulk of its result."""
    return case.comparisons.select_related("job", "population", "created_by").defer(
        "result", "labels"
    )


def open_runs(user: User, case: Case) -> QuerySet[Comparison]:
    """As `runs`, for a list with their headlines. Seeing those is recorded."""
    if runs(case).filter(job__state="done").exists() and not blinding.hides_result(user, case):
        audit.record_read(user, "comparison.read", "read the list of results", case=case)
    return runs(case)


def open_comparison(user: User, comparison_id: int) -> Comparison:
    """A run, if this user may see its result now. Seeing it is recorded."""
    case, comparison = access.get_in_case(user, Comparison, comparison_id)
    blinding.require_result(user, case)
    if comparison.result:
        audit.record_read(user, "comparison.read", f"read run {comparison.number}", case=case)
    return comparison


def summarise(result: dict[str, Any]) -> list[dict[str, Any]]:
    """Each finding's headline, for lists."""
    kept = ("questioned", "suspect", "log10_lr", "capped", "no_lr")
    return [
        {name: finding[name] for name in kept}
        | {"cllr": (validation_of(result, finding) or {}).get("cllr")}
        for finding in result["findings"]
    ]


def validation_of(result: dict[str, Any], finding: dict[str, Any]) -> dict[str, Any] | None:
    index = finding["validation"]
    return None if index is None else result["validations"][index]


def caveats_of(result: dict[str, Any], finding: dict[str, Any]) -> list[dict[str, str]]:
    """Every caveat that applies to a finding, once each."""
    validation = validation_of(result, finding) or {"caveats": []}
    every = [*finding["caveats"], *validation["caveats"], *result["caveats"]]
    return list({caveat["text"]: caveat for caveat in every}.values())
