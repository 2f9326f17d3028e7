"""The works that the sections cite."""

from collections.abc import Sequence

from cases.reports.document import Bullets, Section
from cases.reports.draft import Draft

ORDER = 170
FRAMEWORK = (
    "Association of Forensic Science Providers (2009). Standards for the formulation of evaluative "
    "forensic science expert opinion. Science & Justice 49, 161–164."
)


def gather(draft: Draft, sections: Sequence[Section]) -> Section:
    # Two sections may cite one work in slightly different words; its title tells.
    works = {
        work.partition("). ")[2][:40].casefold() or work: work
        for work in (*(work for section in sections for work in section.references), FRAMEWORK)
    }
    return Section("References", [Bullets(sorted(works.values()))])
