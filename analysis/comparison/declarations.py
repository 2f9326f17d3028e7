"""What simulation cannot reproduce: sex, language, speaking style, vocal effort and time."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from analysis.comparison.settings import Declared
from analysis.errors import Caveat
from analysis.manifest import normal_sex
from analysis.sources import Member

TRAITS = {"sex": "sex", "language": "language", "style": "speaking style", "effort": "vocal effort"}
NOT_KNOWN = {"", "?", "unknown", "not known", "n/a"}
# A few speakers of the exhibit's kind do not stop its kind from looking rare.
LEAST_SHARE = 0.25
LEAST_GAP_YEARS = 1.5

Exhibits = Mapping[str, Declared]


def wrong_population(questioned: Exhibits, members: Sequence[Member]) -> Caveat | None:
    """Why there can be no LR, if the questioned voice is not of the population's kind."""
    for name, declared in questioned.items():
        for trait in ("sex", "language"):
            if usual := _differs(trait, declared, members):
                text = (
                    f"The {trait} declared for {name} is {getattr(declared, trait)}, and the "
                    f"population's is {usual}, so no likelihood ratio is given. Choose a "
                    f"population of that {trait}."
                )
                return Caveat(f"{trait}_differs", text)
    return None


def not_validated_for(exhibits: Exhibits, members: Sequence[Member]) -> list[Caveat]:
    caveats, unrecorded = [], []
    for trait, words in TRAITS.items():
        stated = {name: getattr(facts, trait) for name, facts in exhibits.items()}
        values = {one_spelling(trait, text) for text in stated.values()}
        usual = next(filter(None, (_differs(trait, d, members) for d in exhibits.values())), "")
        if usual or len(values - {""}) > 1:
            listed = [f"{name}: {text}" for name, text in stated.items() if text]
            listed += [f"the population: {usual}"] * bool(usual)
            text = (
                f"The {words} differs ({'; '.join(listed)}). The conclusion is not validated for "
                "that difference."
            )
            caveats.append(Caveat(f"{trait}_not_validated", text))
        elif trait != "sex" and ("" in values or not _population(trait, members)):
            unrecorded.append(words)
    years = [year for facts in exhibits.values() if (year := _year(facts.date)) is not None]
    if len(years) < len(exhibits):
        unrecorded.append("date")
    if years and np.ptp(years) > max(LEAST_GAP_YEARS, 2 * _usual_gap_years(members)):
        text = (
            f"About {np.ptp(years):.0f} years lie between the recordings, more than is on record "
            "for the population. The conclusion is not validated for that lapse of time."
        )
        caveats.append(Caveat("time_not_validated", text))
    if unrecorded:
        text = (
            f"Not recorded for every exhibit and the population: {', '.join(unrecorded)}. The "
            "conclusion is not validated for any difference in these."
        )
        caveats.append(Caveat("not_recorded", text))
    return caveats


def mixed_sexes(members: Sequence[Member]) -> list[Caveat]:
    if len(_population("sex", members)) < 2:
        return []
    text = (
        "The population holds speakers of more than one sex. If the questioned voice's sex is "
        "plain to a listener, the evidence is overstated: narrow the population to that sex."
    )
    return [Caveat("mixed_sexes", text)]


def _differs(trait: str, declared: Declared, members: Sequence[Member]) -> str:
    """The population's usual value, if the declared one is rare in it."""
    value, counts = one_spelling(trait, getattr(declared, trait)), _population(trait, members)
    if not value or not counts or counts[value] >= LEAST_SHARE * counts.total():
        return ""
    return counts.most_common(1)[0][0]


def _population(trait: str, members: Sequence[Member]) -> Counter[str]:
    """How many speakers have each value."""
    stated = {(m.speaker, one_spelling(trait, m.metadata.get(trait, ""))) for m in members}
    return Counter(value for _, value in sorted(stated) if value)


@cache
def one_spelling(trait: str, text: str) -> str:
    """One spelling for "m" and "Male", and for "en", "en-GB" and "English"."""
    text = text.strip().casefold()
    if text in NOT_KNOWN:
        return ""
    if trait == "sex":
        return normal_sex(text)
    if trait == "language":
        import pycountry

        code = re.split(r"[-_(,]", text)[0].strip()
        for field in ("alpha_2", "alpha_3", "bibliographic", "name"):
            if language := pycountry.languages.get(**{field: code}):
                return language.name
    return text


def _year(date: str) -> float | None:
    """The month counts only after the year, since 01/02/2024 has two readings."""
    if serial := re.fullmatch(r"([2-6]\d{4})(\.\d*)?", date.strip()):
        return 1900 + int(serial[1]) / 365.25  # A spreadsheet's count of days.
    found = re.search(r"(?<!\d)((?:19|20)\d\d)(?:[-/.]?(0[1-9]|1[0-2]))?", date)
    return int(found[1]) + (int(found[2] or 6) - 1) / 12 if found else None


def _usual_gap_years(members: Sequence[Member]) -> float:
    years = defaultdict(list)
    for member in members:
        if (year := _year(member.metadata.get("date", ""))) is not None:
            years[member.speaker].append(year)
    return float(np.median([np.ptp(each) for each in years.values()] or [0]))
