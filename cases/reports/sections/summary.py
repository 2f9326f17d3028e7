"""The conclusion first, for a reader who goes no further."""

from cases import casework
from cases.reports.conclusions import conclusion
from cases.reports.document import Block, Paragraph, Section
from cases.reports.draft import Draft
from cases.reports.sections import validation

ORDER = 10


def build(draft: Draft) -> Section:
    blocks: list[Block] = []
    if stated := casework.current_propositions(draft.case):
        first, second = stated.same_speaker.strip(), stated.different_speaker.strip()
        blocks.append(
            Paragraph(
                f"I weighed the speech evidence between two propositions. The first: “{first}” "
                f"The alternative: “{second}”"
            )
        )
    caution = (
        "This is the strength of the speech evidence alone. It is not the probability that either "
        "proposition is true, and it should be read with the limitations that this report sets out."
    )
    blocks += conclusion(draft)
    if draft.comparison and len(tested := draft.result["validations"]) == 1:
        blocks.append(validation.error_rates(tested[0], validation.record_of(draft.comparison, 0)))
    return Section("Summary", [*blocks, Paragraph(caution)])
