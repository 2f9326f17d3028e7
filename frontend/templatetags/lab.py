"""Tags and filters that every template has."""

from datetime import date, datetime
from functools import lru_cache
from typing import Any

from django import template
from django.utils.formats import date_format

from analysis import spans
from cases.jobs import ledger
from cases.models.job import Job
from frontend import navigation

register = template.Library()


@register.inclusion_tag("parts/menu.html", takes_context=True)
def main_menu(context: template.Context) -> dict[str, Any]:
    return {"links": navigation.menu(context["request"])}


def _progress(context: template.Context) -> navigation.Progress:
    """Worked out once a page, since it asks the database."""
    page: Any = context.render_context.dicts[0]
    if "progress" not in page:
        page["progress"] = navigation.progress(context["request"], context["case"])
    return page["progress"]


@register.inclusion_tag("parts/steps.html", takes_context=True)
def case_steps(context: template.Context) -> dict[str, Any]:
    return {"steps": _progress(context).steps}


@register.inclusion_tag("parts/next_step.html", takes_context=True)
def next_step(context: template.Context) -> dict[str, Any]:
    return {"step": _progress(context).next}


@register.inclusion_tag("parts/job.html", takes_context=True)
def job_status(context: template.Context, job: Job | None) -> dict[str, Any]:
    """Live progress with a cancel button, or why the job failed. The page reloads as it ends."""
    if job:
        context["request"].shown_jobs.append(job)
    lacks_worker = job is not None and ledger.lacks_worker(job)
    return {"job": job, "lacks_worker": lacks_worker, "csrf_token": context.get("csrf_token")}


_day_in_words = lru_cache(maxsize=4096)(date_format)


@register.filter(expects_localtime=True)
def day(when: date | None) -> str:
    """As Django's `date`, which is slow enough to show in a table."""
    return _day_in_words(date(when.year, when.month, when.day)) if when else ""


@register.filter(expects_localtime=True)
def to_the_second(when: datetime) -> str:
    return f"{when.day} {when:%b %Y, %H:%M:%S}"


@register.filter
def clock(seconds: float | None) -> str:
    return "–" if seconds is None else spans.clock(seconds)


@register.filter
def percent(fraction: float | None, decimals: int = 1) -> str:
    return "–" if fraction is None else f"{fraction:.{decimals}%}"


@register.filter
def number(value: float | None, decimals: int = 0) -> str:
    return "–" if value is None else f"{value:z,.{decimals}f}".replace("-", "−")
