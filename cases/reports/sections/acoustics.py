"""The acoustic measures: how alike the voices are, and how common their values."""

import re
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from analysis.phonetics.quantities import GROUPS, split_key
from analysis.phonetics.standings import GroupStanding, Standing, ordinal
from analysis.verbal import format_lr, verbal
from cases.acoustics import measuring, reading
from cases.acoustics.reading import Pair, SystemResult
from cases.models.acoustics import PopulationTable
from cases.reports.document import Block, Figure, Heading, Paragraph, Record, Section, Table
from cases.reports.draft import Draft

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Plot

ORDER = 80
# The rest are on the pages and in the exports, which every table links to.
PRINTED = {
    "median_hz", "mean_hz", "sd_st", "range_hz", "f1_mean_hz", "f2_mean_hz", "f3_mean_hz",
    "f4_mean_hz", "f1_hz", "f2_hz", "articulation_rate_per_s", "speaking_rate_per_s", "percent_v",
    "varco_v", "npvi_v", "rate_per_min", "mean_s", "centre_hz", "jitter_percent",
    "shimmer_percent", "hnr_db", "cpps_db", "mfcc_1", "mfcc_2",
}  # fmt: skip
MOST_CATEGORIES = 5
# What to supply for a withheld measure is advice to the analyst, which a court has no use for.
_REMEDY = re.compile(r"(?<= times): add [^.]*")
METHOD = (
    "Features of each voice, such as its pitch, its resonances and its tempo, were measured by "
    "program (with Praat {praat} for phonation). Where there was a population, it was measured in "
    "the same way, after being brought into each exhibit's recording conditions. A percentile is "
    "the share of the population with a lower value. Whether a difference is usual for one speaker "
    "was judged from the population's speakers recorded on two occasions."
)
REFERENCES = [
    "Boersma, P. (1993). Accurate short-term analysis of the fundamental frequency and the "
    "harmonics-to-noise ratio of a sampled sound. Proceedings of the Institute of Phonetic "
    "Sciences, Amsterdam, 17, 97–110.",
    "Nolan, F. and Grigoras, C. (2005). A case for formant analysis in forensic speaker "
    "identification. International Journal of Speech, Language and the Law, 12(2), 143–173.",
]


def build(draft: Draft) -> Section | None:
    measurement = measuring.newest(draft.case)
    if measurement is None:
        return None
    record = Record.at(str(measurement), "acoustics_measurement", measurement.pk)
    pairs = reading.pairs(None, measurement)
    blocks: list[Block] = [
        Paragraph(
            "These measures describe the voices. They are related to one another and to the "
            "automatic result, so they are not further, separate evidence to be multiplied in."
        )
    ]
    for pair in pairs:
        blocks += _pair(draft, pair, record, named=len(pairs) > 1)
        for table in draft.case.population_tables.filter(in_use=True):
            blocks += _imported(replace(pair, table=table), table)
    if (count := draft.case.measurements.count()) > 1:
        text = f"The measures were asked for {count} times. This is the newest that finished."
        blocks.append(Paragraph(text, "note"))
    return Section(
        "Acoustic findings",
        blocks,
        methods=[METHOD.format(praat=pairs[0].exhibits[0].voice.praat_version)],
        references=REFERENCES,
        limitations=list(dict.fromkeys(caveat.text for pair in pairs for caveat in pair.caveats)),
        stale=[f"{measurement}: {reason}" for reason in measuring.stale_reasons(measurement)],
    )


def _pair(draft: Draft, pair: Pair, record: Record, *, named: bool) -> list[Block]:
    blocks: list[Block] = [Heading(pair.name)] if named else []
    for exhibit in pair.exhibits:
        if exhibit.reference:
            against = f"{exhibit.name} is set against “{pair.measurement.population}”, with "
            blocks.append(Paragraph([against, record.cite(exhibit.reference.description)]))
    results = pair.system_results(draft.comparison)
    for name, group in pair.groups.items():
        page = Record.at(record.label, "acoustics_measure", pair.measurement.pk, name)
        page = replace(page, url=f"{page.url}?pair={pair.key}")
        blocks += _group(group, page, _own_lr(draft, results.get(GROUPS[name].system)))
    return blocks


def _group(group: GroupStanding, record: Record, own_lr: list[Block]) -> list[Block]:
    sentence = _REMEDY.sub(", which were not available", group.sentence)
    blocks: list[Block] = [
        Heading(group.title),
        Paragraph([f"{group.description} ", record.cite(sentence)]),
    ]
    if not group.headline or group.is_absent:
        return blocks
    blocks += own_lr
    special = {kind: text for kind, text in group.figures.items() if kind != "ranges"}
    for kind, caption in special.items():
        blocks.append(Figure(f"{group.title}. {caption}", partial(_plot, group, kind), record))
    blocks.append(_table(f"{group.title}.", _printed(group), record))
    blocks += [Paragraph(caveat.text, "caution") for caveat in group.caveats]
    settings = dict.fromkeys(
        f"{name}: {text}" if _shared(group, name) else f"{name} ({exhibit.side}): {text}"
        for exhibit, measure in zip(group.exhibits, group.measures, strict=True)
        for name, text in sorted(measure.settings.items())
    )
    return [*blocks, Paragraph(f"{'. '.join(settings)}.", "note")]


def _shared(group: GroupStanding, setting: str) -> bool:
    return len({measure.settings.get(setting) for measure in group.measures}) == 1


def _printed(group: GroupStanding) -> list[Standing]:
    categories = ["", *group.categories[:MOST_CATEGORIES]]
    keys = [k for c in categories for k in group.keys if split_key(k)[0] == c]
    return [group.standing(key) for key in keys if split_key(key)[1] in PRINTED]


def _own_lr(draft: Draft, result: SystemResult | None) -> list[Block]:
    if result is None or result.log10_lr is None or draft.run is None:
        return []
    figures = f"likelihood ratio {format_lr(result.log10_lr, draft.scale)}; Cllr {result.cllr:.2f}"
    text = f"By itself, the system “{result.title}” gives {verbal(result.log10_lr, draft.scale)} ("
    return [Paragraph([text, draft.run.record.cite(figures), "). It is part of the fused result."])]


def _table(caption: str, standings: list[Standing], record: Record) -> Table:
    sides = [place.side.capitalize() for place in standings[0].places]
    columns = ["Quantity", *(heading for side in sides for heading in (side, "Percentile"))]
    rows = [
        [
            each.quantity.label,
            *(t for p in each.places for t in (each.quantity.show(p.value), ordinal(p.percentile))),
        ]
        for each in standings
    ]
    return Table(caption, columns, rows, record, numeric=range(1, len(columns)))


def _imported(pair: Pair, table: PopulationTable) -> list[Block]:
    printed = [standing for group in pair.groups.values() for standing in _printed(group)]
    covered = [s for s in printed if any(place.percentile is not None for place in s.places)]
    if not covered:
        return []
    record = Record.at(f"Imported table {table.pk}", "acoustics_table", table.pk)
    reference = table.result["reference"]
    return [
        Heading(f"Against the laboratory's data: {table}"),
        Paragraph([f"{table.origin} ", record.cite(reference["description"])]),
        _table(f"Percentiles in “{table}”.", covered, record),
        *(Paragraph(caveat["text"], "caution") for caveat in reference["caveats"]),
    ]


def _plot(group: GroupStanding, kind: str) -> "Plot":
    from analysis.phonetics.plots import draw

    return draw(group, kind)
