"""What the lab was asked, and what it was told."""

from cases.reports.document import Paragraph, Section, paragraphs
from cases.reports.draft import Draft

ORDER = 15
IN_SHORT_REPORT = True


def build(draft: Draft) -> Section:
    supplied = paragraphs(draft.case.instructions)
    none = [Paragraph("No instructions or facts about the case are on record.")]
    return Section("Instructions and facts supplied", supplied or none)
