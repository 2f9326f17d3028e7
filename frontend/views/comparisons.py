"""Running a comparison and reading its result."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from cases import access, blinding, comparisons, lab, staleness
from cases.compiled import compiled
from cases.models.comparison import Comparison, ImportedValidation
from cases.runtime import model_status
from frontend.forms.base import refusals_on, submitted
from frontend.forms.comparisons import RunForm
from frontend.http import Request


def listing(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    hidden = blinding.hides_result(request.user, case)
    missing = comparisons.missing(case)
    form = None if missing and request.method == "GET" else submitted(request, RunForm, case=case)
    if form and form.is_valid():
        with refusals_on(form):
            run = comparisons.start_comparison(request.user, case, **form.cleaned_data)
            return redirect("comparison", case.pk) if hidden else redirect("comparison_run", run.pk)
    newest_first = comparisons.open_runs(request.user, case).reverse() if _a_run(case.pk) else []
    inputs = staleness.inputs(case) if newest_first else {}
    runs = [(run, staleness.reasons(run.inputs, inputs)) for run in newest_first]
    context = {
        "case": case,
        "form": form,
        "missing": missing,
        "runs": runs,
        "hidden": hidden,
        "side_by_side": [] if hidden else _by_population([run for run, stale in runs if not stale]),
        "imported": _imported(case.pk),
        "model": model_status(),
        "scale": lab.verbal_scale() if runs else None,
    }
    return render(request, "comparisons/list.html", context)


@compiled
def _a_run(case_id: int) -> QuerySet[Comparison, int]:
    return Comparison.objects.filter(case=case_id).values_list("pk", flat=True)[:1]


@compiled
def _imported(case_id: int) -> QuerySet[ImportedValidation]:
    return ImportedValidation.objects.filter(case=case_id).defer("result")


def _by_population(newest_first: list[Comparison]) -> list[Comparison]:
    """Each population's newest finished run, where there are two or more to set side by side."""
    newest = {run.population_id: run for run in reversed(newest_first) if run.summary}
    return list(newest.values()) if len(newest) > 1 else []


def run_page(request: Request, comparison_id: int) -> HttpResponse:
    run = comparisons.open_comparison(request.user, comparison_id)
    context = {
        "case": run.case,
        "run": run,
        "findings": _findings(run.result) if run.result else [],
        "stale": staleness.reasons(run.inputs, staleness.inputs(run.case)),
        "scale": lab.verbal_scale(),
    }
    return render(request, "comparisons/run.html", context)


def _findings(result: dict[str, Any]) -> list[dict[str, Any]]:
    findings = []
    for finding in result["findings"]:
        validation = comparisons.validation_of(result, finding)
        validity = {system["name"]: system for system in (validation or {}).get("systems", [])}
        shown = {
            "tested": validation,
            "caveats": comparisons.caveats_of(result, finding),
            "systems": [validity.get(s["name"], {}) | s for s in finding["systems"]],
        }
        findings.append(finding | shown)
    return findings


urlpatterns = [
    path("cases/<int:case_id>/comparisons/", listing, name="comparison"),
    path("comparisons/<int:comparison_id>/", run_page, name="comparison_run"),
]
