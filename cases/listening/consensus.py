"""How far raters agreed while blind to each other, and the consensus that they then record."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from django.db import transaction

from analysis.auditory.agreement import Agreement, Heard, on_profiles, on_tokens, paired_tokens
from analysis.errors import Refusal
from cases import access, audit, blinding
from cases.listening import forms
from cases.models.listening import Assessment
from cases.models.recording import Recording
from cases.models.user import User


@dataclass(frozen=True)
class RaterPair:
    """`settings` is None where the two share no rated setting, `variants` where no token."""

    first: Assessment
    second: Assessment
    settings: Agreement | None
    variants: Agreement | None
    differing_tokens: list[tuple[Heard, Heard]]
    unpaired_tokens: int


def rater_pairs(locked: Iterable[Assessment]) -> list[RaterPair]:
    """Only forms made blind count: a revision after discussion would flatter the figures."""
    blind = [(form, _heard(form)) for form in locked if form.blind_to_raters]
    pairs = []
    for (first, ours), (second, theirs) in combinations(blind, 2):
        tokens = paired_tokens(ours, theirs)
        pairs.append(
            RaterPair(
                first,
                second,
                on_profiles(degrees_like(first, second), second.degrees),
                on_tokens(tokens),
                [(a, b) for a, b in tokens if a.variant != b.variant],
                len(ours) + len(theirs) - 2 * len(tokens),
            )
        )
    return pairs


def degrees_like(form: Assessment, other: Assessment) -> dict[str, int]:
    """A form's degrees, on the settings that mean the same in the other's protocol."""
    shared = form.protocol.comparable(other.protocol)
    return {key: degree for key, degree in form.degrees.items() if key in shared}


def _heard(form: Assessment) -> list[Heard]:
    return [Heard(*row) for row in form.tokens.values_list(*Heard._fields)]


def agreement(user: User, recording: Recording) -> list[RaterPair]:
    if recording.case:
        access.require(user, recording.case, "read")
    access.require_staff(user)
    blinding.require_recording(user, recording)
    forms.require_others(user, recording)
    return rater_pairs(forms.locked_forms().filter(recording=recording))


@transaction.atomic
def start_consensus(actor: User, recording: Recording) -> Assessment:
    """It starts with the degrees on which all agree, everyone's examples, and the actor's own
    tokens and profile."""
    forms.begin_rating(actor, recording)
    locked = forms.newest(forms.locked_forms().filter(recording=recording))
    raters = [form for form in locked if not form.consensus]
    own = next((form for form in raters if form.rater == actor), None)
    if own is None or len(raters) < 2:
        raise Refusal("A consensus needs two locked forms on the recording, one of them yours.")
    if waiting := recording.assessments.filter(state=Assessment.State.DRAFT).first():
        raise Refusal(
            f"{waiting.rater_name} has a form open. It must be locked or set aside first."
        )
    earlier = locked[0] if locked[0].consensus else None
    theirs = [(form, degrees_like(form, own)) for form in raters]
    ratings = {}
    for key in (setting.key for setting in own.protocol.settings):
        given = {degrees[key] for _, degrees in theirs if key in degrees}
        heard = {tuple(e) for f, _ in theirs for e in f.ratings.get(key, {}).get("examples", [])}
        ratings[key] = {
            "degree": given.pop() if len(given) == 1 else None,
            "examples": [list(example) for example in sorted(heard)],
        }
    revision = earlier.revision + 1 if earlier else 1
    form = forms.copy_of(actor, own, consensus=True, ratings=ratings, revision=revision)
    sentence = f"began listening form {form.pk} as the consensus on recording {recording.pk}"
    audit.record(actor, "form.consensus", sentence, case=recording.case)
    return form
