"""The analyst's judgement of similarity and typicality, and which way it points."""

from collections.abc import Mapping

from django.db import transaction
from django.utils import timezone

from analysis.auditory.comparison import SIMILARITY, TYPICALITY
from analysis.cache import digest
from analysis.errors import Refusal
from cases import access, audit, blinding
from cases.listening import forms, pairs, reveals
from cases.listening.entries import checked_text
from cases.models.listening import Judgement
from cases.models.recording import Recording
from cases.models.user import User
from cases.recordings import case_of

_CHOICES = {"similarity": SIMILARITY, "typicality": TYPICALITY}
MOST_FEATURES = 500


def own_judgement(user: User, questioned: Recording, known_speaker: str) -> Judgement:
    """The user's newest, which is an unsaved blank if they have none."""
    case = case_of(questioned)
    pair = {"questioned": questioned, "known_speaker": known_speaker, "author": user}
    return case.judgements.filter(**pair).last() or Judgement(case=case, **pair)


def _draft(actor: User, questioned: Recording, known_speaker: str, seen: int | None) -> Judgement:
    case = case_of(questioned)
    access.begin_change(actor, case)
    blinding.require_known(actor, case)
    if questioned.role != Recording.Role.QUESTIONED or questioned.withdrawn:
        raise Refusal("A judgement is of a questioned recording that is in use.")
    if known_speaker not in reveals.known_speakers(case):
        raise Refusal("The case has no known speaker with that label. Reload the page.")
    judgement = own_judgement(actor, questioned, known_speaker)
    if seen not in (None, judgement.edits):
        raise Refusal("This judgement has been changed in another tab. Reload the page to go on.")
    if judgement.locked_at:
        judgement.pk, judgement.locked_at, judgement._state.adding = None, None, True
        judgement.revision += 1
    judgement.edits += 1
    return judgement


@transaction.atomic
def judge(
    actor: User,
    questioned: Recording,
    known_speaker: str = "",
    *,
    features: Mapping[str, Mapping[str, str]] | None = None,
    seen: int | None = None,
    **overall: str,
) -> Judgement:
    """Save parts of the draft: `direction`, the reasons `similarity` and `typicality`, and views
    of single features. `seen` is the count of edits that the caller's copy had."""
    judgement = _draft(actor, questioned, known_speaker, seen)
    for name, text in overall.items():
        if name not in ("direction", *_CHOICES):
            raise Refusal(f"A judgement has no part “{name[:40]}”.")
        if name == "direction" and text not in ("", *Judgement.Direction.values):
            raise Refusal("The direction is same, different or neither.")
        setattr(judgement, name, checked_text(text))
    for feature, parts in (features or {}).items():
        view = judgement.features.setdefault(checked_text(feature, 200), {})
        for part, text in parts.items():
            if part != "note" and text not in ("", *_CHOICES.get(part, ())):
                raise Refusal(f"“{text[:40]}” is not one of the choices for {part[:40]}.")
            view[part] = checked_text(text)
    if len(judgement.features) > MOST_FEATURES:
        raise Refusal(f"A judgement covers at most {MOST_FEATURES} features.")
    judgement.save()
    sentence = f"made entry {judgement.edits} in auditory judgement {judgement.pk}"
    audit.record(actor, "judgement.edit", sentence, case=judgement.case)
    return judgement


@transaction.atomic
def conclude(
    actor: User, questioned: Recording, known_speaker: str = "", *, seen: int | None = None
) -> Judgement:
    """Record the judgement for the report. A later change is a new revision."""
    judgement = _draft(actor, questioned, known_speaker, seen)
    case = judgement.case
    chosen = pairs.standing_forms(
        actor, questioned, known_speaker, forms.visible_forms(actor, case)
    )
    if not pairs.compare(case, chosen) or not all(form.locked for form in chosen):
        raise Refusal("Lock the forms on both voices before you record a judgement.")
    if {questioned.pk, *(r.pk for r in reveals.known_speakers(case)[known_speaker])} & (
        blinding.unseen_by(actor, case)
    ):
        raise Refusal(
            "Another rater has described a recording that you have not. Describe it too, or "
            "open their forms on the Listening page, so that the judgement takes it in."
        )
    if not (judgement.direction and judgement.similarity and judgement.typicality):
        raise Refusal(
            "Give your reasons on similarity and on typicality, and say which way they point."
        )
    judgement.basis, judgement.locked_at = pairs.basis(case, chosen), timezone.now()
    computed = case.comparisons.exclude(result=None).exists()
    judgement.before_result = blinding.hides_result(actor, case) or not computed
    judgement.save()
    content = [getattr(judgement, name) for name in ("features", "direction", "basis", *_CHOICES)]
    sentence = f"recorded auditory judgement {judgement.pk}"
    audit.record(actor, "judgement.record", sentence, case=case, sha256=digest(content))
    return judgement
