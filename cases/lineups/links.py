"""Single-use links for mock witnesses and witnesses, and what the mock witnesses' choices show."""

import secrets
from collections import Counter
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from analysis.cache import digest
from analysis.errors import Refusal
from analysis.lineup.fairness import Fairness, fairness
from cases import access, audit, blinding
from cases.lineups import building
from cases.models.lineup import Lineup, LineupCut, Sitting
from cases.models.user import User

LIFETIME = timedelta(days=14)
MAX_LINKS = 100
NO_TEST = "No mock witness had answered."
WITNESS_INSTRUCTIONS = (
    "You will hear {voices} voices, for {seconds} seconds each.",
    "The person whom you heard may or may not be among them. It matters as much to clear "
    "someone who is innocent as to find the right person.",
    "Go by the voice, not by what is said: the words have nothing to do with the case.",
    "Listen to every voice to its end before you decide. You can then hear any of them again.",
    "You do not have to choose a voice. If you do not recognise one, say that it is not present.",
    "Listen alone, somewhere quiet, with headphones if you can. Do not discuss it with any other "
    "witness.",
)
MOCK_INSTRUCTIONS = (
    "You are helping to test whether a voice line-up is fair. Do not take part if you know the "
    "case or any of the speakers.",
    "You will hear {voices} voices, for {seconds} seconds each. One belongs to a suspect.",
    "A witness described the voice like this: “{description}”",
    "Listen to every voice, then choose the one that you think is the suspect's. If nothing "
    "tells you, guess.",
)


def mock_test(cut: LineupCut) -> Fairness | None:
    answered = cut.sittings.filter(mock=True, answered_at__isnull=False)
    counts = Counter(sitting.chosen_voice for sitting in answered)
    if not counts:
        return None
    return fairness([counts[number] for number in range(cut.voices.count())], suspect=0)


@transaction.atomic
def invite_mock_witnesses(actor: User | None, lineup: Lineup, count: int) -> list[str]:
    """The links' tokens, which are kept only as hashes."""
    cut = _ready_cut(actor, lineup)
    tokens = [_invite(actor, cut, MOCK_INSTRUCTIONS, mock=True)[1] for _ in range(count)]
    sentence = f"made {count} mock-witness links for set {cut.number} of line-up {lineup.number}"
    audit.record(actor, "lineup.invite_mock", sentence, case=lineup.case)
    return tokens


@transaction.atomic
def invite_witness(actor: User | None, lineup: Lineup, witness: str, reason: str = "") -> str:
    """`reason` is needed unless the mock-witness test found no bias."""
    cut = _ready_cut(actor, lineup)
    if stale := building.stale_reasons(lineup):
        raise Refusal(f"{stale[0]} Begin another line-up.")
    test = mock_test(cut)
    if test and test.verdict == "biased":
        raise Refusal(test.sentence)
    standing = test.sentence if test else NO_TEST
    if not (test and test.verdict == "no_bias_found") and not reason.strip():
        raise Refusal(f"{standing} Finish the test, or say why the line-up must go ahead without.")
    earlier = Sitting.objects.filter(cut__lineup=lineup, mock=False, witness__iexact=witness)
    if any(sitting.live or sitting.answered_at for sitting in earlier):
        raise Refusal("That witness has answered, or has a link that still works. Each gets one.")
    sitting, token = _invite(
        actor,
        cut,
        WITNESS_INSTRUCTIONS,
        mock=False,
        witness=witness,
        fairness=standing,
        reason=reason,
    )
    audit.record(
        actor,
        "lineup.invite",
        f"made witness link {sitting.pk} for line-up {lineup.number}",
        case=lineup.case,
        changes={"witness": (None, witness), "reason": (None, reason)},
        # Fixes the order beforehand, without showing it to whoever meets the witness.
        order_sha256=digest([sitting.token_sha256, sitting.order]),
    )
    return token


@transaction.atomic
def withdraw(actor: User | None, sitting: Sitting, reason: str) -> None:
    case = sitting.cut.lineup.case
    access.begin_change(actor, case)
    blinding.require_known(actor, case)
    sitting.refresh_from_db()
    if not sitting.live:
        raise Refusal(f"That link is already {sitting.state}.")
    sitting.withdrawn = reason
    sitting.save(update_fields=["withdrawn"])
    sentence = f"withdrew line-up link {sitting.pk}"
    audit.record(actor, "lineup.withdraw", sentence, case=case, changes={"why": (None, reason)})


def _ready_cut(actor: User | None, lineup: Lineup) -> LineupCut:
    access.begin_change(actor, lineup.case)
    blinding.require_known(actor, lineup.case)
    cut = lineup.cuts.last()
    if cut is None or cut.result is None:
        raise Refusal("The samples have not been cut yet. Choose the foils first.")
    return cut


def _invite(
    actor: User | None, cut: LineupCut, instructions: tuple[str, ...], **fields: Any
) -> tuple[Sitting, str]:
    token, voices = secrets.token_urlsafe(32), cut.voices.count()
    words = {"voices": voices, "seconds": cut.lineup.seconds, "description": cut.lineup.description}
    sitting = cut.sittings.create(
        instructions=[line.format(**words) for line in instructions],
        token_sha256=digest(token),
        order=secrets.SystemRandom().sample(range(voices), voices),
        expires_at=timezone.now() + LIFETIME,
        created_by=actor,
        **fields,
    )
    return sitting, token
