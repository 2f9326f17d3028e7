"""What the analyst heard, in their own words."""

from cases.reports.document import Section, paragraphs
from cases.reports.draft import Draft

ORDER = 65


def build(draft: Draft) -> Section | None:
    heard = paragraphs(draft.opinion.listening)
    return Section("Observations by ear", heard) if heard else None
