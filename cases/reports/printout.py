"""Any other record of a case as PDF/A, in the report's layout. It is not stored or reviewed."""

from collections.abc import Sequence

from django.utils import timezone

from cases.models.case import Case
from cases.reports import fonts, frozen, pdf, status
from cases.reports.assembly import front
from cases.reports.document import Facts, Figure, Section, minute


def printout(title: str, case: Case, sections: Sequence[Section]) -> bytes:
    keyed = {f"part-{number}": section for number, section in enumerate(sections)}
    images: dict[str, list[str]] = {key: [] for key in keyed}
    pngs: dict[str, bytes] = {}
    for key, section in keyed.items():
        for figure in (block for block in section.blocks if isinstance(block, Figure)):
            images[key].append(name := f"figure-{len(pngs)}")
            pngs[name] = fonts.drawn(figure, section.title)
    now, document = timezone.now(), frozen.freeze(front(title, case, None), keyed, images)
    facts = Facts([("Case", case.reference), ("Matter", case.title), ("Printed", minute(now))])
    return pdf.render(status.stamped(document, facts, title, draft=False), now, pngs)
