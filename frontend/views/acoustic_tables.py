"""Importing population statistics and token tables."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse

from analysis.errors import Refusal
from analysis.phonetics.quantities import quantity
from analysis.phonetics.typicality import Reference
from cases import access, populations
from cases.acoustics import tables
from cases.models.acoustics import PopulationTable
from frontend.forms.acoustics import TableForm
from frontend.forms.base import refusals_on, submitted
from frontend.http import Request


def upload(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "work")
    population = populations.main_population(case)
    sexes = [c for c in population.criteria if c.startswith("sex")] if population else []
    form = submitted(request, TableForm, initial={"criteria": "\n".join(sexes)})
    if form.is_valid():
        with refusals_on(form):
            filename = form.cleaned_data["file"].name
            table = tables.upload_table(request.user, case, filename=filename, **form.cleaned_data)
            return redirect("acoustics_table", table.pk)
    return render(request, "acoustics/import.html", {"case": case, "form": form})


def preview(request: Request, populationtable_id: int) -> HttpResponse:
    right: access.Right = "work" if request.method == "POST" else "read"
    # One query, or the job could end between two and leave neither progress nor result.
    with_job = PopulationTable.objects.select_related("job")
    case, table = access.get_in_case(request.user, with_job, populationtable_id, right)
    if request.method == "POST":
        try:
            tables.use_table(request.user, table, in_use=request.POST.get("use") == "yes")
            return redirect(reverse("acoustics", args=[case.pk], query={"table": table.pk}))
        except Refusal as refusal:
            messages.error(request, str(refusal))
    rows = []
    if table.result:
        reference = Reference.from_json(table.result["reference"])
        for key in [*reference.values, *reference.normals]:
            if quantiles := reference.quantiles(key):
                named = quantity(*key.split(".", 1))
                rows.append((named.label, [named.show(value) for value in quantiles[::2]]))
    context = {
        "case": case,
        "table": table,
        "rows": rows,
        "may_choose": tables.is_usable(table) and "work" in access.rights(request.user, case),
    }
    return render(request, "acoustics/table.html", context)


urlpatterns = [
    path("cases/<int:case_id>/acoustics/tables/", upload, name="acoustics_import"),
    path("acoustics/tables/<int:populationtable_id>/", preview, name="acoustics_table"),
]
