"""Whether a version may go on: what has changed under it, and what it still lacks."""

from collections.abc import Iterator
from dataclasses import dataclass

from cases import casework
from cases.models.report import Opinion, ReportVersion
from cases.reports import frozen, wording
from cases.reports.assembly import FRONT, Assembly, assemble, distinct
from cases.reports.document import Section
from cases.reports.draft import Draft
from cases.reports.drafting import TEXTS

_LEANINGS: dict[str, int] = {Opinion.Favours.FIRST: 1, Opinion.Favours.SECOND: -1}


@dataclass(frozen=True)
class Standing:
    """`stale` and `obstacles` each block review and issue. `flags` need a reason to pass."""

    stale: list[str]
    obstacles: list[str]
    flags: list[wording.Flag]


def standing(version: ReportVersion) -> Standing:
    now = assemble(version)
    return Standing(_stale(version, now), list(_obstacles(now)), _flags(version, now))


def _stale(version: ReportVersion, now: Assembly) -> list[str]:
    titles = {FRONT: "Heading"}
    titles |= {section["key"]: section["title"] for section in version.document["sections"]}
    titles |= {key: section.title for key, section in now.sections.items()}
    changed = [
        f"“{title}”"
        for key, title in titles.items()
        if version.fingerprints.get(key) != now.fingerprints.get(key)
        and not (key == "amendment" and version.issued_at)
    ]
    run, where = now.draft.run, ", ".join(changed)
    differs = f"The case has changed since this version, or fvclab's wording has, in {where}."
    return distinct(
        [
            *(f"Run {run.number} is stale. {why}" for run in [run] if run for why in run.stale),
            *(why for section in now.sections.values() for why in section.stale),
            differs if changed else "",
        ]
    )


def point_different_ways(draft: Draft, sections: list[Section]) -> bool:
    """Whether any finding by ear, or the analyst's own judgement, opposes a computed LR.

    One that names a suspect of the run is held against that suspect's LRs alone.
    """
    by_ear = {leaning for section in sections for leaning in section.leanings}
    if draft.judged:
        by_ear.add(("", _LEANINGS.get(draft.opinion.favours, 0)))
    answers = draft.run.answers if draft.run else []
    return any(
        leaning * (answer.log10_lr or 0) < 0
        for suspect, leaning in by_ear
        for answer in [each for each in answers if each.suspect == suspect] or answers
    )


def _obstacles(now: Assembly) -> Iterator[str]:
    draft, opinion = now.draft, now.draft.opinion
    if not draft.case.recordings.exists():
        yield "The case has no recordings. Upload the exhibits."
    if not (draft.unsuitable or casework.current_propositions(draft.case)):
        yield "The case has no propositions. State them."
    if not (draft.author and draft.author.qualifications.strip()):
        yield "The author's qualifications are not on record. Add them on the account page."
    for run in draft.runs:
        if run.unfinished:
            yield f"Run {run.number} has not ended. Wait, so that the report discloses its result."
    if opinion.basis == Opinion.Basis.COMPUTED and not draft.run:
        yield "No run has a result. Run the analysis, or conclude by expert judgement."
    if draft.judged:
        scale_words = [band.words for band in draft.judgement_scale.bands]
        if not opinion.favours:
            yield "Say which proposition the findings support, in your judgement."
        elif opinion.favours in _LEANINGS and opinion.strength not in scale_words:
            yield "Choose the strength of support from the lab's verbal scale."
    for name, why in _texts_needed(now):
        if not getattr(opinion, name).strip():
            yield f"{why} Write “{TEXTS[name]}”."


def _texts_needed(now: Assembly) -> Iterator[tuple[str, str]]:
    draft = now.draft
    if draft.unsuitable:
        yield "unsuitable", "The report must give its reasons."
    if draft.judged:
        yield "similarity", "A judgement must say how alike the voices are."
        yield "typicality", "A judgement must say how common the shared features are."
    if point_different_ways(draft, list(now.sections.values())):
        yield "disagreement", "The auditory and the automatic findings point different ways."
    if draft.run and draft.run is not next(run for run in draft.runs if run.answers):
        yield "run_reason", f"Run {draft.run.number} is reported, but it was not the first."
    if draft.amends:
        yield "amendment", f"Version {draft.amends.number} has been issued."


def opinion_flags(opinion: Opinion) -> list[wording.Flag]:
    found = (wording.flags(getattr(opinion, name), label) for name, label in TEXTS.items())
    return [flag for flags in found for flag in flags]


def _flags(version: ReportVersion, now: Assembly) -> list[wording.Flag]:
    """In what people wrote, as far as this version prints it."""
    sections = {s["key"]: "\n\n".join(frozen.lines(s)) for s in version.document["sections"]}
    printed = " ".join(" ".join(sections.values()).split())
    own = [flag for flag in opinion_flags(now.draft.opinion) if flag.sentence in printed]
    return own + wording.flags(sections.get("auditory", ""), "Auditory findings")
