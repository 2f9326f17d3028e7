"""How well the reported system did on speakers of known identity, in the case's conditions."""

from functools import partial
from typing import Any

from cases import validation_plots
from cases.models.comparison import Comparison
from cases.reports.document import Block, Figure, Heading, Paragraph, Record, Section, Table
from cases.reports.draft import Draft
from cases.reports.runs import question

ORDER = 100
METHOD = (
    "Before the exhibits were scored, the very system used on them was tested on pairs of "
    "population recordings (Morrison et al., 2021). No part of it had learned from either speaker "
    "of the pair that it was tested on. The reported ratio is held within the limits that those "
    "tests support (Vergeer et al., 2016)."
)
REFERENCES = (
    "Brümmer, N. and du Preez, J. (2006). Application-independent evaluation of speaker detection. "
    "Computer Speech and Language 20, 230–275.",
    "Morrison, G. S. et al. (2021). Consensus on validation of forensic voice comparison. Science "
    "& Justice 61, 299–309.",
    "Vergeer, P., van Es, A., de Jongh, A., Alberink, I. and Stoel, R. (2016). Numerical "
    "likelihood ratios outputted by LR systems are often based on extrapolation: when to stop "
    "extrapolating? Science & Justice 56, 482–491.",
)
MEASURES = (
    "Lower is better in every column. Cllr (Brümmer and du Preez, 2006) is 0 for a perfect system "
    "and 1 for one that gives no information; its minimum is what ideal calibration would give. "
    "The equal error rate is the share of errors when both kinds are equally common."
)


def build(draft: Draft) -> Section | None:
    if not (draft.comparison and draft.result["validations"]):
        return None
    row, result = draft.comparison, draft.result
    several = len(result["validations"]) > 1
    blocks: list[Block] = []
    as_found = [f["validation"] for f in result["findings"] if f["validation"] is not None]
    for index in dict.fromkeys([*as_found, *range(len(result["validations"]))]):
        validation, record = result["validations"][index], record_of(row, index)
        if several:
            served = [question(f) for f in result["findings"] if f["validation"] == index]
            blocks.append(Heading(f"For {'; '.join(served)}"))
        blocks += [error_rates(validation, record), _measures(validation, record)]
        marks = validation_plots.case_marks(result, index)
        for name in ("distributions", "tippett"):
            draw = partial(validation_plots.figure, name, validation, marks)
            marked = " The case is marked at its value before bounding." if marks else ""
            blocks.append(Figure(". ".join(validation_plots.PLOTS[name]) + marked, draw, record))
    return Section("Validation", blocks, methods=[METHOD], references=REFERENCES)


def record_of(row: Comparison, index: int) -> Record:
    which = f"{index + 1} " if row.result and len(row.result["validations"]) > 1 else ""
    return Record.at(
        f"Validation {which}of run {row.number}", "comparison_validation", row.pk, index
    )


def error_rates(validation: dict[str, Any], record: Record) -> Paragraph:
    cite = record.cite
    low, high = (validation["cllr_interval"][end] for end in ("low", "high"))
    return Paragraph(
        [
            "The system was tested on ",
            cite(f"{validation['speakers']:,} speakers"),
            ". Of ",
            cite(f"{validation['same_trials']:,} pairs"),
            " from the same speaker, ",
            cite(f"{validation['misleading_same']:.1%}"),
            " wrongly supported different speakers. Of ",
            cite(f"{validation['different_trials']:,} pairs"),
            " from different speakers, ",
            cite(f"{validation['misleading_different']:.1%}"),
            " wrongly supported the same speaker. Its overall cost, Cllr, was ",
            cite(f"{validation['cllr']:.3f} (95% interval {low:.3f} to {high:.3f})"),
            "." if validation["better_than_chance"] else ", which is no better than chance.",
        ]
    )


def _measures(validation: dict[str, Any], record: Record) -> Table:
    rows = [
        [each["title"], f"{each['cllr']:.3f}", f"{each['cllr_min']:.3f}", f"{each['eer']:.1%}"]
        for each in (validation | {"title": "All combined, as reported"}, *validation["systems"])
    ]
    columns = ["System", "Cllr", "Minimum Cllr", "Equal error rate"]
    return Table(MEASURES, columns, rows, record, numeric=[1, 2, 3], marked=[0])
