"""Choosing a population's members by their metadata."""

import operator
import re
from collections.abc import Callable, Sequence

from analysis.errors import Refusal
from analysis.manifest import ALIASES, normal_sex
from analysis.sources import Member
from analysis.tables import NUMBER, column_name, quoted

ORDERINGS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}


def select(members: Sequence[Member], where: Sequence[str]) -> list[Member]:
    """The members that meet every criterion: sex=M, accent=a|b, age=20..40, age>=30, sex!=F."""
    chosen = list(members)
    columns = {column for member in members for column in _fields(member)}
    for criterion in where:
        column, test = _criterion(criterion)
        if column not in columns:
            raise Refusal(
                f"The population has no column {quoted(column)}. "
                f"Choose from {', '.join(sorted(columns))}."
            )
        values = sorted({_fields(member).get(column, "") for member in chosen} - {""})
        chosen = [member for member in chosen if test(_fields(member).get(column, ""))]
        if not chosen:
            raise Refusal(
                f"No recording meets {quoted(criterion)}; the values are "
                f"{quoted(', '.join(values))}. Change the criterion."
            )
    return chosen


def _fields(member: Member) -> dict[str, str]:
    own = {"speaker": member.speaker, "session": member.session}
    return {**member.metadata, **own, "condition": member.condition or ""}


def _number(text: str) -> float:
    """NaN, which meets no ordering, for what is not a number."""
    text = text.strip().replace(",", ".")
    return float(text) if NUMBER.fullmatch(text) else float("nan")


def _criterion(criterion: str) -> tuple[str, Callable[[str], bool]]:
    match = re.fullmatch(r"([^=!<>]+)(>=|<=|!=|==?|>|<)(.*\S.*)", criterion)
    if not match or (match[2] in ORDERINGS and not NUMBER.fullmatch(match[3].strip())):
        raise Refusal(
            f"Cannot read the criterion {quoted(criterion)}. "
            "Write it like sex=M, accent=Leeds|York, age=20..40 or age>=30."
        )
    column, relation, wanted = column_name(match[1]), match[2], match[3].strip()
    column = "sex" if column in ALIASES["sex"] else column
    if relation in ORDERINGS:
        return column, lambda value: ORDERINGS[relation](_number(value), _number(wanted))

    def equals(value: str, option: str) -> bool:
        option = normal_sex(option) if column == "sex" else option.strip()
        ends = re.fullmatch(r"([\d.]+?) *(?:\.\.|-|–) *([\d.]+)", option)
        in_range = bool(ends and _number(ends[1]) <= _number(value) <= _number(ends[2]))
        return in_range or value.casefold() == option.casefold()

    def test(value: str) -> bool:
        listed = any(equals(value, option) for option in (wanted, *re.split("[|,]", wanted)))
        return bool(value) and listed != (relation == "!=")

    return column, test
