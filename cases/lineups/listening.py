"""What a listener does with their link. They have no account: the link is their only right."""

import secrets

from django.db import transaction
from django.utils import timezone

from analysis.cache import digest
from analysis.errors import Refusal
from cases import access, audit, storage
from cases.models.case import Case
from cases.models.lineup import Sitting

CONFIDENCE = range(0, 101, 10)
MAX_PLAYS = 500


class Closed(Exception):
    """The link is unknown, used, withdrawn or expired, or was begun in another browser."""


def find(token: str, browser: str) -> Sitting:
    """`browser` is the secret that `begin` gave, or "" before then."""
    rows = Sitting.objects.select_related("cut__lineup__case")
    sitting = rows.filter(token_sha256=digest(token)).first()
    if not (sitting and sitting.live and sitting.cut.lineup.case.state == Case.State.OPEN):
        raise Closed
    if sitting.begun_at and digest(browser) != sitting.browser_sha256:
        raise Closed
    return sitting


@transaction.atomic
def begin(token: str, browser: str) -> str:
    """Ties the link to one browser, by the secret returned."""
    sitting = _locked(token, browser)
    if not sitting.begun_at:
        browser = secrets.token_urlsafe(32)
        sitting.browser_sha256, sitting.begun_at = digest(browser), timezone.now()
        sitting.save()
        _record(sitting, "lineup.begin", "that its listener began")
    return browser


def voice(token: str, browser: str, place: int) -> bytes:
    sitting = find(token, browser)
    _require_turn(sitting, place)
    sha256 = sitting.cut.voices.get(number=sitting.order[place - 1]).sha256
    sentence = f"sent voice {place} to the listener with line-up link {sitting.pk}"
    audit.record_read(None, "lineup.send", sentence, case=sitting.cut.lineup.case)
    return storage.path(sha256).read_bytes()


@transaction.atomic
def note_heard(token: str, browser: str, place: int) -> None:
    sitting = _locked(token, browser)
    _require_turn(sitting, place)
    if len(sitting.plays) >= MAX_PLAYS:
        raise Refusal("The voices have been played too many times. Give your answer.")
    sitting.plays.append([place, timezone.now().isoformat(timespec="seconds")])
    sitting.save()
    _record(sitting, "lineup.hear", f"that its listener heard voice {place}")


@transaction.atomic
def answer(token: str, browser: str, choice: int | None, confidence: int, remarks: str) -> None:
    """`choice` is a place from 1, or None for "not present", which a mock witness cannot give."""
    sitting = _locked(token, browser)
    if sitting.heard < len(sitting.order):
        raise Refusal("Listen to every voice to its end before you answer.")
    allowed = [*range(1, len(sitting.order) + 1), *([] if sitting.mock else [None])]
    if choice not in allowed or confidence not in CONFIDENCE:
        raise Refusal("Choose one of the answers, and say how sure you are.")
    sitting.choice, sitting.confidence, sitting.remarks = choice, confidence, remarks
    sitting.answered_at = timezone.now()
    sitting.save()
    given = {"order": sitting.order, "choice": choice or "not present", "confidence": confidence}
    _record(sitting, "lineup.answer", "its listener's answer", **given, remarks=remarks)


def _locked(token: str, browser: str) -> Sitting:
    access.lock(find(token, browser).cut.lineup.case)
    return find(token, browser)


def _require_turn(sitting: Sitting, place: int) -> None:
    if not sitting.begun_at or not 1 <= place <= min(sitting.heard + 1, len(sitting.order)):
        raise Refusal("Listen to the voices in their order.")


def _record(sitting: Sitting, action: str, what: str, **given: object) -> None:
    link = f"{'mock-witness' if sitting.mock else 'witness'} link {sitting.pk}"
    changes = {name: (None, value) for name, value in given.items()}
    case = sitting.cut.lineup.case
    audit.record(None, action, f"recorded for {link} {what}", case=case, changes=changes)
