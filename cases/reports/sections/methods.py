"""The methods of every section, in one place."""

from collections.abc import Sequence

from cases.reports.assembly import distinct
from cases.reports.document import Paragraph, Section
from cases.reports.draft import Draft

ORDER = 60
FRAMEWORK = (
    "I asked how probable the observed features of the speech would be if the first proposition "
    "were true, and how probable if the alternative were (Association of Forensic Science "
    "Providers, 2009). The appendix explains this approach for a reader who is new to it."
)
JUDGEMENT = (
    "I compared the recordings by ear, considered how alike the voices are and how common their "
    "shared features are, and chose a point on the verbal scale by judgement."
)


def gather(draft: Draft, sections: Sequence[Section]) -> Section:
    texts = [
        FRAMEWORK,
        JUDGEMENT if draft.judged else "",
        *(m for s in sections for m in s.methods),
    ]
    return Section("Methods", [Paragraph(text) for text in distinct(texts)])
