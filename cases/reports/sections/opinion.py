"""The analyst's reasoning, in their own words."""

from cases.reports.document import Block, Heading, Section, paragraphs
from cases.reports.draft import Draft
from cases.reports.drafting import TEXTS

ORDER = 120
IN_SHORT_REPORT = True


def build(draft: Draft) -> Section | None:
    if draft.unsuitable:
        reasons = paragraphs(draft.opinion.unsuitable)
        return Section(TEXTS["unsuitable"], reasons) if reasons else None
    blocks: list[Block] = []
    for name in ("similarity", "typicality", "disagreement", "discussion"):
        if written := paragraphs(getattr(draft.opinion, name)):
            blocks += [Heading(TEXTS[name]), *written]
    return Section("Opinion", blocks) if blocks else None
