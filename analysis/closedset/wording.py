"""A stored outcome in words, the same for the command, the pages and the report."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from analysis.spans import clock
from analysis.verbal import AFSP, Scale, Sides, format_log10, format_lr, rather_than
from analysis.verbal import statement as in_a_sentence
from analysis.verbal import verbal as in_words

Json = Mapping[str, Any]
TESTS = {"development": "Development pairs", "own": "The candidates' own speech"}


@dataclass(frozen=True)
class Conclusion:
    """One LR, or the lack of one. `notes` must stand beside it wherever it is shown."""

    question: str
    sides: Sides
    log10_lr: float | None
    notes: list[str]
    verbal: str = "no likelihood ratio"
    statement: str = ""
    lr: str = "–"
    log10: str = "–"
    interval: str = "–"
    evidence: Json | None = None


def stretch_name(finding: Json) -> str:
    return f"{clock(finding['start_s'])} to {clock(finding['end_s'])} in {finding['recording']}"


def validation_name(validation: Json) -> str:
    voice = "" if validation["effort"] == "normal" else f", {validation['effort']}"
    return "{first} or {second}: {mock_s:g} s, {distance}".format(**validation) + voice


def conclusions(finding: Json, scale: Scale = AFSP) -> list[Conclusion]:
    """Every pair, then each candidate against the rest, at each distance that was tried."""
    if not finding["readings"]:
        reason = finding["no_lr"]["text"]
        return [Conclusion("Too short to assess", rather_than("", ""), None, [reason])]
    return [
        _conclusion(evidence, finding, reading, scale)
        for reading in finding["readings"]
        for evidence in (*reading["pairs"], *reading["against_rest"])
    ]


def all_caveats(outcome: Json) -> list[str]:
    """Those of the whole run, each once; a stretch's own stand beside its conclusions."""
    caveats = [*outcome["caveats"], *(c for v in outcome["validations"] for c in v["caveats"])]
    texts = [*(caveat["text"] for caveat in caveats), outcome["provenance"]["model_note"]]
    return list(dict.fromkeys(filter(None, texts)))


def _conclusion(evidence: Json, finding: Json, reading: Json, scale: Scale) -> Conclusion:
    other, notes = evidence["second"], [caveat["text"] for caveat in finding["caveats"]]
    if other is None:
        other = "one of the others"
        notes.append(f"Each of the {len(reading['against_rest']) - 1} others has equal weight.")
    question = f"{evidence['first']} or {other}"
    question += "" if finding["distance"] else f", if {reading['distance']}"
    sides, log10_lr = rather_than(evidence["first"], other), evidence["log10_lr"]
    if log10_lr is None:
        return Conclusion(question, sides, None, [evidence["no_lr"]["text"]], evidence=evidence)
    low, high = evidence["interval"]["low"], evidence["interval"]["high"]
    if evidence["capped"]:
        notes.append("The LR was capped at what the validation supports.")
    if low <= 0 <= high:
        notes.append("The interval includes 1.")
    return Conclusion(
        question,
        sides,
        log10_lr,
        notes,
        in_words(log10_lr, scale, sides),
        in_a_sentence(log10_lr, scale, sides),
        format_lr(log10_lr, scale),
        format_log10(log10_lr, scale),
        "All at the bound"
        if evidence["capped"] and low == high
        else " to ".join(dict.fromkeys(format_lr(end, scale) for end in (low, high))),
        evidence,
    )
