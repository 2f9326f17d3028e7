"""Searching a corpus for a sample's speaker, and checking a corpus's own labels."""

from collections.abc import Sequence

from django.db import transaction

from analysis.errors import Refusal
from analysis.long_term import NARROW_BELOW_HZ
from cases import access, audit, blinding, reference_voices
from cases.jobs.ledger import enqueue
from cases.models.corpus import Corpus
from cases.models.job import Job
from cases.models.recording import Sample
from cases.models.search import LabelCheck, Search
from cases.models.user import User
from cases.recordings import case_of


@transaction.atomic
def request_search(
    actor: User | None, sample: Sample, corpus: Corpus, criteria: Sequence[str] = ()
) -> Search:
    case = case_of(sample.recording)
    access.begin_change(actor, case)
    blinding.require_result(actor, case)
    reference_voices.require_usable(case, corpus, criteria)
    search = case.searches.create(
        sample=sample, corpus=corpus, criteria=list(criteria), created_by=actor
    )
    # The first search of a corpus enrols it, which must not hold up the short jobs.
    enrolled = LabelCheck.objects.filter(corpus=corpus, result__isnull=False).exists()
    queue = Job.Queue.SHORT if enrolled and _is_wide(sample) else Job.Queue.LONG
    search.job = enqueue(
        "search", "Search a corpus", actor=actor, queue=queue, case=case, search=search.pk
    )
    search.save()
    audit.record(
        actor,
        "search.run",
        f"searched corpus {corpus.pk} for the speaker in recording {sample.recording_id}",
        case=case,
        changes={"criteria": (None, search.criteria)} if criteria else None,
        search=search.pk,
    )
    return search


def open_search(user: User, search_id: int) -> Search:
    case, search = access.get_in_case(user, Search, search_id)
    blinding.require_result(user, case)
    return search


@transaction.atomic
def request_label_check(actor: User | None, corpus: Corpus) -> LabelCheck:
    access.require_staff(actor)
    if corpus.label_checks.filter(job__state__in=Job.UNFINISHED).exists():
        raise Refusal("This corpus is being checked already.")
    check = corpus.label_checks.create()
    title = "Check a corpus's speaker labels"
    check.job = enqueue("check_labels", title, actor=actor, queue=Job.Queue.BULK, check=check.pk)
    check.save()
    audit.record(actor, "corpus.check", f"asked for a check of the speakers in corpus {corpus.pk}")
    return check


def _is_wide(sample: Sample) -> bool:
    """Whether the sample can be searched for in the band that the label check enrolled."""
    return (sample.recording.triage[sample.channel]["bandwidth_hz"] or 0) >= NARROW_BELOW_HZ
