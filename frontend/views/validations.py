"""The record of a validation, whether of a run or of another system's scores."""

from dataclasses import dataclass, field
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from analysis.comparison.trials import trials_csv
from cases import access, audit, comparisons, imported_scores, lab, validation_plots
from cases.models.case import Case
from cases.models.comparison import ImportedValidation
from cases.models.job import Job
from frontend.forms.base import refusals_on, submitted
from frontend.forms.comparisons import ScoresForm
from frontend.http import Request, download, svg


@dataclass(frozen=True)
class Record:
    case: Case
    title: str
    job: Job
    validation: dict[str, Any] | None
    marks: dict[str, float] = field(default_factory=dict)

    def finished(self) -> dict[str, Any]:
        if self.validation is None:
            raise Http404
        return self.validation


def _record(request: Request, **where: int) -> Record:
    if "importedvalidation_id" in where:
        pk = where["importedvalidation_id"]
        case, imported = access.get_in_case(request.user, ImportedValidation, pk)
        return Record(case, imported.name, imported.job, imported.result)
    run, index = comparisons.open_comparison(request.user, where["comparison_id"]), where["index"]
    if not run.result or index >= len(run.result["validations"]):
        raise Http404
    marks = validation_plots.case_marks(run.result, index)
    return Record(run.case, f"run {run.number}", run.job, run.result["validations"][index], marks)


def record_page(request: Request, **where: int) -> HttpResponse:
    record = _record(request, **where)
    context = {**vars(record), "plots": validation_plots.PLOTS, "scale": lab.verbal_scale()}
    return render(request, "comparisons/validation.html", context)


def plot(request: Request, plot: str, **where: int) -> HttpResponse:
    record = _record(request, **where)
    if plot not in validation_plots.PLOTS:
        raise Http404
    return svg(validation_plots.figure(plot, record.finished(), record.marks))


def trials(request: Request, **where: int) -> HttpResponse:
    record = _record(request, **where)
    text = trials_csv(record.finished())
    sentence = f"exported the validation trials of job {record.job.pk}"
    audit.record(request.user, "validation.export", sentence, case=record.case)
    return download(text.encode("utf-8-sig"), "trials.csv", "text/csv")


def import_scores(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "work")
    form = submitted(request, ScoresForm)
    if form.is_valid():
        with refusals_on(form):
            fields = {**form.cleaned_data, "filename": form.cleaned_data["file"].name}
            record = imported_scores.import_scores(request.user, case, **fields)
            return redirect("comparison_imported", record.pk)
    return render(request, "comparisons/import.html", {"case": case, "form": form})


def _routes(prefix: str, name: str) -> list[URLPattern]:
    return [
        path(prefix, record_page, name=name),
        path(f"{prefix}<plot>.svg", plot, name=f"{name}_plot"),
        path(f"{prefix}trials.csv", trials, name=f"{name}_trials"),
    ]


urlpatterns = [
    *_routes("comparisons/<int:comparison_id>/validations/<int:index>/", "comparison_validation"),
    *_routes("validations/<int:importedvalidation_id>/", "comparison_imported"),
    path("cases/<int:case_id>/validations/new/", import_scores, name="comparison_import"),
]
