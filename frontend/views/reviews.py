"""Moving a version on: to review, back for changes, approved, issued. And comments on it."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from cases.reports import drafting, issuing, review
from frontend.http import Request


@require_POST
def submit(request: Request, reportversion_id: int) -> HttpResponse:
    version = drafting.open_version(request.user, reportversion_id, "work")
    review.submit(request.user, version, wording_reason=request.POST.get("wording_reason", ""))
    return redirect("report", version.case_id)


@require_POST
def decide(request: Request, reportversion_id: int) -> HttpResponse:
    version = drafting.open_version(request.user, reportversion_id, "review")
    approved = request.POST.get("decision") == "approve"
    review.decide(request.user, version, approved=approved, note=request.POST.get("note", ""))
    return redirect("report", version.case_id)


@require_POST
def issue(request: Request, reportversion_id: int) -> HttpResponse:
    version = drafting.open_version(request.user, reportversion_id, "work")
    issuing.issue(request.user, version)
    return redirect("report", version.case_id)


@require_POST
def comment(request: Request, reportversion_id: int) -> HttpResponse:
    version = drafting.open_version(request.user, reportversion_id, "review")
    section, text = request.POST.get("section", ""), request.POST.get("text", "")
    made = review.comment(request.user, version, section=section, text=text)
    return redirect(f"{reverse('report_version', args=[version.pk])}#comment-{made.pk}")


urlpatterns = [
    path("reports/<int:reportversion_id>/submit/", submit, name="report_submit"),
    path("reports/<int:reportversion_id>/decide/", decide, name="report_decide"),
    path("reports/<int:reportversion_id>/issue/", issue, name="report_issue"),
    path("reports/<int:reportversion_id>/comments/", comment, name="report_comment"),
]
