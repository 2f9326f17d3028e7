"""The two propositions, and any that they replaced."""

from cases.models.case import Case
from cases.reports.document import Block, Facts, Paragraph, Record, Section, Table, minute
from cases.reports.draft import Draft

ORDER = 30
IN_SHORT_REPORT = True


def build(draft: Draft) -> Section | None:
    versions = list(draft.case.propositions.all())
    if not versions:
        return None
    *earlier, stated = versions
    record = Record.at("The case's propositions", "case", draft.case.pk)
    labels = ("Same speaker", "Different speaker")
    if draft.case.kind == Case.Kind.DISPUTED:
        labels = ("First", "Alternative")
    blocks: list[Block] = [
        Paragraph(f"These two propositions were recorded on {minute(stated.created_at)}:"),
        Facts([(labels[0], stated.same_speaker), (labels[1], stated.different_speaker)], record),
    ]
    if not draft.unsuitable:
        blocks.append(Paragraph("If either changed, the evidence would have to be weighed again."))
    if earlier:
        rows = [
            [minute(old.created_at), old.same_speaker, old.different_speaker] for old in earlier
        ]
        blocks.append(
            Table("Propositions that were replaced.", ["Recorded", *labels], rows, record)
        )
    return Section("Propositions", blocks)
