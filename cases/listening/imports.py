"""Importing reference speakers' ratings and counts: previewed first, then whole or not at all."""

from collections import defaultdict
from pathlib import Path, PureWindowsPath
from typing import IO, Any

from django.db import transaction
from django.utils import timezone

from analysis import limits
from analysis.auditory import tables, vpa
from analysis.errors import Refusal
from cases import access, audit, corpora, storage
from cases.listening import protocols, variables
from cases.models.corpus import Corpus
from cases.models.listening import Assessment, RatingTable
from cases.models.user import User

MOST_BYTES = 8 * 2**20
SHOWN_ROWS = 10


def add_table(
    actor: User | None,
    corpus: Corpus,
    file: IO[bytes],
    *,
    filename: str,
    kind: str,
    protocol: str = vpa.DEFAULT,
    empty: str = "",
) -> RatingTable:
    """Keep a table and check it. Nothing counts until `confirm`."""
    access.require_staff(actor)
    name = PureWindowsPath(filename).name[-255:]
    if kind not in RatingTable.Kind.values:
        raise Refusal("Say whether the table holds ratings or counts.")
    if file.seek(0, 2) > MOST_BYTES:
        raise Refusal(f"{name} is over the limit of {limits.size_text(MOST_BYTES)}. Split it.")
    table = RatingTable(
        corpus=corpus, kind=kind, filename=name, empty_means=empty, created_by=actor
    )
    table.protocol_version = protocols.stored(protocol)
    with storage.scratch_folder() as folder:
        file.seek(0)
        (folder / "table").write_bytes(file.read())
        table.preview = _preview(table, _read(table, folder / "table"))
    file.seek(0)
    table.sha256 = storage.store(file).sha256
    with transaction.atomic():
        table.save()
        sentence = f"uploaded table {table.pk} of {kind} for corpus {corpus.pk}"
        changes = {"file": (None, name)}
        audit.record(actor, "ratings.upload", sentence, changes=changes, sha256=table.sha256)
    return table


def _read(table: RatingTable, path: Path) -> tables.Reading:
    sessions = defaultdict(set)
    for code, session in corpora.entries_of(table.corpus).values_list("speaker__code", "session"):
        sessions[code].add(session)
    if table.kind == RatingTable.Kind.COUNTS:
        reading = tables.read_counts(
            path, table.filename, variables.all_variables().values(), sessions
        )
    else:
        protocol = table.protocol_version.protocol
        reading = tables.read_ratings(
            path, table.filename, protocol, sessions, empty=table.empty_means
        )
    if not (reading.sheets or reading.problems):
        reading.problems.append(f"{table.filename} holds no {table.kind}. Fill in its cells.")
    return reading


def _preview(table: RatingTable, reading: tables.Reading) -> dict[str, Any]:
    protocol, named = table.protocol_version.protocol, variables.all_variables()
    rows = []
    for who, sheet in list(reading.sheets.items())[:SHOWN_ROWS]:
        found = [f"{protocol.setting(k).title} {d}" for k, d in sheet.degrees.items() if d]
        if neutral := len(sheet.degrees) - len(found):
            found.append(f"{neutral} neutral")
        for key, variants in sheet.counts.items():
            counted = ", ".join(f"{n} {variant}" for variant, n in variants.items())
            found.append(f"{named[key].name}: {counted or 'none'}")
        rows.append([*who, "; ".join(found)])
    rated = {key for sheet in reading.sheets.values() for key in sheet.degrees}
    return {
        "speakers": len({speaker for speaker, _, _ in reading.sheets}),
        "forms": len(reading.sheets),
        "rows": rows,
        "ignored_columns": reading.ignored_columns,
        "missing_settings": [
            s.title for s in protocol.settings if rated and s.key not in rated and not s.optional
        ],
        "problems": reading.problems[: corpora.SHOWN_PROBLEMS],
        "problem_count": len(reading.problems),
    }


@transaction.atomic
def confirm(actor: User | None, table: RatingTable) -> None:
    access.require_staff(actor)
    audit.lock_chain()
    table.refresh_from_db()
    imported = table.corpus.rating_tables.filter(state=RatingTable.State.IMPORTED)
    if imported.filter(sha256=table.sha256, kind=table.kind).exists():
        raise Refusal("This very file is imported already. Withdraw that import first.")
    if table.state != RatingTable.State.PREVIEW:
        raise Refusal("This table was withdrawn. Upload it again.")
    reading = _read(table, storage.path(table.sha256))
    if reading.problems:
        raise Refusal(f"{reading.problems[0]} Nothing was imported.")
    speakers = {speaker.code: speaker for speaker in table.corpus.speakers.all()}
    now = timezone.now()
    Assessment.objects.bulk_create(
        Assessment(
            speaker=speakers[code],
            session=session,
            table=table,
            rater_name=rater,
            state=Assessment.State.LOCKED,
            protocol_version=table.protocol_version,
            ratings={key: {"degree": degree} for key, degree in sheet.degrees.items()},
            counts=sheet.counts,
            speech_s=sheet.speech_s,
            blind_to_raters=bool(rater),
            locked_at=now,
        )
        for (code, session, rater), sheet in reading.sheets.items()
    )
    table.state = RatingTable.State.IMPORTED
    table.save(update_fields=["state"])
    sentence = (
        f"imported table {table.pk}: {len(reading.sheets)} forms for corpus {table.corpus_id}"
    )
    audit.record(actor, "ratings.import", sentence, sha256=table.sha256)


@transaction.atomic
def withdraw(actor: User, table: RatingTable, *, reason: str) -> None:
    """Stop using an imported table. Its rows stay on record."""
    access.require_staff(actor)
    if table.created_by != actor:
        access.require_manager(actor)
    if not reason.strip():
        raise Refusal("Say why this table is withdrawn.")
    table.assessments.update(state=Assessment.State.ABANDONED)
    table.state = RatingTable.State.WITHDRAWN
    table.save(update_fields=["state"])
    changes = {"reason": (None, reason)}
    audit.record(actor, "ratings.withdraw", f"withdrew table {table.pk}", changes=changes)
