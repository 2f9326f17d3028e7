"""Who gives the opinion, and what they declare."""

from cases.reports.document import Block, Facts, Heading, Paragraph, Section, paragraphs
from cases.reports.draft import Draft

ORDER = 160
IN_SHORT_REPORT = True


def build(draft: Draft) -> Section:
    blocks: list[Block] = []
    if draft.author:
        blocks = [
            Paragraph(f"This report is by {draft.author}."),
            *paragraphs(draft.author.qualifications),
        ]
    if declared := [line for line in draft.lab.declarations.splitlines() if line.strip()]:
        blocks += [Heading("Declarations"), *(Paragraph(line.strip()) for line in declared)]
    blocks.append(Facts([("\nSigned", "\n" + "_" * 23), ("\nDate", "\n" + "_" * 23)]))
    return Section("The expert's qualifications and declarations", blocks)
