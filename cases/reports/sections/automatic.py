"""The reported run's likelihood ratios, system by system."""

from typing import Any

from analysis.bounds import Bounds
from analysis.comparison.rescore import bounds_for
from analysis.systems.catalogue import SYSTEMS
from analysis.verbal import Scale, format_log10, format_lr
from cases import comparisons
from cases.reports.assembly import distinct
from cases.reports.document import Block, Facts, Heading, Paragraph, Record, Section, Table, Text
from cases.reports.draft import Draft
from cases.reports.runs import CALIBRATIONS, question

ORDER = 90
REFERENCES = {
    "mfcc": "Reynolds, D. A., Quatieri, T. F. and Dunn, R. B. (2000). Speaker verification using "
    "adapted Gaussian mixture models. Digital Signal Processing 10, 19–41.",
    "logistic": "Morrison, G. S. and Poh, N. (2018). Avoiding overstating the strength of forensic "
    "evidence: shrunk likelihood ratios/Bayes factors. Science & Justice 58, 200–218.",
    "bigaussian": "Morrison, G. S. (2024). Bi-Gaussianized calibration of likelihood ratios. Law, "
    "Probability and Risk 23.",
}
CITATIONS = {
    "mfcc": "Reynolds et al., 2000",
    "logistic": "Morrison and Poh, 2018",
    "bigaussian": "Morrison, 2024",
}


def build(draft: Draft) -> Section | None:
    if not (draft.run and draft.comparison):
        return None
    result, record = draft.result, draft.run.record
    made, calibration = result["provenance"], draft.comparison.settings["calibration"]
    blocks: list[Block] = []
    for finding in result["findings"]:
        blocks.append(Heading(f"Comparison of {question(finding)}"))
        blocks += _finding(finding, comparisons.validation_of(result, finding), record, draft.scale)
    model = (
        f"{made['model_name']}, SHA-256 {made['model_sha256'][:16]}…"
        if made["model_name"]
        else f"None. {made['model_note']}"
    )
    software = "; ".join(f"{name} {number}" for name, number in sorted(made["versions"].items()))
    blocks += [
        Heading("Software"),
        Facts([("Speaker model", model), ("Libraries", software)], record),
    ]
    caveats = [c for f in result["findings"] for c in comparisons.caveats_of(result, f)]
    return Section(
        "The automatic comparison",
        blocks,
        methods=_methods(made["systems"], calibration),
        references=[
            REFERENCES[key] for key in (*made["systems"], calibration) if key in REFERENCES
        ],
        limitations=[_for_court(caveat) for caveat in caveats],
    )


def _for_court(caveat: dict[str, str]) -> str:
    if caveat["code"] == "no_speaker_model":
        return "No neural speaker model was in use. The validation describes the systems that ran."
    return caveat["text"]


def _methods(names: list[str], calibration: str) -> list[str]:
    systems = [
        f"{SYSTEMS[name].title}{f' ({CITATIONS[name]})' if name in CITATIONS else ''}. "
        + SYSTEMS[name].description
        for name in names
        if name in SYSTEMS
    ]
    return [
        "The automatic comparison measures the voices in the ways described next. Each gives a "
        "score. The scores are combined into one likelihood ratio by "
        f"{CALIBRATIONS[calibration]} calibration ({CITATIONS[calibration]}), which learns from "
        "the population how such scores behave for the same and for different speakers.",
        *systems,
    ]


def _finding(
    finding: dict[str, Any], validation: dict[str, Any] | None, record: Record, scale: Scale
) -> list[Block]:
    if finding["no_lr"] or validation is None:
        return [
            Paragraph(
                [record.cite("No likelihood ratio is given."), f" {finding['no_lr']['text']}"]
            )
        ]
    log10_lr, interval = finding["log10_lr"], finding["interval"]
    bounds = bounds_for(finding, Bounds(**validation["bounds"]))
    low, high = (format_lr(end, scale) for end in (bounds.lower_log10, bounds.upper_log10))
    limit = "It was capped at the limit." if finding["capped"] else "It lies within them."
    used = (
        f"{m['name']}: {m['used_speech_s']:,.1f} s of {m['net_speech_s']:,.1f} s"
        for m in finding["material"]
    )
    ends = " to ".join(distinct(format_lr(interval[end], scale) for end in ("low", "high")))
    ends += " throughout" if interval["low"] == interval["high"] else ""
    rows: list[tuple[str, Text]] = [
        (
            "Likelihood ratio",
            f"{format_lr(log10_lr, scale)} (log₁₀ {format_log10(log10_lr, scale)})",
        ),
        (
            "Limits",
            f"For these voices the validation supports ratios from {low} to {high}. {limit}",
        ),
        ("95% interval", f"{ends}, over other draws of reference speakers, within the same limits"),
        ("Speech used", "\n".join(used)),
    ]
    weights = {system["name"]: system["weight"] for system in validation["systems"]}
    systems = [
        [
            system["title"],
            "none" if system["log10_lr"] is None else format_lr(system["log10_lr"], scale),
            f"{weights[system['name']]:.0%}",
        ]
        for system in finding["systems"]
    ]
    caption = (
        "Each system's own bounded ratio, and its share in the combined one. The systems measure "
        "the same speech, so their ratios must not be multiplied."
    )
    return [
        Facts(rows, record),
        Table(caption, ["System", "Likelihood ratio", "Share"], systems, record, [1, 2]),
    ]
