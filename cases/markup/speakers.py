"""From speaker tiers to the sample that is compared, and asking for a proposal of those tiers."""

from django.db import transaction

from analysis.audio.decode import checked_channel
from analysis.errors import Refusal
from analysis.spans import Span, subtract
from analysis.tables import quoted
from cases import access, audit, blinding, samples
from cases.jobs.ledger import enqueue
from cases.markup import revisions
from cases.markup.document import StoredTier
from cases.models.job import Job
from cases.models.markup import Markup, SpeakerProposal
from cases.models.recording import Recording, Sample
from cases.models.user import User
from cases.recordings import case_of

MOST_SPEAKERS = 8
SHORT_JOB_S = 600
SLIVER_S = 0.001


def net_spans(tiers: list[StoredTier], name: str, *, with_overlap: bool = False) -> list[Span]:
    """A tier's stretches, less what is left out and, unless asked, where another person speaks."""
    away = [Markup.Kind.EXCLUSION] + ([] if with_overlap else [Markup.Kind.SPEAKER])
    own, holes = [], []
    for tier in tiers:
        spans = [Span(start_s, end_s) for start_s, end_s, _ in tier["items"]]
        if tier["name"] == name:
            own += spans
        elif tier["kind"] in away:
            holes += spans
    return [span for span in subtract(own, holes) if span.duration_s > SLIVER_S]


def tier_behind(sample: Sample, tiers: list[StoredTier]) -> str | None:
    """The speaker tier that would give this very sample now, if there is one."""
    for tier in tiers:
        for with_overlap in (False, True) if tier["kind"] == Markup.Kind.SPEAKER else ():
            spans = net_spans(tiers, tier["name"], with_overlap=with_overlap)
            offsets = [[round(time_s * sample.rate_hz) for time_s in span] for span in spans]
            if offsets and offsets == sample.offsets:
                return tier["name"]
    return None


@transaction.atomic
def use_as_sample(
    actor: User | None,
    recording: Recording,
    name: str,
    *,
    channel: int,
    version: int,
    with_overlap: bool = False,
) -> Sample:
    markup = revisions.begin_edit(actor, recording, version)
    tiers = markup.tiers if markup else []
    is_speaker = any(t["name"] == name and t["kind"] == Markup.Kind.SPEAKER for t in tiers)
    spans = net_spans(tiers, name, with_overlap=with_overlap)
    # To `mark_sample`, no stretches would mean the whole recording.
    if not (markup and is_speaker and spans):
        raise Refusal(f"No speech is left for the speaker {quoted(name)}. Mark some first.")
    sample = samples.mark_sample(actor, recording, channel=channel, spans=spans)
    recording.markups.filter(pk=markup.pk).update(sealed=True)
    sentence = (
        f"took revision {sample.revision} of the speaker in recording {recording.pk} "
        f"from revision {markup.revision} of its mark-up"
    )
    audit.record(actor, "markup.use", sentence, case=recording.case, changes={"tier": (None, name)})
    return sample


@transaction.atomic
def propose(
    actor: User | None, recording: Recording, *, channel: int, speakers: int
) -> SpeakerProposal:
    access.begin_change(actor, case_of(recording))
    blinding.require_recording(actor, recording)
    is_short = revisions.duration_s(recording) < SHORT_JOB_S
    checked_channel(channel, len(recording.triage), recording.filename)
    if not 1 <= speakers <= MOST_SPEAKERS:
        raise Refusal(f"Give a number of speakers from 1 to {MOST_SPEAKERS}.")
    proposal = recording.speaker_proposals.create(channel=channel, speakers=speakers)
    proposal.job = enqueue(
        "propose_speakers",
        "Propose who speaks when",
        actor=actor,
        queue=Job.Queue.SHORT if is_short else Job.Queue.LONG,
        case=recording.case,
        proposal=proposal.pk,
    )
    proposal.save(update_fields=["job"])
    sentence = f"asked for a proposal of who speaks when in recording {recording.pk}"
    audit.record(actor, "markup.propose", sentence, case=recording.case, speakers=speakers)
    return proposal
