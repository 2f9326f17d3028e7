"""Every reservation of every section, and the analyst's own."""

from collections.abc import Sequence

from cases.reports.assembly import distinct
from cases.reports.document import Paragraph, Section, paragraphs
from cases.reports.draft import Draft

ORDER = 130
ALWAYS = (
    "A person's voice varies with health, mood, speaking style and the passage of time, and "
    "different people can sound alike. Voice comparison cannot establish identity by itself."
)
JUDGED = (
    "The conclusion rests on judgement, and another expert might place the same findings elsewhere "
    "on the scale."
)


def gather(draft: Draft, sections: Sequence[Section]) -> Section:
    texts = [ALWAYS, JUDGED if draft.judged else "", *(t for s in sections for t in s.limitations)]
    gathered = [Paragraph(text) for text in distinct(texts)]
    return Section("Limitations", [*gathered, *paragraphs(draft.opinion.limitations)])
