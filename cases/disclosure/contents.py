"""What goes into a case's bundle, under which names."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from analysis.comparison.trials import trials_csv
from analysis.conditions.recipe import Recipe
from analysis.errors import Refusal
from analysis.tables import csv_text
from cases import audit, storage
from cases.disclosure import layout
from cases.disclosure.tables import Tables, case_tables
from cases.models.audit import AuditEvent
from cases.models.case import Case
from cases.models.recording import Recording
from cases.reports import drafting, issuing, status

# A name in the bundle, and its bytes or its place in the store.
Entry = tuple[str, bytes | Path]

README = """\
{synthetic}Disclosure bundle for case {reference}

To check every hash and recompute each likelihood ratio, on any installation of fvclab:

    fvclab reproduce THIS-FILE.zip

manifest.json  the SHA-256 of every other file
exhibits/      the recordings, byte for byte as they were received
reports/       each issued version, and the newest draft if it is not issued
records/       the case's rows, one file a table: propositions, mark-up, listening forms, settings,
               every run, every version of the report and its review. A form that its rater has
               not locked yet is left out. Channels count from 0.
runs/          each completed run's inputs, settings and scores, and its validation trials
populations/   who is in each population{audio}
files/         other files that the records or the runs name by hash
audit/         this case's audit events. The links between them pass through other cases' events,
               so each event can be checked here, but not that none is missing.
"""


def as_json(value: object) -> bytes:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False, indent=1).encode()


def entries(case: Case, *, with_population: bool) -> list[Entry]:
    """Call it under the case's lock, so that all of it is of one moment."""
    tables, runs = case_tables(case), list(layout.KINDS[case.kind].runs(case))
    readme = README.format(
        synthetic=f"{status.SYNTHETIC}\n\n" if case.synthetic else "",
        reference=case.reference,
        audio=", with their audio" if with_population else ". Their audio is not included.",
    )
    listed: list[Entry] = [
        ("README.txt", readme.encode()),
        *((f"exhibits/{r.pk}-{r.role}-{_safe(r.filename)}", r.path) for r in case.recordings.all()),
        *_issued(case),
        *(
            (f"records/{model._meta.model_name}.json", as_json(rows))
            for model, rows in tables.items()
        ),
        *((f"{layout.RUNS}run-{run['number']}.json", as_json(run)) for run in runs),
        *_trials(case),
        *_populations(case, with_population),
        (layout.AUDIT, as_json(list(_events(case)))),
    ]
    named = {*_files_named(tables), *_clips(runs)} - {
        c.name for _, c in listed if isinstance(c, Path)
    }
    # A saved recipe can take its noise from another case's exhibit, which must stay behind.
    foreign = Recording.objects.filter(sha256__in=named)
    foreign = foreign.exclude(case=None) if with_population else foreign
    named -= set(foreign.values_list("sha256", flat=True))
    return [*listed, *((f"files/{sha256}", storage.path(sha256)) for sha256 in sorted(named))]


def draft_entries(case: Case) -> Iterator[Entry]:
    version = drafting.newest(case)
    if version and not version.issued_at:
        # A draft that no font can print is still in the records.
        with suppress(Refusal):
            content = issuing.render(status.with_status(version), version.created_at, "pdf")
            yield f"reports/version-{version.number}-draft.pdf", content


def _suffix(filename: str) -> str:
    suffix = PurePosixPath(filename).suffix
    return suffix if suffix[1:].isalnum() and suffix.isascii() and len(suffix) <= 6 else ""


def _safe(filename: str) -> str:
    """A name that every file system unpacks unchanged. The records hold the true one."""
    stem = filename.removesuffix(_suffix(filename)).encode("ascii", "ignore").decode()
    return issuing.file_stem(stem, "recording") + _suffix(filename)


def _issued(case: Case) -> Iterator[Entry]:
    for version in case.report_versions.exclude(issued_at=None).defer("document"):
        yield f"reports/version-{version.number}.pdf", storage.path(version.pdf_sha256)
        yield f"reports/version-{version.number}.docx", storage.path(version.docx_sha256)


def _trials(case: Case) -> Iterator[Entry]:
    for row in case.comparisons.filter(result__isnull=False):
        assert row.result
        for number, validation in enumerate(row.result["validations"], 1):
            name = f"{layout.RUNS}run-{row.number}-trials-{number}.csv"
            yield name, trials_csv(validation).encode("utf-8-sig")


def _populations(case: Case, with_audio: bool) -> Iterator[Entry]:
    """Each as a manifest that the commands can read."""
    audio = {}
    for population in case.populations.all():
        members = population.members()
        traits = sorted({name for member in members for name in member.metadata})
        rows = []
        for member in members:
            source = member.source
            file = f"audio/{source.sha256}{_suffix(source.name)}"
            audio[f"populations/{file}"] = source.path
            channel = "" if source.channel is None else source.channel + 1
            rows.append(
                [
                    file,
                    member.speaker,
                    member.session,
                    channel,
                    member.condition or "",
                    *(member.metadata.get(name, "") for name in traits),
                ]
            )
        text = csv_text(["file", "speaker", "session", "channel", "condition", *traits], rows)
        yield f"populations/population-{population.pk}.csv", text.encode("utf-8-sig")
    if with_audio:
        yield from audio.items()


def _events(case: Case) -> Iterator[dict[str, Any]]:
    events = AuditEvent.objects.filter(case_id=case.pk).select_related("detail").order_by("id")
    for event in events:
        detail = [event.detail.salt, event.detail.changes] if hasattr(event, "detail") else None
        yield {"event": audit.hashed_fields(event), "sha256": event.sha256, "detail": detail}


def _files_named(tables: Tables) -> Iterator[str]:
    for model, column in storage.references():
        yield from (row[column] for row in tables.get(model, ()) if row.get(column))


def _clips(runs: list[dict[str, Any]]) -> Iterator[str]:
    for recipe in (recipe for run in runs for recipe in run["recipes"]):
        hashes = (clip.sha256 for clip in Recipe.from_json(recipe).clips)
        yield from (sha256 for sha256 in hashes if storage.path(sha256).exists())
