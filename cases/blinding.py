"""Blind order: what a person on a case may not see yet."""

from django.core.exceptions import PermissionDenied

from cases.models.case import Case
from cases.models.recording import Recording
from cases.models.user import User


class Blinded(PermissionDenied):
    """Hidden for now by the case's blind order."""


def hides_known(user: User | None, case: Case) -> bool:
    """Whether the known recordings, and all that is derived from them, are closed to this user."""
    return user is not None and case.blind_order


def hides_result(user: User | None, case: Case) -> bool:
    """Whether automatic LRs, and all that would give them away, are closed to this user."""
    return user is not None and case.blind_order


def require_known(user: User | None, case: Case) -> None:
    if hides_known(user, case):
        raise Blinded("This case runs in blind order: describe the questioned voice first.")


def require_result(user: User | None, case: Case) -> None:
    if hides_result(user, case):
        raise Blinded("This case runs in blind order: results stay hidden until forms are locked.")


def require_recording(user: User | None, recording: Recording) -> None:
    if recording.case and recording.role == Recording.Role.KNOWN:
        require_known(user, recording.case)
