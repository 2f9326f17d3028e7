"""Closing a case, holding it and disposing of it."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis.errors import Refusal
from cases import access, retention
from frontend.forms.base import refusals_on, submitted
from frontend.forms.managers import RetentionForm
from frontend.http import Request


def retention_page(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    access.require_manager(request.user)
    form = submitted(request, RetentionForm)
    if form.is_valid():
        with refusals_on(form):
            action, reason = form.cleaned_data["action"], form.cleaned_data["reason"]
            if action in ("close", "reopen"):
                retention.set_closed(request.user, case, action == "close", reason=reason)
            elif action in ("hold", "release"):
                retention.set_legal_hold(request.user, case, action == "hold", reason=reason)
            elif form.cleaned_data["reference"] == case.reference:
                retention.dispose(request.user, case, reason=reason)
            else:
                raise Refusal(f"Disposal cannot be undone. Type {case.reference} to confirm it.")
            return redirect("retention", case.pk)
    return render(request, "managers/retention.html", {"case": case, "form": form})


urlpatterns = [path("cases/<int:case_id>/retention/", retention_page, name="retention")]
