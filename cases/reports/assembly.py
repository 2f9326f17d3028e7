"""The report that a case would give now."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from analysis.cache import digest
from cases import lab
from cases.discovery import modules_of
from cases.models.case import Case
from cases.models.report import Opinion, ReportVersion
from cases.models.user import User
from cases.reports import frozen
from cases.reports.document import Section
from cases.reports.draft import Draft
from cases.reports.runs import runs_of

FRONT = "front"


@dataclass(frozen=True)
class Assembly:
    draft: Draft
    sections: dict[str, Section]

    @property
    def front(self) -> dict[str, Any]:
        disputed = self.draft.case.kind == Case.Kind.DISPUTED
        title = f"Report on {'a disputed utterance' if disputed else 'a voice comparison'}"
        return front(title, self.draft.case, self.draft.author)

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        parts = {key: frozen.plain_section(section) for key, section in self.sections.items()}
        return {key: digest(part) for key, part in {FRONT: self.front, **parts}.items()}


def front(title: str, case: Case, author: User | None) -> dict[str, Any]:
    """What stands above a document's first section."""
    own = lab.current()
    texts = {
        "title": title,
        "reference": case.reference,
        "case_title": case.title,
        "lab": own.name,
        "address": own.address,
        "logo": own.logo_sha256,
        "author": str(author or ""),
    }
    return {k: frozen.printable(v) for k, v in texts.items()} | {"synthetic": case.synthetic}


def opinion_of(case: Case) -> Opinion:
    """Until the analyst has written one, the conclusion rests on a run if there is one."""
    if stored := Opinion.objects.filter(case=case).first():
        return stored
    computed = any(run.answers or run.unfinished for run in runs_of(case))
    return Opinion(case=case, basis=Opinion.Basis.COMPUTED if computed else Opinion.Basis.JUDGEMENT)


def assemble(version: ReportVersion) -> Assembly:
    case = version.case
    earlier = case.report_versions.filter(number__lt=version.number).defer("document")
    amends = earlier.filter(state=ReportVersion.State.ISSUED).last()
    draft = Draft(case, opinion_of(case), lab.current(), version.author, runs_of(case), amends)
    modules = {
        module.__name__.rpartition(".")[2]: module
        for module in sorted(modules_of("cases.reports.sections"), key=lambda m: m.ORDER)
        if not draft.unsuitable or hasattr(module, "IN_SHORT_REPORT")
    }
    built = {key: m.build(draft) for key, m in modules.items() if hasattr(m, "build")}
    parts = [section for section in built.values() if section]
    built |= {key: m.gather(draft, parts) for key, m in modules.items() if key not in built}
    return Assembly(draft, {key: built[key] for key in modules if built[key]})


def distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(text for text in texts if text))
