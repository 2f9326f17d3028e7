"""The conclusion in words, as both the summary and the concluding section give it."""

from collections.abc import Sequence

from analysis import verbal
from analysis.verbal import Scale, Sides
from cases.models.case import Case
from cases.models.report import Opinion
from cases.reports.document import Block, Paragraph, Span, Table, Text, counted
from cases.reports.draft import Answer, Draft, Run

BY_EAR = (
    "This conclusion is expert judgement. It is unvalidated: its accuracy has not been measured on "
    "recordings of known origin, and no number stands behind it."
)
OVERALL = (
    "This overall opinion draws on both listening and a computed likelihood ratio. It is expert "
    "judgement, unvalidated and without a number. The validation in this report covers the "
    "computed ratio alone."
)
UNSUITABLE = (
    "The material is unsuitable for comparison. I give no opinion on who was speaking, and this "
    "outcome supports neither proposition."
)


def proposition_names(case: Case) -> tuple[str, str]:
    if case.kind == Case.Kind.DISPUTED:
        return (
            "the first proposition rather than the alternative",
            "the alternative rather than the first proposition",
        )
    return verbal.SAME_OR_DIFFERENT.supported


def conclusion(draft: Draft) -> list[Block]:
    if draft.unsuitable:
        blocks: list[Block] = [Paragraph(UNSUITABLE, "conclusion")]
    elif draft.judged:
        blocks = _judgement(draft)
    elif not draft.run:
        blocks = [Paragraph("No conclusion has been reached yet.", "caution")]
    else:
        blocks = []
    if draft.run:
        blocks += _computed(draft.run, draft.scale, leading=not draft.judged)
    return blocks + _other_runs(draft)


def _judgement(draft: Draft) -> list[Block]:
    opinion = draft.opinion
    if opinion.favours == Opinion.Favours.NEITHER:
        words = "are inconclusive: they support neither proposition over the other"
    elif opinion.favours and opinion.strength:
        supported = proposition_names(draft.case)[opinion.favours == Opinion.Favours.SECOND]
        words = f"give {opinion.strength} support for {supported}"
    else:
        return [Paragraph("The expert has not stated a judgement yet.", "caution")]
    return [
        Paragraph(f"In my judgement, the findings {words}.", "conclusion"),
        Paragraph(OVERALL if draft.run and draft.run.log10_lrs else BY_EAR, "caution"),
    ]


def in_words(log10_lr: float, scale: Scale, sides: Sides) -> str:
    words = verbal.verbal(log10_lr, scale, sides)
    return f"is {words}" if words == verbal.INCONCLUSIVE else f"gives {words}"


def ratio(answer: Answer, run: Run, scale: Scale) -> Span:
    none = answer.log10_lr is None
    return run.record.cite("none" if none else verbal.format_lr(answer.log10_lr or 0, scale))


def _computed(run: Run, scale: Scale, *, leading: bool) -> list[Block]:
    if len(run.answers) > 1:
        return _several(run, scale)
    answer = run.answers[0]
    notes = [Paragraph(note) for note in answer.notes]
    if answer.log10_lr is None:
        none = (
            "The automatic analysis gives no likelihood ratio, and so supports neither proposition."
        )
        return [Paragraph(none, "conclusion" if leading else ""), *notes]
    words = in_words(answer.log10_lr, scale, answer.sides)
    first = (
        Paragraph(f"The evidence {words}.", "conclusion")
        if leading
        else Paragraph(f"By itself, the automatic analysis {words}.")
    )
    number: Text = [
        f"For {answer.question}, the likelihood ratio is ",
        ratio(answer, run, scale),
        f". {verbal.statement(answer.log10_lr, scale, answer.sides)}",
    ]
    return [first, Paragraph(number), *notes]


def _several(run: Run, scale: Scale) -> list[Block]:
    notes = list(dict.fromkeys(note for answer in run.answers for note in answer.notes))
    columns = ["Comparison", "Ratio", "What it means", *["Notes"] * bool(notes)]
    rows: list[Sequence[Text]] = []
    for answer in run.answers:
        marks = ", ".join(str(n) for n, note in enumerate(notes, 1) if note in answer.notes)
        row = answer.question, ratio(answer, run, scale), _meaning(answer, scale), marks
        rows.append(row[: len(columns)])
    return [
        Paragraph("Each comparison has its own likelihood ratio. They must not be multiplied:"),
        Table("The computed results.", columns, rows, run.record, numeric=[1]),
        *(
            Paragraph([Span(f"Note {n}. ", style="strong"), note])
            for n, note in enumerate(notes, 1)
        ),
    ]


def _meaning(answer: Answer, scale: Scale) -> Text:
    if answer.log10_lr is None:
        return "No likelihood ratio is given."
    if not scale.bands:
        return verbal.statement(answer.log10_lr, scale, answer.sides)
    words = verbal.verbal(answer.log10_lr, scale, answer.sides)
    return Span(words[0].upper() + words[1:], style="strong")


def _other_runs(draft: Draft) -> list[Block]:
    """Beside the conclusion itself, so that no run can be preferred in silence."""
    others = [run for run in draft.runs if run.answers and run is not draft.run]
    if not others:
        return []
    completed = counted(len(others) + bool(draft.run), "completed run")
    text: list[str | Span] = [
        f"The case has {completed} of the automatic analysis. ",
        f"This report gives run {draft.run.number} in full." if draft.run else "I rely on none.",
    ]
    for run in others:
        gave = [verbal.format_lr(value, draft.scale) for value in run.log10_lrs]
        text += [f" Run {run.number} gave ", run.record.cite(", ".join(gave) or "no ratio"), "."]
    strongest = max((abs(value) for run in others for value in run.log10_lrs), default=0)
    if draft.run and max(map(abs, draft.run.log10_lrs), default=0) > strongest > 0:
        text.append(" The run reported is the strongest of them.")
    return [Paragraph(text, "caution")]
