"""Opening what blinding hides: in its turn, or early with a reason."""

from collections import defaultdict

from django.db import transaction

from analysis.errors import Refusal
from cases import access, audit, blinding, recordings, samples
from cases.models.case import Case
from cases.models.listening import Assessment, Reveal
from cases.models.recording import Recording
from cases.models.user import User


def known_speakers(case: Case) -> dict[str, list[Recording]]:
    """The known recordings in use, by the label of their speaker."""
    labels = {s.recording_id: s.speaker for s in samples.current_samples(case)}
    speakers = defaultdict(list)
    for recording in recordings.exhibits(case).filter(role=Recording.Role.KNOWN):
        speakers[labels.get(recording.pk, "")].append(recording)
    return dict(speakers)


def is_due(user: User, case: Case, what: str) -> bool:
    """The known recordings are due once this user has described every questioned one, and the
    results once they have also described each known speaker and have no form left open."""
    own = case.assessments.filter(rater=user, consensus=False, recording__withdrawn="")
    done = set(own.filter(state=Assessment.State.LOCKED).values_list("recording_id", flat=True))
    questioned = recordings.exhibits(case).filter(role=Recording.Role.QUESTIONED)
    if what == Reveal.What.FORMS or not questioned or any(r.pk not in done for r in questioned):
        return False
    if what == Reveal.What.KNOWN:
        return True
    speakers = known_speakers(case).values()
    return (
        (bool(speakers) or case.kind == Case.Kind.DISPUTED)
        and all(any(r.pk in done for r in theirs) for theirs in speakers)
        and not own.filter(state=Assessment.State.DRAFT).exists()
    )


def open_what_is_due(user: User, case: Case) -> None:
    for what in (Reveal.What.KNOWN, Reveal.What.RESULT):
        if case.blind_order and is_due(user, case, what):
            _open(user, case, what, "")


@transaction.atomic
def reveal(actor: User, case: Case, what: str, *, reason: str = "") -> None:
    """Open something to the actor alone. Reading is enough of a right, so a closed case can
    still be inspected."""
    access.begin_change(actor, case, "read")
    if what not in Reveal.What.values:
        raise Refusal("Say what to reveal: known, result or forms.")
    if what != Reveal.What.FORMS and not case.blind_order:
        raise Refusal("This case does not run in blind order, so that is open already.")
    if blinding.revealed(actor, case, what):
        raise Refusal("That is open to you already.")
    reason = "" if is_due(actor, case, what) else _checked(reason)
    if what == Reveal.What.RESULT:
        # A result's pages show the known recordings' measurements too.
        early = not is_due(actor, case, Reveal.What.KNOWN)
        _open(actor, case, Reveal.What.KNOWN, reason if early else "")
    _open(actor, case, what, reason)


def _checked(reason: str) -> str:
    if not reason.strip():
        raise Refusal("Give the reason for revealing this early. It goes on the record.")
    if len(reason) > 2000 or "\0" in reason:
        raise Refusal("Give the reason as plain text of at most 2,000 characters.")
    return reason.strip()


def _open(user: User, case: Case, what: str, reason: str) -> None:
    row, new = case.reveals.get_or_create(user=user, what=what, defaults={"reason": reason})
    if new:
        audit.record(
            user,
            "blinding.reveal" if reason else "blinding.open",
            f"opened {row.get_what_display()} {'early' if reason else 'in blind order'}",
            case=case,
            changes={"reason": (None, reason)} if reason else None,
            what=what,
        )
