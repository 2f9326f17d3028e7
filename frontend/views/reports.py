"""The Report step: writing the opinion, reading a version, and comparing two."""

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.errors import Refusal
from cases import access, lab, storage
from cases.models.case import Assignment, Case
from cases.models.report import ReportComment, ReportVersion
from cases.reports import differences, drafting, issuing, readiness, register, review
from cases.reports.runs import runs_of
from frontend.forms.base import refusals_on, submitted
from frontend.forms.reports import OpinionForm
from frontend.http import Request, download


def usable_rights(request: Request, case: Case) -> set[access.Right]:
    return access.rights(request.user, case) if case.state == Case.State.OPEN else set()


def newest(request: Request, case_id: int) -> HttpResponse:
    case = drafting.open_case(request.user, case_id)
    # Read before the newest version: a job that ends between the two then reloads the page.
    pending = case.report_versions.filter(document__isnull=True).select_related("job").last()
    if last := drafting.newest(case):
        return _show(request, last, pending)
    context = {"case": case, "may": usable_rights(request, case), "pending": pending}
    return render(request, "reports/none.html", context)


def version(request: Request, reportversion_id: int) -> HttpResponse:
    shown = drafting.open_version(request.user, reportversion_id)
    return _show(request, shown) if shown.document else redirect("report", shown.case_id)


def _show(
    request: Request, shown: ReportVersion, pending: ReportVersion | None = None
) -> HttpResponse:
    case, document = shown.case, issuing.read(request.user, shown)
    drafted = case.report_versions.filter(document__isnull=False)
    versions = list(drafted.defer("document").select_related("author").order_by("-number"))
    is_newest = shown == versions[0]
    comments = ReportComment.objects.filter(version__case=case, version__number__lte=shown.number)
    said = list(comments.select_related("author", "version").defer("version__document"))
    sections = [(s, [c for c in said if c.section == s["key"]]) for s in document["sections"]]
    context = {
        "case": case,
        "version": shown,
        "document": document,
        "sections": sections,
        "versions": versions,
        "is_newest": is_newest,
        "pending": pending,
        "standing": readiness.standing(shown) if is_newest else None,
        "reviews": shown.reviews.select_related("reviewer"),
        "reviewers": case.assignments.filter(role=Assignment.Role.REVIEWER).select_related("user"),
        "own_work": review.is_own_work(request.user, shown),
        "may": usable_rights(request, case) if is_newest else set(),
        "lab_unnamed": not document["lab"],
    }
    return render(request, "reports/version.html", context)


def write(request: Request, case_id: int) -> HttpResponse:
    case = drafting.open_case(request.user, case_id, "work")
    opinion = drafting.opinion_of(case)
    form = submitted(
        request,
        OpinionForm,
        initial=vars(opinion),
        scale=lab.verbal_scale(),
        runs=[run for run in runs_of(case) if run.answers],
        amends=register.is_issued(case),
    )
    if form.is_valid():
        with refusals_on(form):
            drafting.write_opinion(request.user, case, **form.cleaned_data)
            if "draft" in request.POST:
                return draft(request, case_id)
            messages.success(request, "Your opinion is saved.")
            return redirect("report_write", case.pk)
        # They have been told of the other copy, so a second save may replace it.
        form.data = request.POST.dict() | {"revision": opinion.revision}
    context = {
        "case": case,
        "form": form,
        "flags": readiness.opinion_flags(opinion),
        "may": usable_rights(request, case),
    }
    return render(request, "reports/write.html", context)


@require_POST
def draft(request: Request, case_id: int) -> HttpResponse:
    case = drafting.open_case(request.user, case_id, "work")
    try:
        drafting.draft_report(request.user, case)
    except Refusal as refusal:
        messages.info(request, str(refusal))
    return redirect("report", case.pk)


def changes(request: Request, reportversion_id: int) -> HttpResponse:
    """Against the version asked for, or the last that a reviewer saw, or the one before."""
    new = drafting.open_version(request.user, reportversion_id)
    document = issuing.read(request.user, new)
    others = new.case.report_versions.filter(document__isnull=False).exclude(pk=new.pk)
    earlier = others.filter(number__lt=new.number)
    asked = [
        v for v in others.only("number", "case") if str(v.number) == request.GET.get("against")
    ]
    old = asked[0] if asked else earlier.exclude(state="draft").last() or earlier.last()
    context = {
        "case": new.case,
        "may": usable_rights(request, new.case),
        "version": new,
        "old": old,
        "others": others.defer("document"),
        "changes": differences.between(issuing.read(request.user, old), document) if old else [],
    }
    return render(request, "reports/changes.html", context)


def file(request: Request, reportversion_id: int, kind: str) -> HttpResponse:
    shown = drafting.open_version(request.user, reportversion_id)
    return download(*issuing.export(request.user, shown, kind))


def image(request: Request, reportversion_id: int, sha256: str) -> FileResponse:
    shown = drafting.open_version(request.user, reportversion_id)
    get_object_or_404(shown.images, sha256=sha256)
    issuing.read(request.user, shown)
    return FileResponse(storage.path(sha256).open("rb"), content_type="image/png")


urlpatterns = [
    path("cases/<int:case_id>/report/", newest, name="report"),
    path("cases/<int:case_id>/report/opinion/", write, name="report_write"),
    path("cases/<int:case_id>/report/draft/", draft, name="report_draft"),
    path("reports/<int:reportversion_id>/", version, name="report_version"),
    path("reports/<int:reportversion_id>/changes/", changes, name="report_changes"),
    path("reports/<int:reportversion_id>/report.pdf", file, {"kind": "pdf"}, name="report_pdf"),
    path("reports/<int:reportversion_id>/report.docx", file, {"kind": "docx"}, name="report_docx"),
    path("reports/<int:reportversion_id>/images/<slug:sha256>.png", image, name="report_image"),
]
