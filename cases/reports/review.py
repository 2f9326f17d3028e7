"""Review by a second expert: draft, in review, changes requested, approved."""

from django.core.exceptions import PermissionDenied
from django.db import transaction

from analysis.errors import Refusal
from cases import access, audit
from cases.models.report import Opinion, ReportComment, ReportVersion
from cases.models.user import User
from cases.reports import drafting, pdf, status
from cases.reports.readiness import Standing, standing
from cases.reports.runs import runs_of

State = ReportVersion.State


def begin_step(
    actor: User | None, version: ReportVersion, right: access.Right, *states: str
) -> None:
    """The first line of a transaction that moves the newest version on from one of `states`."""
    access.begin_change(actor, version.case, right)
    drafting.require_sight(actor, version.case)
    version.refresh_from_db()
    require_state(version, *states)


def require_state(version: ReportVersion, *states: str) -> None:
    if version.document is None:
        raise Refusal(f"{version} has not been drafted yet. Wait for it.")
    if version.state == State.ISSUED:
        raise Refusal(f"{version} has been issued and is frozen. Amend it by a new version.")
    if version != drafting.newest(version.case):
        raise Refusal(f"{version} has been replaced by a later one. Open the newest.")
    if version.state not in states:
        raise Refusal(
            f"That cannot be done while the version's state is “{version.get_state_display()}”."
        )


def require_ready(version: ReportVersion) -> Standing:
    found = standing(version)
    if found.stale:
        raise Refusal(f"{version} is stale. {' '.join(found.stale)} Draft a new version.")
    if found.obstacles:
        raise Refusal(" ".join(found.obstacles))
    return found


def is_own_work(user: User, version: ReportVersion) -> bool:
    """Whether they drafted it, wrote any of its opinion, or made any finding that it reports."""
    return (
        user == version.author
        or Opinion.objects.filter(case=version.case, writers=user).exists()
        or version.case.judgements.filter(author=user).exclude(locked_at=None).exists()
        or any(run.asked_by == user and run.answers for run in runs_of(version.case))
    )


def submit(actor: User, version: ReportVersion, *, wording_reason: str = "") -> None:
    """`wording_reason` says why flagged wording should stand. The reviewer reads it."""
    access.require(actor, version.case, "work")
    drafting.require_sight(actor, version.case)
    require_state(version, State.DRAFT, State.CHANGES_REQUESTED)
    # Nobody should review what cannot be printed. This is too slow to do under the case's lock.
    pdf.render(status.with_status(version), version.created_at)
    with transaction.atomic():
        begin_step(actor, version, "work", State.DRAFT, State.CHANGES_REQUESTED)
        if actor != version.author:
            raise Refusal("Only its author sends a version to review. Draft one in your own name.")
        flags = require_ready(version).flags
        if flags and not wording_reason.strip():
            raise Refusal(
                f"The wording “{flags[0].sentence}” is flagged. {flags[0].advice} "
                "Reword it, or say why it should stand."
            )
        if flags:
            note = f"Why the flagged wording stands: {wording_reason}"
            comment(actor, version, section="conclusion", text=note)
        _move(actor, version, State.IN_REVIEW, "submit", "sent version {} of the report to review")


@transaction.atomic
def decide(actor: User, version: ReportVersion, *, approved: bool, note: str = "") -> None:
    """An approval can be taken back, by asking for changes, until the version is issued."""
    states = [State.IN_REVIEW] if approved else [State.IN_REVIEW, State.APPROVED]
    begin_step(actor, version, "review", *states)
    if is_own_work(actor, version):
        raise PermissionDenied("Nobody reviews their own work. Ask a second expert.")
    note = drafting.checked_text(note, "The note")
    if approved:
        require_ready(version)
    elif not (note or version.comments.filter(author=actor).exists()):
        raise Refusal("Say what should change, in a note or in comments on the sections.")
    version.reviews.create(reviewer=actor, approved=approved, note=note)
    if approved:
        _move(actor, version, State.APPROVED, "approve", "approved version {} of the report", note)
    else:
        sentence = "asked for changes to version {} of the report"
        _move(actor, version, State.CHANGES_REQUESTED, "return", sentence, note)


@transaction.atomic
def comment(actor: User, version: ReportVersion, *, section: str, text: str) -> ReportComment:
    begin_step(actor, version, "review", *State.values)
    if section not in [part["key"] for part in version.document["sections"]]:
        raise Refusal(f"{version} has no section “{section}”.")
    if not (text := drafting.checked_text(text, "The comment")):
        raise Refusal("The comment is empty. Write it first.")
    sentence = f"commented on the {section} section of version {version.number} of the report"
    changes = {"comment": (None, text)}
    audit.record(actor, "report.comment", sentence, case=version.case, changes=changes)
    return version.comments.create(section=section, text=text, author=actor)


def _move(
    actor: User, version: ReportVersion, state: str, verb: str, sentence: str, note: str = ""
) -> None:
    changes = {"state": (version.state, state)} | ({"note": ("", note)} if note else {})
    version.state = state
    version.save(update_fields=["state"])
    sentence = sentence.format(version.number)
    audit.record(actor, f"report.{verb}", sentence, case=version.case, changes=changes)
