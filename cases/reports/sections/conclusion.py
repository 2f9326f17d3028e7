"""The conclusion, with the whole of the verbal scale around it."""

from analysis import verbal
from analysis.verbal import Scale
from cases.models.case import Case
from cases.models.report import Opinion
from cases.reports.conclusions import conclusion, proposition_names
from cases.reports.document import Section, Table
from cases.reports.draft import Draft

ORDER = 140
IN_SHORT_REPORT = True


def build(draft: Draft) -> Section:
    blocks = conclusion(draft)
    if draft.judged:
        blocks.append(_judged_scale(draft))
    elif draft.run and draft.scale.bands:
        blocks.append(_computed_scale(draft))
    return Section("Conclusion", blocks)


def _steps(scale: Scale) -> list[tuple[int, str]]:
    """Each step's direction and words, from the strongest one way to the strongest the other."""
    words = [band.words for band in scale.bands]
    return [*((1, w) for w in words[::-1]), (0, verbal.INCONCLUSIVE), *((-1, w) for w in words)]


def _labels(scale: Scale, names: tuple[str, str]) -> list[str]:
    labels = (
        f"{words} support for {names[way < 0]}" if way else words for way, words in _steps(scale)
    )
    return [label[0].upper() + label[1:] for label in labels]


def _judged_scale(draft: Draft) -> Table:
    scale, opinion = draft.judgement_scale, draft.opinion
    chosen = {
        Opinion.Favours.FIRST.value: (1, opinion.strength),
        Opinion.Favours.SECOND.value: (-1, opinion.strength),
        Opinion.Favours.NEITHER.value: (0, verbal.INCONCLUSIVE),
    }.get(opinion.favours)
    marked = [n for n, step in enumerate(_steps(scale)) if step == chosen]
    labels = _labels(scale, proposition_names(draft.case))
    rows = [[label, "My judgement" if n in marked else ""] for n, label in enumerate(labels)]
    return Table(
        f"The whole verbal scale: {scale.name}.", ["Conclusion", "This case"], rows, marked=marked
    )


def _computed_scale(draft: Draft) -> Table:
    assert draft.run
    scale, names = draft.scale, proposition_names(draft.case)
    answers = [(a, a.log10_lr) for a in draft.run.answers if a.log10_lr is not None]
    pairs = {answer.sides.supported for answer, _ in answers}
    if len(pairs) == 1:
        names = pairs.pop()
    elif draft.case.kind == Case.Kind.DISPUTED:
        names = ("the speaker named first", "the speaker named second")
    here: list[list[str]] = [[] for _ in _steps(scale)]
    for _, log10_lr in answers:
        words = verbal.strength(log10_lr, scale)
        way = 0 if words == verbal.INCONCLUSIVE else 1 if log10_lr > 0 else -1
        here[_steps(scale).index((way, words))].append(verbal.format_lr(log10_lr, scale))
    rows = [
        [label, limits, "; ".join(values)]
        for label, limits, values in zip(_labels(scale, names), _limits(scale), here, strict=True)
    ]
    return Table(
        f"The whole verbal scale: {scale.name}.",
        ["Conclusion", "Likelihood ratio", "This case"],
        rows,
        draft.run.record,
        marked=[n for n, values in enumerate(here) if values],
    )


def _limits(scale: Scale) -> list[str]:
    edges = [f"{edge:,.15g}" for edge in scale.edges]
    inverse = ["1", *(f"1/{edge}" for edge in edges[1:])]

    def ranges(word: str, ends: list[str]) -> list[str]:
        tails = [*(f" to {end}" for end in ends[1:]), ""]
        return [f"{word} {end}{tail}" for end, tail in zip(ends, tails, strict=True)]

    return [*ranges("over", edges)[::-1], "1", *ranges("under", inverse)]
