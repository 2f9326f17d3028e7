"""Importing a reference corpus: checked first, then stored whole or not at all."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from django.db import transaction
from django.db.models import QuerySet

from analysis.errors import Refusal
from analysis.labels.tiers import Tier
from analysis.phonetics.segments import is_transcript
from analysis.runtime import Progress, quiet
from analysis.sources import Member
from cases import access, audit, storage
from cases.jobs.ledger import enqueue
from cases.models.case import Case
from cases.models.corpus import Corpus, CorpusEntry, Speaker
from cases.models.job import Job
from cases.models.markup import Markup
from cases.models.recording import Recording
from cases.models.user import User

SHOWN_PROBLEMS = 200


def ready_corpora() -> QuerySet[Corpus]:
    return Corpus.objects.filter(state=Corpus.State.READY)


def corpora_for(case: Case) -> QuerySet[Corpus]:
    """Synthetic voices serve only a synthetic case."""
    return ready_corpora() if case.synthetic else ready_corpora().filter(synthetic=False)


def entries_of(corpus: Corpus) -> QuerySet[CorpusEntry]:
    return CorpusEntry.objects.filter(speaker__corpus=corpus).select_related("speaker", "recording")


def census(members: Sequence[Member]) -> dict[str, int]:
    sessions = defaultdict(set)
    for member in members:
        sessions[member.speaker].add(member.session)
    return {
        "recordings": len(members),
        "speakers": len(sessions),
        "speakers_with_two_sessions": sum(len(found) > 1 for found in sessions.values()),
    }


def check(
    path: Path, *, confine_to: Path | None = None, progress: Progress = quiet
) -> tuple[list[Member], dict[str, Any]]:
    """A manifest's or folder tree's members, and a preview with every problem found."""
    from analysis.audio.decode import probe
    from analysis.manifest import read_manifest
    from analysis.phonetics.annotation import sidecar_tiers

    progress("Reading the list of recordings", 0)
    manifest = read_manifest(path, confine_to=confine_to)
    problems = [f"Row {p.line}: {p.text}" if p.line else p.text for p in manifest.problems]
    members = list(manifest.members)
    for index, member in enumerate(manifest.members):
        progress("Checking the audio", index / len(members))
        try:
            probe(member.source.path, member.source.name)
            source = replace(member.source, tiers=sidecar_tiers(member.source.path))
            members[index] = replace(member, source=source)
        except Refusal as refusal:
            problems.append(str(refusal))
    return members, census(members) | {
        "problems": problems[:SHOWN_PROBLEMS],
        "problem_count": len(problems),
        "rows": [[m.source.name, m.speaker, m.session, dict(m.metadata)] for m in members[:10]],
    }


def store_files(path: Path, *, progress: Progress, confine_to: Path | None = None) -> list[Member]:
    """Check a corpus and copy its files into the store, ready for `register`."""
    members, preview = check(path, confine_to=confine_to, progress=progress)
    if count := preview["problem_count"]:
        more = f" There are {count - 1} more problems." if count > 1 else ""
        raise Refusal(f"{preview['problems'][0]}{more} Nothing was imported.")
    for index, member in enumerate(members):
        progress("Storing the recordings", index / len(members))
        with member.source.path.open("rb") as file:
            storage.store(file, expected_sha256=member.source.sha256)
    return members


@transaction.atomic
def register(actor: User | None, corpus: Corpus, members: Sequence[Member]) -> None:
    codes = sorted({member.speaker for member in members})
    if long := [name for m in members for name in (m.speaker, m.session) if len(name) > 200]:
        raise Refusal(f"The speaker or session “{long[0][:40]}…” is over 200 characters long.")
    corpus.state, corpus.preview = Corpus.State.READY, census(members)
    corpus.save()
    rows = Speaker.objects.bulk_create(Speaker(corpus=corpus, code=code) for code in codes)
    speakers = dict(zip(codes, rows, strict=True))
    recordings = Recording.objects.bulk_create(
        Recording(
            role=Recording.Role.REFERENCE,
            filename=member.source.name[-255:],
            sha256=member.source.sha256,
            size_bytes=storage.path(member.source.sha256).stat().st_size,
            uploaded_by=actor,
        )
        for member in members
    )
    CorpusEntry.objects.bulk_create(
        CorpusEntry(
            speaker=speakers[member.speaker],
            recording=recording,
            session=member.session,
            channel=member.source.channel,
            condition=member.condition or "",
            metadata=dict(member.metadata),
        )
        for member, recording in zip(members, recordings, strict=True)
    )
    Markup.objects.bulk_create(
        _markup(recording, member.source.tiers)
        for member, recording in zip(members, recordings, strict=True)
        if member.source.tiers
    )
    sentence = f"imported corpus {corpus.pk}: {len(members)} recordings of {len(codes)} speakers"
    audit.record(actor, "corpus.import", sentence, changes={"name": (None, corpus.name)})


def _markup(recording: Recording, tiers: Sequence[Tier]) -> Markup:
    """A label file beside a reference recording becomes its mark-up."""
    stored = [
        {
            "name": tier.name,
            "kind": Markup.Kind.TRANSCRIPT if is_transcript(tier) else Markup.Kind.NOTE,
            "items": [[item.start_s, item.end_s, item.text] for item in tier.items],
        }
        for tier in tiers
    ]
    summary = "Imported with the corpus"
    return Markup(recording=recording, revision=1, version=1, tiers=stored, summary=summary)


def import_path(
    path: Path, *, name: str, licence: str, synthetic: bool = False, progress: Progress = quiet
) -> Corpus:
    """Import a manifest or folder tree that is already on the server."""
    corpus = Corpus(name=name, licence=licence, synthetic=synthetic)
    register(None, corpus, store_files(path, progress=progress))
    return corpus


def upload_zip(actor: User, file: IO[bytes], *, name: str, licence: str) -> Corpus:
    """Keep a zip and have it checked. Nothing is imported until `confirm_import`."""
    access.require_staff(actor)
    stored = storage.store(file)
    with transaction.atomic():
        corpus = Corpus.objects.create(
            name=name, licence=licence, archive_sha256=stored.sha256, created_by=actor
        )
        _queue(actor, corpus, "check_corpus", "Check a corpus")
        audit.record(actor, "corpus.upload", f"uploaded corpus {corpus.pk}", sha256=stored.sha256)
    return corpus


@transaction.atomic
def confirm_import(actor: User, corpus: Corpus) -> None:
    access.require_staff(actor)
    corpus.refresh_from_db(from_queryset=Corpus.objects.select_for_update())
    if not can_import(corpus):
        raise Refusal("Only a corpus that was checked and has no problems can be imported.")
    corpus.state = Corpus.State.IMPORTING
    _queue(actor, corpus, "import_corpus", "Import a corpus")
    audit.record(actor, "corpus.confirm", f"confirmed the import of corpus {corpus.pk}")


def is_idle_draft(corpus: Corpus) -> bool:
    return corpus.state != Corpus.State.READY and not (corpus.job and corpus.job.unfinished)


def can_import(corpus: Corpus) -> bool:
    return is_idle_draft(corpus) and corpus.preview.get("problem_count") == 0


@transaction.atomic
def discard(actor: User, corpus: Corpus) -> None:
    """Drop an upload that was never imported."""
    access.require_staff(actor)
    corpus.refresh_from_db(from_queryset=Corpus.objects.select_for_update())
    if not is_idle_draft(corpus):
        raise Refusal("Only an upload that is not imported, nor being worked on, can be discarded.")
    audit.record(actor, "corpus.discard", f"discarded the upload of corpus {corpus.pk}")
    drop_archive(corpus)
    corpus.delete()


def drop_archive(corpus: Corpus) -> None:
    sha256, corpus.archive_sha256 = corpus.archive_sha256, ""
    corpus.save(update_fields=["archive_sha256"])
    if not storage.in_use(sha256):
        transaction.on_commit(lambda: storage.path(sha256).unlink(missing_ok=True))


def _queue(actor: User, corpus: Corpus, kind: str, title: str) -> None:
    corpus.job = enqueue(kind, title, actor=actor, queue=Job.Queue.BULK, corpus=corpus.pk)
    corpus.save()
