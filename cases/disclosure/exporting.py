"""Asking for a case's disclosure bundle, packing it, and handing it out."""

import hashlib
import zipfile
from pathlib import Path

from django.db import transaction
from django.utils import timezone

from analysis.errors import Refusal
from analysis.runtime import Progress
from analysis.sources import file_sha256
from cases import access, audit, selftest, storage
from cases.disclosure import contents, layout
from cases.jobs.ledger import enqueue
from cases.models.case import Case
from cases.models.job import Job
from cases.models.report import Bundle
from cases.models.user import User
from cases.reports import drafting, issuing


@transaction.atomic
def request_bundle(actor: User | None, case: Case, *, with_population: bool = False) -> Bundle:
    """A closed case can be disclosed too."""
    access.begin_change(actor, case, "read")
    drafting.require_sight(actor, case)
    if case.state == Case.State.DISPOSED:
        raise Refusal("This case has been disposed of, so there is nothing to export.")
    if case.bundles.filter(job__state__in=Job.UNFINISHED).exists():
        raise Refusal("This case is being exported now. Wait for that to finish.")
    job = enqueue("export_case", "Export a case", actor=actor, queue=Job.Queue.LONG, case=case)
    bundle = case.bundles.create(with_population=with_population, job=job, created_by=actor)
    audio = "with" if with_population else "without"
    sentence = f"exported the case as bundle {bundle.pk}, {audio} the population's audio"
    audit.record(actor, "bundle.export", sentence, case=case)
    return bundle


def pack(bundle: Bundle, progress: Progress) -> storage.Stored:
    case = bundle.case
    with transaction.atomic():
        access.lock(case)
        entries = contents.entries(case, with_population=bundle.with_population)
        head_id, head_sha256 = audit.head()
    entries += contents.draft_entries(case)
    manifest = {
        "format": layout.FORMAT,
        "reference": case.reference,
        "kind": case.kind,
        "synthetic": case.synthetic,
        "with_population": bundle.with_population,
        "exported_at": timezone.now(),
        "audit_head": {"id": head_id, "sha256": head_sha256},
        "versions": selftest.versions(),
    }
    files = {}
    with storage.scratch_folder() as folder, (folder / "bundle.zip").open("w+b") as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as packed:
            for done, (name, content) in enumerate(entries):
                progress("Packing the files", done / len(entries))
                files[name] = _add(packed, name, content)
            _add(packed, layout.MANIFEST, contents.as_json(manifest | {"files": files}))
        file.seek(0)
        return storage.store(file)


def _add(packed: zipfile.ZipFile, name: str, content: bytes | Path) -> str:
    if isinstance(content, bytes):
        packed.writestr(name, content)
        return hashlib.sha256(content).hexdigest()
    if not content.exists() or file_sha256(content) != content.name:
        raise Refusal(f"The stored copy of {name} is missing or altered. Ask a manager to verify.")
    packed.write(content, name, zipfile.ZIP_STORED)
    return content.name


def open_bundle(user: User, bundle_id: int) -> tuple[Path, str]:
    """Its place in the store and the name to give it. The download is recorded."""
    case, bundle = access.get_in_case(user, Bundle, bundle_id)
    drafting.require_sight(user, case)
    if not bundle.sha256:
        raise Refusal("That export has not finished. Wait for it, or export the case again.")
    sentence = f"downloaded bundle {bundle.pk}"
    audit.record(user, "bundle.download", sentence, case=case, sha256=bundle.sha256)
    name = f"{issuing.file_stem(case.reference)}-disclosure-{bundle.pk}.zip"
    return storage.path(bundle.sha256), name
