"""Analysing a disputed utterance, and reading the result and its validation."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis.closedset import wording
from analysis.closedset.results import COMPENSATIONS
from analysis.closedset.systems import SYSTEMS
from analysis.verbal import Scale
from cases import access, audit, blinding, lab, runtime
from cases.disputed import figures, runs
from cases.disputed.marks import thawed_marks
from cases.models.disputed import DisputedRun
from frontend.forms.base import refusals_on, submitted
from frontend.forms.disputed import COLUMNS, DisputedRunForm
from frontend.http import Request, csv_download, svg

LISTED_STRETCHES = 5


def listing(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "work" if request.method == "POST" else "read")
    if case.recordings.filter(role="known").exists():
        blinding.require_known(request.user, case)  # The form names their tiers.
    hidden = blinding.hides_result(request.user, case)
    form = submitted(request, DisputedRunForm, case=case)
    if form.is_valid():
        with refusals_on(form):
            chosen = {name: form.cleaned_data[name] for name in ("reason", "population")}
            run = runs.start_run(
                request.user, case, form.uses(), channels=form.channels(), **chosen
            )
            return redirect("disputed", case.pk) if hidden else redirect("disputed_run", run.pk)
    every, scale = list(runs.runs_of(case).reverse()), lab.verbal_scale()
    if not hidden and any(run.findings for run in every):
        audit.record_read(request.user, "disputed.read", "read the list of results", case=case)
    context = {
        "case": case,
        "form": form,
        "columns": COLUMNS.values(),
        "hidden": hidden,
        "model": runtime.model_status(),
        "runs": [
            (
                run,
                stale,
                [] if hidden else [_worded(f, scale) for f in run.findings[:LISTED_STRETCHES]],
            )
            for run, stale in zip(every, runs.stale_reasons(case, every), strict=True)
        ],
    }
    return render(request, "disputed/list.html", context)


def _worded(finding: dict[str, Any], scale: Scale) -> dict[str, Any]:
    name, conclusions = wording.stretch_name(finding), wording.conclusions(finding, scale)
    return finding | {"name": name, "conclusions": conclusions}


def run_page(request: Request, disputedrun_id: int) -> HttpResponse:
    run, scale = runs.open_run(request.user, disputedrun_id), lab.verbal_scale()
    (stale,) = runs.stale_reasons(run.case, [run])
    context = {"case": run.case, "run": run, "stale": stale, "scale": scale}
    if result := run.result:
        names = [marks.source.name for marks in thawed_marks(run.case, run.marks)]
        played = dict(zip(names, run.marks, strict=True))
        context |= {
            "findings": [
                _worded(finding, scale) | {"marks": played[finding["recording"]]}
                for finding in result["results"]
            ],
            "caveats": wording.all_caveats(result),
            "systems": [SYSTEMS[name].title for name in result["provenance"]["systems"]],
            "validations": [(wording.validation_name(v), v) for v in result["validations"]],
        }
    return render(request, "disputed/run.html", context)


def _validation(request: Request, run_id: int, index: int) -> tuple[DisputedRun, dict[str, Any]]:
    run = runs.open_run(request.user, run_id)
    if not run.result or index >= len(run.result["validations"]):
        raise Http404
    return run, run.result["validations"][index]


def validation_page(request: Request, disputedrun_id: int, index: int) -> HttpResponse:
    run, validation = _validation(request, disputedrun_id, index)
    context = {
        "case": run.case,
        "run": run,
        "name": wording.validation_name(validation),
        "validation": validation,
        "tests": [
            (title, validation[key]) for key, title in wording.TESTS.items() if validation[key]
        ],
        "compensations": [
            (SYSTEMS[row["system"]].title, COMPENSATIONS[row["method"]], row)
            for row in validation["compensations"]
        ],
        "plots": [(name, figures.CAPTIONS[name]) for name in figures.names_for(validation)],
        "scale": lab.verbal_scale(),
    }
    return render(request, "disputed/validation.html", context)


def plot(request: Request, disputedrun_id: int, index: int, plot: str) -> HttpResponse:
    run, validation = _validation(request, disputedrun_id, index)
    if not run.result or plot not in figures.names_for(validation):
        raise Http404
    return svg(figures.figure(plot, run.result, index))


def trials(request: Request, disputedrun_id: int, index: int) -> HttpResponse:
    run, validation = _validation(request, disputedrun_id, index)
    rows = [
        (title, validation["first" if first_spoke else "second"], log10_lr)
        for key, title in wording.TESTS.items()
        if (test := validation[key])
        for first_spoke, log10_lr in zip(test["first_spoke"], test["log10_lr"], strict=True)
    ]
    sentence = f"exported the validation trials of run {run.number}"
    audit.record(request.user, "disputed.export", sentence, case=run.case)
    return csv_download("trials.csv", ("test", "speaker", "log10_lr"), rows)


_VALIDATION = "disputed/<int:disputedrun_id>/validations/<int:index>/"
urlpatterns = [
    path("cases/<int:case_id>/disputed/", listing, name="disputed"),
    path("disputed/<int:disputedrun_id>/", run_page, name="disputed_run"),
    path(_VALIDATION, validation_page, name="disputed_validation"),
    path(f"{_VALIDATION}<plot>.svg", plot, name="disputed_plot"),
    path(f"{_VALIDATION}trials.csv", trials, name="disputed_trials"),
]
