"""Every run that was asked for, whatever came of it."""

from cases.reports.conclusions import ratio
from cases.reports.document import Block, Paragraph, Section, Span, Table, Text, minute, paragraphs
from cases.reports.draft import Draft, Run

ORDER = 110
IN_SHORT_REPORT = True


def build(draft: Draft) -> Section | None:
    if not draft.runs:
        return None
    rows: list[list[Text]] = [
        [
            str(run.number),
            minute(run.asked_at) + (f", {run.asked_by}" if run.asked_by else ""),
            run.settings,
            _outcome(run, draft),
        ]
        for run in draft.runs
    ]
    marked = [n for n, run in enumerate(draft.runs) if run is draft.run]
    caption = "Every run." + (" The one reported in full is marked." if marked else "")
    blocks: list[Block] = [
        Paragraph(
            "Every run of the automatic analysis stays on record, including any that failed, was "
            "cancelled or has been overtaken by a change to the case. These are all of them:"
        ),
        Table(caption, ["Run", "Asked for", "Settings", "Likelihood ratio"], rows, marked=marked),
    ]
    if draft.run and draft.opinion.run_reason.strip():
        blocks += paragraphs(f"Why run {draft.run.number} is reported: {draft.opinion.run_reason}")
    return Section("All runs in this case", blocks)


def _outcome(run: Run, draft: Draft) -> Text:
    if run is draft.run and len(run.answers) > 1 and not run.stale:
        return run.record.cite(f"{len(run.answers)} results, all given in the conclusion")
    text: list[str | Span] = [] if run.answers else [run.record.cite(run.ending)]
    for answer in run.answers:
        text += ["\n" if text else "", ratio(answer, run, draft.scale), f" for {answer.question}"]
    return [*text, f"\nOvertaken. {' '.join(run.stale)}" if run.stale and run.answers else ""]
