"""Filters for acoustic values."""

from django import template

from analysis.phonetics import standings
from analysis.phonetics.quantities import Quantity

register = template.Library()
register.filter("rank", standings.ordinal)


@register.filter
def shown_as(value: float | None, quantity: Quantity) -> str:
    return quantity.show(value)


@register.filter
def usual_range(quantiles: list[float] | None, quantity: Quantity) -> str:
    if not quantiles:
        return "–"
    return " to ".join(map(quantity._replace(unit="").show, quantiles[::4]))
