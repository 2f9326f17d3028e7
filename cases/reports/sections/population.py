"""Whom the alternative speaker is drawn from, and why."""

from cases import populations
from cases.models.case import Case
from cases.reports.document import Facts, Paragraph, Record, Section, Span, counted, paragraphs
from cases.reports.draft import Draft

ORDER = 40
TITLE = "The relevant population"
PURPOSE = (
    "Similarity between two voices means little until one knows how common their features are. "
    "That was assessed against recordings of these speakers:"
)
DEVELOPMENT = (
    "The alternative speaker is one of those named, so the recordings of other speakers served "
    "only to develop and test the method:"
)
NONE = (
    "No recordings of a reference population were analysed. Any view of how common a feature is "
    "rests on my experience and on such sources as I cite."
)


def build(draft: Draft) -> Section | None:
    disputed = draft.case.kind == Case.Kind.DISPUTED
    population = draft.run.population if draft.run else populations.main_population(draft.case)
    if population is None:
        return None if disputed else Section(TITLE, [Paragraph(NONE)])
    record = Record.at(f"Population “{population}”", "population_frozen", population.pk)
    left_out = (
        [f"{', '.join(population.excluded_speakers)}: {population.exclusion_reason}"]
        if population.excluded_speakers
        else []
    )
    if draft.comparison:
        left_out += [f"{e['speaker']}: {e['reason']}" for e in draft.result["excluded"]]
    size = (
        counted(population.speaker_count, "speaker"),
        counted(population.recording_count, "recording"),
    )
    facts = Facts(
        [
            ("Population", population.name),
            ("Drawn from", population.corpus.name),
            ("Licence or consent", population.corpus.licence),
            ("Criteria", "; ".join(population.criteria) or "Every speaker in the corpus"),
            ("Size", ", ".join(size)),
            ("Left out", "\n".join(left_out)),
            ("Members' hash", Span(population.sha256, style="code")),
        ],
        record,
    )
    blocks = [
        Paragraph(DEVELOPMENT if disputed else PURPOSE),
        facts,
        *paragraphs(f"Why this population was chosen: {population.rationale}"),
    ]
    limitation = "A different population could give a different result."
    return Section(TITLE, blocks, limitations=[limitation])
