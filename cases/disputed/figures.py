"""A stored run's plots by name, for pages and reports alike."""

from typing import TYPE_CHECKING, Any

from analysis.bounds import Bounds
from analysis.closedset.results import Compensated
from analysis.spans import clock

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CAPTIONS = {
    "own": "Tippett plot of the candidates' own mock utterances, each scored without its turn.",
    "development": "Tippett plot of the development pairs, with the bounds that they support.",
    "compensations": "The bias that distance causes in each system, before and after each "
    "compensation. Zero is no bias. The final calibration removes what the chosen one leaves.",
}
MOST_MARKS = 6


def names_for(validation: dict[str, Any]) -> list[str]:
    return [name for name in CAPTIONS if validation[name]]


def figure(name: str, result: dict[str, Any], index: int) -> "Figure":
    from analysis.plots.bias import bias
    from analysis.plots.tippett import tippett

    validation = result["validations"][index]
    first, second, test = validation["first"], validation["second"], validation[name]
    if name == "compensations":
        return bias([Compensated(**row) for row in test], (first, second))
    marks = {
        f"Disputed, at {clock(finding['start_s'])}": pair["unbounded_log10_lr"]
        for finding in result["results"]
        for reading in finding["readings"]
        for pair in reading["pairs"]
        if pair["validation"] == index and pair["log10_lr"] is not None
    }
    who = "{} spoke" if name == "own" else "Stand-in for {}"
    return tippett(
        test["log10_lr"],
        test["first_spoke"],
        bounds=Bounds(**validation["bounds"]),
        cases=marks if len(marks) <= MOST_MARKS else None,
        names=(who.format(first), who.format(second)),
    )
