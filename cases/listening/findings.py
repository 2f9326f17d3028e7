"""The recorded judgements as others read them, and how far blinding held."""

from dataclasses import dataclass

from cases.listening import forms, pairs, reveals
from cases.models.audit import AuditEvent
from cases.models.case import Case
from cases.models.listening import Judgement
from cases.models.recording import Recording
from cases.models.user import User

_CHANGED = {
    "forms": "The listening forms have changed since the judgement by ear was recorded.",
    "samples": "The marked speech has changed since the judgement by ear was recorded.",
    "population": "The population has changed since the judgement by ear was recorded.",
    "reference": "The reference ratings have changed since the judgement by ear was recorded.",
}


@dataclass(frozen=True)
class Finding:
    questioned: Recording
    known_speaker: str
    author: User
    direction: str
    similarity: str
    typicality: str
    stale: list[str]
    judgement: Judgement


def findings(case: Case) -> list[Finding]:
    """Each author's newest recorded judgement on each pair that is still in use."""
    recorded = case.judgements.exclude(locked_at=None).filter(questioned__withdrawn="")
    speakers = reveals.known_speakers(case)
    newest = {
        (j.questioned_id, j.known_speaker, j.author_id): j
        for j in recorded.select_related("questioned", "author")
    }
    found = []
    for j in newest.values():
        # A relabelled speaker's judgement stays, as stale, until its author records another.
        replaced = any(
            (j.questioned_id, label, j.author_id) in newest for label in speakers
        ) or not _known_in_use(j)
        if j.known_speaker in speakers or not replaced:
            words = j.direction, j.similarity, j.typicality
            found.append(Finding(j.questioned, j.known_speaker, j.author, *words, stale(j), j))
    return found


def _known_in_use(judgement: Judgement) -> bool:
    known = judgement.case.assessments.filter(pk__in=judgement.basis["forms"][1:])
    return known.filter(recording__withdrawn="").exists()


def stale(judgement: Judgement) -> list[str]:
    case = judgement.case
    locked = forms.locked_forms().filter(case=case)
    chosen = pairs.standing_forms(
        judgement.author, judgement.questioned, judgement.known_speaker, locked
    )
    now = pairs.basis(case, chosen)
    return [text for name, text in _CHANGED.items() if judgement.basis[name] != now[name]]


def blinding_record(case: Case, author: User | None) -> list[str]:
    """Whether the case ran in blind order, and each departure from blinding, in sentences."""
    lines = []
    if case.blind_order:
        lines.append(
            "The case ran in blind order: the known recordings were closed to each person until "
            "they had described the questioned voice, and the automatic results until their "
            "forms were locked."
        )
        changes = AuditEvent.objects.filter(case_id=case.pk, action="case.change")
        if late := changes.filter(detail__changes__has_key="blind_order").first():
            lines.append(
                f"Blind order was switched on only at {late.at:%H:%M UTC on %d %B %Y}; "
                "everything was open before then."
            )
        described = forms.locked_forms().filter(case=case, revision=1, consensus=False)
        for form in described.select_related("recording"):
            recording = forms.recording_of(form)
            if recording.role == Recording.Role.QUESTIONED and not form.blind_to_known:
                lines.append(f"{form} described {recording} with the known recordings open.")
            if not form.blind_to_result:
                lines.append(f"{form} described {recording} with the automatic results open.")
    else:
        lines.append("The case did not run in blind order.")
    # Whoever only reads the findings, as a reviewer does, cannot have biased them.
    raters = {
        author.pk if author else None,
        *case.assessments.exclude(locked_at=None).values_list("rater_id", flat=True),
        *case.judgements.exclude(locked_at=None).values_list("author_id", flat=True),
    }
    for early in (
        case.reveals.exclude(reason="").filter(user__in=raters - {None}).select_related("user")
    ):
        lines.append(f"{early.user} opened {early.get_what_display()} early: {early.reason}")
    return lines
