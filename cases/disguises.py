"""Making a disguised copy of a sample, and hearing a few seconds of it first."""

from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np
from django.db import transaction

from analysis.audio.sound import Sound
from analysis.cache import Arrays
from analysis.comparison.excerpts import first_s
from analysis.disguise.voice import Disguise, disguise
from analysis.errors import Refusal
from analysis.spans import Span
from cases import access, audit, blinding, reference_voices
from cases.jobs.ledger import enqueue
from cases.models.corpus import Corpus
from cases.models.disguise import DisguisedCopy
from cases.models.job import Job
from cases.models.recording import Sample
from cases.models.user import User
from cases.recordings import case_of
from cases.runtime import feature_cache

PREVIEW_S = 8
BRIEF_S = 300


@transaction.atomic
def request_copy(
    actor: User | None,
    sample: Sample,
    settings: Disguise,
    *,
    corpus: Corpus | None = None,
    criteria: Sequence[str] = (),
    other: Sample | None = None,
) -> DisguisedCopy:
    """With a corpus, it is also measured how easily the speaker is still found among it."""
    case = case_of(sample.recording)
    access.begin_change(actor, case)
    blinding.require_recording(actor, sample.recording)
    if settings == Disguise():
        raise Refusal("These settings do not disguise the voice at all. Move a slider.")
    if other:
        blinding.require_result(actor, case)
        if other.recording.case != case or other.recording.sha256 == sample.recording.sha256:
            raise Refusal("The other recording must be a different one, from this case.")
    if corpus:
        criteria = reference_voices.of_same_sex(sample, corpus, criteria)
        reference_voices.require_usable(case, corpus, criteria)
    copy = case.disguised_copies.create(
        sample=sample,
        settings=asdict(settings),
        corpus=corpus,
        criteria=list(criteria),
        other=other,
        created_by=actor,
    )

    def queued(kind: str, title: str, after: Job | None = None) -> Job:
        brief = sample.recording.triage[sample.channel]["duration_s"] < BRIEF_S
        queue = Job.Queue.SHORT if brief and not after else Job.Queue.LONG
        return enqueue(kind, title, actor=actor, queue=queue, case=case, after=after, copy=copy.pk)

    copy.job = queued("disguise", "Disguise a voice")
    if corpus:
        copy.recognition_job = queued("recognise_disguise", "Measure a disguise", copy.job)
    copy.save()
    audit.record(
        actor,
        "disguise.make",
        f"asked for disguised copy {copy.pk} of recording {sample.recording_id}",
        case=case,
        changes={name: (None, value) for name, value in copy.settings.items()},
    )
    return copy


def open_copy(user: User, copy_id: int) -> DisguisedCopy:
    case, copy = access.get_in_case(user, DisguisedCopy, copy_id)
    blinding.require_recording(user, copy.sample.recording)
    if copy.other:
        blinding.require_result(user, case)
    return copy


def preview(user: User, sample: Sample, settings: Disguise) -> Sound:
    """The sample's first few seconds from where its speech starts."""
    from analysis.audio.decode import read

    case = case_of(sample.recording)
    access.require(user, case, "read")
    blinding.require_recording(user, sample.recording)
    sheet = sample.recording.triage[sample.channel]
    start_s = sheet["speech"][0][0] if sheet["speech"] else 0.0
    spans = first_s(sample.spans or [Span(start_s, sheet["duration_s"])], PREVIEW_S)
    source = replace(sample.source(), spans=tuple(spans))

    def excerpt() -> Arrays:
        sound = read(source)
        return {"samples": sound.samples, "rate_hz": np.array(sound.rate_hz)}

    kept = feature_cache().get(source, "disguise preview", excerpt)
    sentence = f"listened to a disguise preview of recording {sample.recording_id}"
    audit.record_read(user, "disguise.preview", sentence, case=case)
    rate_hz = int(kept["rate_hz"])
    return Sound(disguise(kept["samples"], rate_hz, settings), rate_hz)
