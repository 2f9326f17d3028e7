"""The exhibits' recording conditions, and how the population was brought into them."""

from functools import partial
from typing import TYPE_CHECKING, Any

from analysis.conditions.recipe import Recipe
from analysis.conditions.results import Estimate
from cases import comparisons
from cases.models.conditions import Simulation
from cases.reports.document import (
    Block,
    Bullets,
    Facts,
    Figure,
    Heading,
    Paragraph,
    Record,
    Section,
    Table,
)
from cases.reports.draft import Draft

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Plot

ORDER = 50
METHOD = (
    "Telephones, rooms and noise change how a voice measures. So the population's recordings "
    "were processed to sound like each exhibit before the system was fitted and tested. "
    "Except where the analyst set them, the settings were found by trying many on a sample of the "
    "population and seeing which gave recordings with the same echo, noise and frequency range as "
    "the exhibit."
)
READING_THE_CHECK = (
    "A measure is unlike only where it lies well outside the range of 9 in 10 of them. These are "
    "quick measures, made alike on both sides, and can differ from the estimates above."
)
LIMITATION = (
    "The recording conditions were simulated. A simulation approximates the real room and "
    "equipment, and cannot reproduce a speaker's manner, effort or health."
)


def build(draft: Draft) -> Section | None:
    comparison = draft.comparison
    if comparison is None or draft.run is None or not comparison.result:
        return None
    result, exhibits = comparison.result, comparisons.run_exhibits(comparison)
    used = result["provenance"]["settings"]["exhibit_recipes"]
    rows = list(draft.case.simulations.exclude(checks=[]).prefetch_related("samples__recording"))
    blocks: list[Block] = []
    groups = [("questioned", [source]) for source in exhibits.questioned]
    groups += [("known", sources) for sources in exhibits.known.values()]
    simulated = False
    for side, sources in groups:
        if sources[0].name not in used:
            continue
        recipe = Recipe.from_json(used[sources[0].name])
        blocks.append(Heading(f"{side.capitalize()}: {', '.join(s.name for s in sources)}"))
        if recipe == Recipe():
            blocks.append(Paragraph(_unprocessed(comparison.settings["simulate"])))
            continue
        simulated = True
        hashes = [source.sha256 for source in sources]
        alike = [
            row
            for row in rows
            if row.steps == recipe and [s.recording.sha256 for s in row.samples.all()] == hashes
        ]
        if alike:
            blocks += _checked(alike[0], side, [source.name for source in sources])
        else:
            steps = [draft.run.record.cite(step) for step in recipe.describe()]
            blocks += [Paragraph("The population was processed as follows."), Bullets(steps)]
    if not blocks:
        return None
    return Section(
        "Recording conditions and their simulation",
        blocks,
        methods=[METHOD] * simulated,
        limitations=[LIMITATION] * simulated,
    )


def _unprocessed(simulate: bool) -> str:
    if simulate:
        return "The population's recordings were used as they are, with nothing simulated."
    return "Simulation was switched off, so the population's recordings were used as they are."


def _checked(simulation: Simulation, side: str, names: list[str]) -> list[Block]:
    record = Record.at(f"Recipe {simulation.pk}", "conditions_recipe", simulation.pk)
    how = "as estimated from the audio"
    if simulation.origin == Simulation.Origin.ANALYST:
        how = "as set by the analyst"
    assert simulation.steps and simulation.estimate
    blocks: list[Block] = [
        Facts(Estimate.from_json(simulation.estimate).describe(), record),
        Paragraph(f"The population was processed as follows, {how}."),
        Bullets([record.cite(step) for step in simulation.steps.describe()]),
    ]
    if simulation.reason:
        blocks.append(Paragraph(f"The analyst's reason: {simulation.reason}"))
    for name, check in zip(names, simulation.checks, strict=True):
        against = f"{name} against {check['recordings']} simulated recordings"
        measures = [
            [
                f"{m['name']} ({m['unit']})",
                _shown(m, "exhibit"),
                f"{_shown(m, 'low')} to {_shown(m, 'high')}",
                "unlike" if m["unlike"] else "alike",
            ]
            for m in check["measures"]
        ]
        columns = ["Measure", "Exhibit", "Simulated (9 in 10)", "Finding"]
        blocks += [
            Figure(f"Spectra of {against}.", partial(_plot, check["spectra"], side), record),
            Table(
                f"Measures of {against}. {READING_THE_CHECK}",
                columns,
                measures,
                record,
                numeric=[1, 2],
            ),
            *(Paragraph(caveat["text"], "caution") for caveat in check["caveats"]),
        ]
    return blocks


def _shown(measure: dict[str, Any], key: str) -> str:
    decimals = 0 if measure["unit"] == "Hz" else 1
    return f"{measure[key]:z,.{decimals}f}".replace("-", "−")


def _plot(spectra: dict[str, Any], side: str) -> "Plot":
    from analysis.plots.condition_spectra import condition_spectra

    return condition_spectra(spectra, side)
