"""The lab's reports as a whole: where each case's review stands, and what has been issued."""

from collections.abc import Iterator

from django.db.models import Max, QuerySet

from cases.models.audit import AuditEvent
from cases.models.case import Case
from cases.models.report import ReportVersion
from cases.reports.issuing import seal


def _issued() -> QuerySet[ReportVersion]:
    return ReportVersion.objects.filter(state=ReportVersion.State.ISSUED)


def newest_versions() -> QuerySet[ReportVersion]:
    """The newest report version of every case."""
    by_case = ReportVersion.objects.order_by().values("case")
    newest = by_case.annotate(newest=Max("id")).values("newest")
    return ReportVersion.objects.filter(pk__in=newest)


def is_issued(case: Case) -> bool:
    return _issued().filter(case=case).exists()


def damage() -> Iterator[str]:
    """A chain cut short is still a whole chain: only the heads in issued reports can tell."""
    for version in _issued().iterator(chunk_size=50):
        name = f"version {version.number} of the report in case {version.case_id}"
        events = AuditEvent.objects.filter(case_id=version.case_id, action="report.issue")
        head = AuditEvent.objects.filter(sha256=version.audit_head_sha256)
        if not head.filter(id=version.audit_head_id or 0).exists():
            yield (
                f"The audit trail has been cut or rewritten: it lacks event "
                f"{version.audit_head_id}, the head printed in {name}."
            )
        elif seal(version) not in [event.facts for event in events]:
            yield f"The audit trail has no record of issuing {name} as it now stands."
