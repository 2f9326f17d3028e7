"""What a version says of itself: its banners, its footer and the facts under its title."""

from cases.models.report import ReportVersion
from cases.reports import frozen
from cases.reports.document import Facts, Section, Span, Text, day, minute

SYNTHETIC = "SYNTHETIC VOICES: a demonstration. Nothing here is evidence about any person."
NOT_ISSUED = "DRAFT: this version has not been issued and must not be relied on."


def with_status(version: ReportVersion) -> frozen.Json:
    """The document as it prints now. An issued one holds its status, which no longer changes."""
    document = version.document
    if "status" in document:
        return document
    issued_at = version.issued_at
    approved = issued_at or version.state == ReportVersion.State.APPROVED
    approval = version.reviews.last() if approved else None
    when = f"issued {minute(issued_at)}" if issued_at else f"drafted {minute(version.created_at)}"
    head: Text = (
        [
            f"Event {version.audit_head_id:,}, SHA-256\n",
            Span(version.audit_head_sha256, style="code"),
        ]
        if issued_at
        else []
    )
    facts = Facts(
        [
            ("Case", document["reference"]),
            ("Matter", document["case_title"]),
            ("Expert", document["author"]),
            ("Version", f"{version.number}, {when}"),
            ("Reviewed by", f"{approval.reviewer}, {day(approval.created_at)}" if approval else ""),
            ("Audit trail's head", head),
        ]
    )
    return stamped(document, facts, str(version), draft=not issued_at)


def stamped(document: frozen.Json, facts: Facts, edition: str, *, draft: bool) -> frozen.Json:
    return document | {
        "status": frozen.plain_section(Section("", [facts]))["blocks"][0]["rows"],
        "banners": [SYNTHETIC] * document["synthetic"] + [NOT_ISSUED] * draft,
        "footer": f"{document['reference']} · {edition}",
    }
