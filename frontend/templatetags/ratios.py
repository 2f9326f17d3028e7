"""Likelihood ratios as pages print them. Each filter takes a log10 LR and the lab's scale."""

from django import template

from analysis import verbal
from analysis.verbal import Scale

register = template.Library()


@register.filter
def lr(log10_lr: float | None, scale: Scale) -> str:
    return "–" if log10_lr is None else verbal.format_lr(log10_lr, scale)


@register.filter
def log10(log10_lr: float | None, scale: Scale) -> str:
    return "–" if log10_lr is None else verbal.format_log10(log10_lr, scale)


register.filter("verbal", verbal.verbal)
register.filter("statement", verbal.statement)
