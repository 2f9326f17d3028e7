"""Exporting a case for disclosure."""

from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from cases.disclosure import exporting
from cases.reports import drafting
from frontend.forms.base import refusals_on, submitted
from frontend.forms.reports import BundleForm
from frontend.http import Request
from frontend.views.reports import usable_rights


def export(request: Request, case_id: int) -> HttpResponse:
    case = drafting.open_case(request.user, case_id)
    form = submitted(request, BundleForm)
    if not case.populations.exists():
        del form.fields["with_population"]
    if form.is_valid():
        with refusals_on(form):
            exporting.request_bundle(request.user, case, **form.cleaned_data)
            return redirect("report_disclosure", case.pk)
    bundles = case.bundles.select_related("job", "created_by")
    context = {"case": case, "may": usable_rights(request, case), "form": form, "bundles": bundles}
    return render(request, "reports/disclosure.html", context)


def bundle(request: Request, bundle_id: int) -> FileResponse:
    stored, name = exporting.open_bundle(request.user, bundle_id)
    return FileResponse(stored.open("rb"), as_attachment=True, filename=name)


urlpatterns = [
    path("cases/<int:case_id>/report/disclosure/", export, name="report_disclosure"),
    path("bundles/<int:bundle_id>/", bundle, name="report_bundle"),
]
