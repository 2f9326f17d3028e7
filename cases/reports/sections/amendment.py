"""Which issued version this one replaces, and why."""

from cases.reports.document import Paragraph, Record, Section, Text, day, paragraphs
from cases.reports.draft import Draft

ORDER = 5
IN_SHORT_REPORT = True


def build(draft: Draft) -> Section | None:
    old = draft.amends
    if not (old and old.issued_at):
        return None
    record = Record.at(f"Version {old.number} of this report", "report_version", old.pk)
    replaces: Text = [
        "This version amends and replaces ",
        record.cite(f"version {old.number}"),
        f", which was issued on {day(old.issued_at)}.",
    ]
    return Section("Amendment", [Paragraph(replaces), *paragraphs(draft.opinion.amendment)])
