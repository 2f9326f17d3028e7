"""Writing the analyst's opinion, and drafting a version of the report from the case."""

import io
from typing import Any

from django.db import transaction

from analysis.errors import Refusal
from analysis.runtime import Progress
from cases import access, audit, blinding, storage
from cases.jobs.ledger import enqueue
from cases.models.case import Case
from cases.models.job import Job
from cases.models.report import Opinion, ReportVersion
from cases.models.user import User
from cases.reports import fonts, frozen
from cases.reports.assembly import Assembly, assemble, opinion_of
from cases.reports.document import Figure

# The analyst's own sections, by the names that the form and the report give them.
TEXTS = {
    "listening": "Observations by ear",
    "similarity": "Similarity",
    "typicality": "Typicality",
    "discussion": "Discussion",
    "disagreement": "Findings that point different ways",
    "run_reason": "Why this run is reported",
    "limitations": "Further limitations",
    "unsuitable": "Why the material is unsuitable",
    "amendment": "Why the issued report is amended",
}
FIELDS = ("basis", "favours", "strength", "run_number", *TEXTS)
MAX_TEXT_LENGTH = 50_000


def require_sight(user: User | None, case: Case) -> None:
    """Even a draft shows the known recordings, every rater's findings and every result."""
    blinding.require_findings(user, case)
    blinding.require_result(user, case)


def open_case(user: User, case_id: int, right: access.Right = "read") -> Case:
    case = access.get_case(user, case_id, right)
    require_sight(user, case)
    return case


def open_version(user: User, version_id: int, right: access.Right = "read") -> ReportVersion:
    case, version = access.get_in_case(user, ReportVersion, version_id, right)
    require_sight(user, case)
    return version


def newest(case: Case) -> ReportVersion | None:
    return case.report_versions.filter(document__isnull=False).last()


def checked_text(typed: str, what: str) -> str:
    if len(typed) > MAX_TEXT_LENGTH:
        raise Refusal(f"{what} is over {MAX_TEXT_LENGTH:,} characters. Shorten it.")
    return frozen.printable(typed).strip()


@transaction.atomic
def write_opinion(
    actor: User | None, case: Case, *, revision: int | None = None, **fields: Any
) -> Opinion:
    """Change the given `FIELDS`. `revision` is the one that the writer saw, if they say."""
    access.begin_change(actor, case)
    require_sight(actor, case)
    opinion = opinion_of(case)
    for name in fields.keys() & TEXTS.keys():
        fields[name] = checked_text(fields[name], f"“{TEXTS[name]}”")
    changes = {k: (getattr(opinion, k), v) for k, v in fields.items() if v != getattr(opinion, k)}
    if changes and revision not in (None, opinion.revision):
        raise Refusal(
            "The opinion was saved from somewhere else after you opened it, so yours was not. "
            "Read the other in a new tab; saving here again will replace it."
        )
    for name in changes:
        setattr(opinion, name, fields[name])
    opinion.revision += bool(changes)
    opinion.save()
    if actor and changes:
        opinion.writers.add(actor)
    sentence = f"saved revision {opinion.revision} of the opinion"
    audit.record(actor, "report.write", sentence, case=case, changes=changes)
    return opinion


@transaction.atomic
def draft_report(actor: User | None, case: Case) -> ReportVersion:
    """Ask for a new version, in the actor's name. A job writes its document."""
    access.begin_change(actor, case)
    require_sight(actor, case)
    if case.report_versions.filter(job__state__in=Job.UNFINISHED).exists():
        raise Refusal("A version is being drafted now. Wait for it to finish.")
    # A drafting that failed or was cancelled never became a version.
    case.report_versions.filter(document__isnull=True).delete()
    last = newest(case)
    number = last.number + 1 if last else 1
    version = ReportVersion(case=case, number=number, author=actor)
    if last and last.author == actor and assemble(version).fingerprints == last.fingerprints:
        raise Refusal(f"Nothing has changed since version {last.number}, so it stands.")
    version.job = enqueue(
        "draft_report", "Draft the report", actor=actor, queue=Job.Queue.SHORT, case=case
    )
    version.save()
    audit.record(actor, "report.draft", f"drafted version {number} of the report", case=case)
    return version


def draw_figures(assembly: Assembly, progress: Progress) -> dict[str, list[str]]:
    """Each section's figures, in the store. One that has not changed keeps those that it had."""
    last = newest(assembly.draft.case)
    images = {
        section["key"]: [block["image"] for block in frozen.figures(section)]
        for section in (last.document["sections"] if last else ())
        if last
        and last.fingerprints.get(section["key"], "") == assembly.fingerprints.get(section["key"])
    }
    wanted = [
        (key, block)
        for key, section in assembly.sections.items()
        for block in section.blocks
        if key not in images and isinstance(block, Figure)
    ]
    images = {key: images.get(key, []) for key in assembly.sections}
    for done, (key, figure) in enumerate(wanted):
        progress("Drawing the figures", done / len(wanted))
        png = fonts.drawn(figure, assembly.sections[key].title)
        images[key].append(storage.store(io.BytesIO(png)).sha256)
    return images
