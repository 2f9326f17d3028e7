"""What a person on a case may not see yet.

The rules hold for each person by themselves, managers and reviewers too: any of them may go on
to rate, or talk to someone who does. A user of None is the system, which sees everything.
"""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from cases.compiled import compiled
from cases.models.case import Case
from cases.models.listening import Assessment, Reveal
from cases.models.recording import Recording
from cases.models.user import User

_WHY = {
    "known": "This case runs in blind order: describe the questioned voice first.",
    "result": "This case runs in blind order: results stay hidden until your forms are locked.",
    "forms": "Raters work blind to each other: lock your own forms first, or say why you need to "
    "read the others’.",
}


class Blinded(PermissionDenied):
    """Hidden from this person for now. `what` is the `Reveal.What` that would open it."""

    def __init__(self, case: Case, what: str) -> None:
        super().__init__(_WHY[what])
        self.case, self.what = case, what


def revealed(user: User, case: Case, what: str) -> bool:
    return what in _revealed(user.pk, case.pk)


@compiled
def _revealed(user_id: int, case_id: int) -> QuerySet[Reveal, str]:
    return Reveal.objects.filter(user=user_id, case=case_id).values_list("what", flat=True)


def hides_known(user: User | None, case: Case) -> bool:
    """Whether the known recordings, and all that is derived from them, are closed to this user."""
    return user is not None and case.blind_order and not revealed(user, case, Reveal.What.KNOWN)


def hides_result(user: User | None, case: Case) -> bool:
    """Whether automatic LRs, and all that would give them away, are closed to this user."""
    return user is not None and case.blind_order and not revealed(user, case, Reveal.What.RESULT)


def hides_values(user: User | None, case: Case) -> bool:
    """Whether the audit trail's before and after values are closed: they quote both of those."""
    return hides_result(user, case)


def unseen_by(user: User | None, case: Case) -> set[int]:
    """The recordings on which others have locked forms that this user may not read."""
    if user is None:
        return set()
    locked = _locked_forms(case.pk)
    rated = {recording for recording, rater in locked if rater == user.pk}
    unseen = {recording for recording, _ in locked} - rated
    return set() if unseen and revealed(user, case, Reveal.What.FORMS) else unseen


@compiled
def _locked_forms(case_id: int) -> QuerySet[Assessment, tuple[int, int]]:
    locked = Assessment.objects.filter(case=case_id, state=Assessment.State.LOCKED)
    return locked.values_list("recording_id", "rater_id")


def hides_findings(user: User | None, case: Case) -> bool:
    """Whether the findings by ear, which draw on every rater's forms, are closed to this user."""
    return hides_known(user, case) or bool(unseen_by(user, case))


def require_known(user: User | None, case: Case) -> None:
    if hides_known(user, case):
        raise Blinded(case, Reveal.What.KNOWN)


def require_result(user: User | None, case: Case) -> None:
    if hides_result(user, case):
        raise Blinded(case, Reveal.What.RESULT)


def require_findings(user: User | None, case: Case) -> None:
    require_known(user, case)
    if hides_findings(user, case):
        raise Blinded(case, Reveal.What.FORMS)


def require_recording(user: User | None, recording: Recording) -> None:
    if recording.case and recording.role == Recording.Role.KNOWN:
        require_known(user, recording.case)
