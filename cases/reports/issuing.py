"""Issuing an approved version, and handing out any version as a page, a PDF or a DOCX."""

import io
import re
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from analysis.cache import digest
from analysis.errors import Refusal
from cases import access, audit, storage
from cases.models.report import Opinion, ReportVersion
from cases.models.user import User
from cases.reports import drafting, frozen, pdf, review, status

CONTENT_TYPES = {
    "pdf": "application/pdf",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}
State = ReportVersion.State


def render(document: frozen.Json, made_at: datetime, kind: str) -> bytes:
    from cases.reports import word

    return (pdf if kind == "pdf" else word).render(document, made_at)


def issue(actor: User | None, version: ReportVersion) -> None:
    """Freeze the document with the audit chain's head in it, and keep its files for good."""
    access.require(actor, version.case, "work")
    drafting.require_sight(actor, version.case)
    final = ReportVersion.objects.get(pk=version.pk)
    review.require_state(final, State.APPROVED)
    review.require_ready(final)
    approval = final.reviews.last()
    final.audit_head_id, final.audit_head_sha256 = audit.head()
    final.state, final.issued_at = State.ISSUED, timezone.now()
    final.document = status.with_status(final)
    # Printing takes seconds, so it is done before the lock, and the checks again under it.
    files = {kind: render(final.document, final.issued_at, kind) for kind in CONTENT_TYPES}
    with transaction.atomic():
        review.begin_step(actor, version, "work", State.APPROVED)
        review.require_ready(version)
        if version.reviews.last() != approval:
            raise Refusal(f"{version} was reviewed again just now. Read the review, then issue it.")
        final.pdf_sha256 = storage.store(io.BytesIO(files["pdf"])).sha256
        final.docx_sha256 = storage.store(io.BytesIO(files["docx"])).sha256
        final.save()
        # That reason belongs to this amendment. The next one needs its own.
        Opinion.objects.filter(case=final.case).update(amendment="")
        audit.record(
            actor,
            "report.issue",
            f"issued version {final.number} of the report",
            case=final.case,
            changes={"state": (State.APPROVED, State.ISSUED)},
            **seal(final),
        )
    version.refresh_from_db()


def seal(version: ReportVersion) -> dict[str, str | int | None]:
    """What the event of issue records, so that a later change to the version shows."""
    names = ("number", "audit_head_id", "audit_head_sha256", "pdf_sha256", "docx_sha256")
    return {name: getattr(version, name) for name in names} | {
        "document_sha256": digest(version.document)
    }


def _require_drafted(actor: User | None, version: ReportVersion) -> None:
    access.require(actor, version.case, "read")
    drafting.require_sight(actor, version.case)
    if version.document is None:
        raise Refusal(f"{version} has not been drafted yet. Wait for it.")


def read(actor: User | None, version: ReportVersion) -> frozen.Json:
    _require_drafted(actor, version)
    sentence = f"read version {version.number} of the report"
    audit.record_read(actor, "report.read", sentence, case=version.case)
    return status.with_status(version)


def export(actor: User | None, version: ReportVersion, kind: str) -> tuple[bytes, str, str]:
    """The file, its name and its content type. An issued version gives the very bytes issued."""
    _require_drafted(actor, version)
    if kind not in CONTENT_TYPES:
        raise Refusal("A report comes as “pdf” or “docx”.")
    if version.state == State.ISSUED:
        content = storage.path(getattr(version, f"{kind}_sha256")).read_bytes()
    else:
        content = render(status.with_status(version), version.created_at, kind)
    sentence = f"downloaded version {version.number} of the report as {kind.upper()}"
    audit.record(actor, "report.download", sentence, case=version.case)
    draft = "" if version.state == State.ISSUED else "-draft"
    name = f"{file_stem(version.document['reference'])}-report-v{version.number}{draft}.{kind}"
    return content, name, CONTENT_TYPES[kind]


def file_stem(typed: str, default: str = "case") -> str:
    return re.sub(r"[^\w-]+", "-", typed).strip("-")[:60] or default
