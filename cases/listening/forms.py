"""A listening form's life: who may read it, and starting, locking and revising it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from analysis import spans
from analysis.auditory import vpa
from analysis.auditory.counts import Counts
from analysis.cache import digest
from analysis.errors import Refusal
from cases import access, audit, blinding, samples
from cases.jobs.ledger import enqueue
from cases.listening import protocols, reveals
from cases.models.audit import AuditEvent
from cases.models.case import Case
from cases.models.job import Job
from cases.models.listening import Assessment, Reveal, Token
from cases.models.recording import Recording
from cases.models.user import User

State = Assessment.State
EXPORTED = "ratings.export"
_CONTENT = ("protocol_version", "channel", "ratings", "examined", "counted_s", "profile")


def locked_forms() -> QuerySet[Assessment]:
    return Assessment.objects.filter(state=State.LOCKED).prefetch_related("protocol_version")


def newest(forms: Iterable[Assessment]) -> list[Assessment]:
    """Each rater's newest revision, with a consensus first and then in the order they began."""
    latest = {(f.consensus or f.rater_id or f.pk, f.consensus, f.recording_id): f for f in forms}
    return sorted(latest.values(), key=lambda form: not form.consensus)


def visible_forms(user: User, case: Case) -> list[Assessment]:
    """The user's own forms, and the others' locked ones that blinding leaves open."""
    access.require(user, case, "read")
    others = Q(state=State.LOCKED) & ~Q(recording__in=blinding.unseen_by(user, case))
    rows = case.assessments.filter(Q(rater=user) | others)
    if blinding.hides_known(user, case):
        rows = rows.exclude(recording__role=Recording.Role.KNOWN)
    return list(rows.select_related("recording").prefetch_related("protocol_version"))


def open_form(user: User, assessment_id: int) -> Assessment:
    form = get_object_or_404(Assessment.objects.exclude(recording=None), pk=assessment_id)
    if form.case:
        access.require(user, form.case, "read")
    access.require_staff(user)
    blinding.require_recording(user, recording_of(form))
    if form.rater == user:
        return form
    if not form.locked:
        raise PermissionDenied("That form is not locked, so only its own rater can see it.")
    require_others(user, recording_of(form))
    audit.record_read(user, "form.read", f"read listening form {form.pk}", case=form.case)
    return form


def require_others(user: User, recording: Recording) -> None:
    """That this user may read the other raters' locked forms on the recording."""
    if recording.case:
        if recording.pk in blinding.unseen_by(user, recording.case):
            raise blinding.Blinded(recording.case, Reveal.What.FORMS)
    elif not locked_forms().filter(rater=user, recording=recording).exists():
        raise PermissionDenied("Raters work blind to each other: lock your own form first.")


def recording_of(form: Assessment) -> Recording:
    if form.recording is None:
        raise Refusal("That form was imported from a table. Import a corrected table instead.")
    return form.recording


def begin_rating(actor: User, recording: Recording) -> None:
    """The first line of a transaction that changes a recording's forms. Reviewers may rate."""
    if recording.case:
        access.begin_change(actor, recording.case, "review")
    else:
        access.require_staff(actor)
        recording.refresh_from_db(from_queryset=Recording.objects.select_for_update(no_key=True))
    blinding.require_recording(actor, recording)


def begin_edit(actor: User, form: Assessment) -> None:
    """Refuses if the form has changed since the caller's copy, whose `edits` says how old it is."""
    begin_rating(actor, recording_of(form))
    seen = form.edits
    form.refresh_from_db()
    if form.rater != actor:
        raise PermissionDenied("Only a form's own rater can change it.")
    if not form.draft:
        raise Refusal(f"This form is {form.state}, so it cannot be changed. Reload the page.")
    if form.edits != seen:
        raise Refusal("This form has been changed in another tab. Reload the page to go on.")


@transaction.atomic
def start(actor: User, recording: Recording, protocol: str = vpa.DEFAULT) -> Assessment:
    begin_rating(actor, recording)
    own = recording.assessments.filter(rater=actor, consensus=False)
    if own.exclude(state=State.ABANDONED).exists():
        raise Refusal(f"You have a form on {recording} already. Open it, or revise it.")
    if recording.withdrawn:
        raise Refusal(f"{recording} is withdrawn. Reinstate it first.")
    form = blank_form(actor, recording)
    form.protocol_version = protocols.stored(protocol)
    form.save()
    sentence = f"started listening form {form.pk} on recording {recording.pk}"
    audit.record(actor, "form.start", sentence, case=form.case)
    return form


def blank_form(actor: User, recording: Recording) -> Assessment:
    form = Assessment(case=recording.case, recording=recording, rater=actor, rater_name=str(actor))
    if recording.case is None:
        entry = recording.entry
        form.speaker, form.session, form.channel = entry.speaker, entry.session, entry.channel or 0
        _measure_speech(actor, recording)
    elif not recording.triage:
        raise Refusal(f"{recording} has not been read as audio. See its triage sheet.")
    elif sample := samples.current_sample(recording):
        form.channel = sample.channel
    elif recording.triage[0]["channels_differ"]:
        raise Refusal(f"The channels of {recording} differ. Mark the speaker's channel first.")
    return form


def _measure_speech(actor: User, recording: Recording) -> None:
    """A corpus recording is examined only when it is rated: rates need its time of speech."""
    if not recording.triage and not (recording.triage_job and recording.triage_job.unfinished):
        recording.triage_job = enqueue(
            "triage",
            "Examine a recording",
            actor=actor,
            queue=Job.Queue.SHORT,
            recording=recording.pk,
        )
        recording.save(update_fields=["triage_job"])


def speech_s(form: Assessment) -> float | None:
    """The detected speech within the speaker's marked stretches."""
    recording = recording_of(form)
    if not recording.triage:
        return None
    speech = [spans.Span(*span) for span in recording.triage[form.channel]["speech"]]
    sample = samples.current_sample(recording) if form.draft else form.sample
    return spans.total_s(
        spans.intersect(speech, sample.spans) if sample and sample.spans else speech
    )


def counts_of(form: Assessment) -> Counts:
    code = form.speaker.code if form.speaker else ""
    if form.locked:
        return Counts(code, form.session, form.recording_id, form.speech_s, form.counts)
    counts: dict[str, dict[str, int]] = {key: {} for key in form.examined}
    for (variable, variant), n in Counter(form.tokens.values_list("variable", "variant")).items():
        counts.setdefault(variable, {})[variant] = n
    return Counts(code, form.session, form.recording_id, form.counted_s or speech_s(form), counts)


def unrated(form: Assessment) -> list[str]:
    """The keys of the settings that a finished voice quality profile still needs."""
    needed = (setting.key for setting in form.protocol.settings if not setting.optional)
    return [key for key in needed if form.ratings.get(key, {}).get("degree") is None]


@transaction.atomic
def lock(actor: User, form: Assessment) -> None:
    begin_edit(actor, form)
    recording, found = recording_of(form), counts_of(form)
    if form.degrees and (left := unrated(form)):
        raise Refusal(
            f"{form.protocol.setting(left[0]).title}"
            f"{f' and {len(left) - 1} more settings are' if left[1:] else ' is'} not rated. "
            "Give each a degree, or mark it as one that you cannot judge."
        )
    if not (form.degrees or found.counts or form.profile):
        raise Refusal("This form is empty. Describe the voice before you lock it.")
    if found.counts and found.speech_s is None:
        raise Refusal("The recording's speech has not been measured yet. Try again in a moment.")
    form.counts, form.speech_s = found.counts, found.speech_s
    form.sample = samples.current_sample(recording)
    form.blind_to_raters = form.revision == 1 and not form.consensus
    if case := form.case:
        form.blind_to_raters &= not blinding.revealed(actor, case, Reveal.What.FORMS)
        form.blind_to_known = blinding.hides_known(actor, case)
        form.blind_to_result = blinding.hides_result(actor, case)
    elif form.speaker:
        form.blind_to_raters &= not _exported_others(actor, form, form.speaker.corpus_id)
    form.state, form.locked_at = State.LOCKED, timezone.now()
    form.save()
    sentence = f"locked listening form {form.pk} on recording {recording.pk}"
    audit.record(actor, "form.lock", sentence, case=case, sha256=digest(as_json(form)))
    if case:
        reveals.open_what_is_due(actor, case)


def _exported_others(actor: User, form: Assessment, corpus_id: int) -> bool:
    """Whether, before beginning it, the rater took an export that held this speaker's forms."""
    first = locked_forms().filter(speaker=form.speaker).exclude(rater=actor).first()
    exports = AuditEvent.objects.filter(actor_id=actor.pk, action=EXPORTED, facts__corpus=corpus_id)
    return bool(first and exports.filter(at__range=(first.locked_at, form.created_at)).exists())


@transaction.atomic
def revise(actor: User, form: Assessment, *, reason: str) -> Assessment:
    """A draft that starts as a copy of a locked form, which itself stays as it was."""
    recording = recording_of(form)
    begin_rating(actor, recording)
    if form.rater != actor:
        raise PermissionDenied("Only a form's own rater can revise it.")
    line = recording.assessments.filter(consensus=form.consensus).exclude(state=State.ABANDONED)
    last = (line if form.consensus else line.filter(rater=actor)).last()
    if last != form or not last or not last.locked:
        raise Refusal("Only the newest revision can be revised, once it is locked.")
    if not reason.strip():
        raise Refusal("Say why the form needs revising.")
    new = copy_of(actor, last, revision=last.revision + 1, revision_reason=reason.strip())
    sentence = f"began listening form {new.pk} as a revision of form {form.pk}"
    audit.record(actor, "form.revise", sentence, case=form.case)
    return new


def copy_of(actor: User, form: Assessment, **changed: Any) -> Assessment:
    new = blank_form(actor, recording_of(form))
    content = {name: getattr(form, name) for name in (*_CONTENT, "consensus")}
    for name, value in (content | changed).items():
        setattr(new, name, value)
    new.save()
    rows = form.tokens.values("variable", "variant", "start_s", "end_s", "word")
    Token.objects.bulk_create(Token(assessment=new, **row) for row in rows)
    return new


@transaction.atomic
def abandon(actor: User, form: Assessment) -> None:
    """Set a draft aside; it stays on record. A manager may do so for a rater who is away."""
    begin_rating(actor, recording_of(form))
    form.refresh_from_db()
    if form.rater != actor:
        access.require_manager(actor)
    if not form.draft:
        raise Refusal("Only a form that is still open can be set aside.")
    form.state = State.ABANDONED
    form.save(update_fields=["state"])
    audit.record(actor, "form.abandon", f"set aside listening form {form.pk}", case=form.case)
    if form.case and form.rater:
        reveals.open_what_is_due(form.rater, form.case)


def as_json(form: Assessment) -> dict[str, Any]:
    names = "id recording_id rater_name consensus revision state edits ratings examined profile"
    return {name: getattr(form, name) for name in names.split()} | {
        "protocol": form.protocol.key,
        "protocol_version": form.protocol.version,
        "counted_s": form.counted_s,
        "tokens": list(form.tokens.values("id", "variable", "variant", "start_s", "end_s", "word")),
        "locked_at": form.locked_at.isoformat() if form.locked_at else None,
    }


def _counted_form(recording: Recording) -> Assessment | None:
    return next((f for f in newest(locked_forms().filter(recording=recording)) if f.counts), None)


def tokens_of(recording: Recording) -> list[Token]:
    """Those of the consensus, or else of the first rater who counted any."""
    form = _counted_form(recording)
    return list(form.tokens.all()) if form else []


def case_counts(case: Case) -> dict[int, Counts]:
    rated = case.recordings.filter(withdrawn="", pk__in=case.assessments.values("recording"))
    forms = {recording.pk: _counted_form(recording) for recording in rated}
    return {pk: counts_of(form) for pk, form in forms.items() if form}


def revision(case: Case) -> list[list[int]]:
    """Changes whenever a form is locked or a judgement is recorded."""
    rows = (case.assessments, case.judgements)
    return [list(r.exclude(locked_at=None).values_list("pk", flat=True)) for r in rows]
