"""The lab's own settings."""

from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from cases import access, lab, selftest, storage
from frontend.forms.base import refusals_on, submitted
from frontend.forms.reports import LabForm
from frontend.http import Request


def settings(request: Request) -> HttpResponse:
    access.require_manager(request.user)
    now, scale = lab.current(), lab.verbal_scale()
    initial = vars(now) | {"scale_name": scale.name, "scale": scale.as_text()}
    form = submitted(request, LabForm, initial=initial)
    if not now.logo_sha256:
        del form.fields["remove_logo"]
    if form.is_valid():
        with refusals_on(form):
            del form.cleaned_data["scale_name"]
            lab.change(request.user, **form.cleaned_data)
            messages.success(request, "Saved. Issued reports keep what they were issued with.")
            return redirect("lab")
    context = {"form": form, "lab": now, "selftests": selftest.records()[:5]}
    return render(request, "reports/lab.html", context)


def logo(request: Request) -> FileResponse:
    access.require_manager(request.user)
    if not (sha256 := lab.current().logo_sha256):
        raise Http404
    return FileResponse(storage.path(sha256).open("rb"), content_type="image/png")


urlpatterns = [
    path("lab/", settings, name="lab"),
    path("lab/logo/", logo, name="lab_logo"),
]
