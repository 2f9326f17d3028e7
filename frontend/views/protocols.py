"""The lab's protocols and variables: all staff read them, and managers change them."""

from dataclasses import asdict

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis.auditory.protocols import Protocol, parse_scale
from analysis.auditory.vpa import BUILT_IN
from cases import access
from cases.listening import protocols, variables
from cases.models.listening import ProtocolVersion
from frontend.forms.base import refusals_on, submitted
from frontend.forms.listening import ProtocolForm, SettingForm, SettingForms, VariableForm
from frontend.http import Request


def listing(request: Request) -> HttpResponse:
    access.require_staff(request.user)
    rows = [(protocol, protocol.key in BUILT_IN) for protocol in protocols.current()]
    return render(request, "listening/protocols.html", {"rows": rows})


def _version(key: str, version: int) -> Protocol:
    if key in BUILT_IN and BUILT_IN[key].version == version:
        return BUILT_IN[key]
    if row := ProtocolVersion.objects.filter(key=key, version=version).first():
        return row.protocol
    raise Http404


def show(request: Request, key: str, version: int) -> HttpResponse:
    access.require_staff(request.user)
    protocol, newest = _version(key, version), protocols.newest(key)
    context = {
        "protocol": protocol,
        "versions": ProtocolVersion.objects.filter(key=key).exclude(created_by=None),
        "changeable": key not in BUILT_IN and newest == protocol,
        "rows": [(s, [protocol.reading(s, d) for d in s.degrees]) for s in protocol.settings],
    }
    return render(request, "listening/protocol.html", context)


def edit(request: Request, key: str, version: int, copy: bool) -> HttpResponse:
    access.require_manager(request.user)
    original = _version(key, version)
    form = submitted(request, ProtocolForm, initial=ProtocolForm.initial_from(original, copy=copy))
    initial = [SettingForm.initial_from(setting) for setting in original.settings]
    rows = SettingForms(request.POST or None, initial=initial)
    if form.is_valid() and rows.is_valid():
        kept = (row.cleaned_data for row in rows if row not in rows.deleted_forms)
        with refusals_on(form):
            saved = protocols.save(
                request.user,
                original,
                copy=copy,
                name=form.cleaned_data["name"],
                source=form.cleaned_data["source"],
                scale=parse_scale(form.cleaned_data["scale"]),
                settings=[SettingForm.setting(row) for row in kept if row],
            )
            messages.success(request, f"{saved} is ready. Forms already begun keep their version.")
            return redirect("protocol", saved.key, saved.version)
    context = {"form": form, "rows": rows, "original": original, "copy": copy}
    return render(request, "listening/protocol_edit.html", context)


def variable_listing(request: Request) -> HttpResponse:
    access.require_staff(request.user)
    return render(request, "listening/variables.html", {"variables": variables.in_order()})


def variable_edit(request: Request, key: str | None = None) -> HttpResponse:
    access.require_manager(request.user)
    old = variables.all_variables().get(key or "")
    if key and not old:
        raise Http404
    initial = asdict(old) | {"variants": "\n".join(old.variants)} if old else {}
    form = submitted(request, VariableForm, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            saved = variables.save(request.user, key, **form.cleaned_data)
            messages.success(request, f"{saved.name} is saved.")
            return redirect("variables")
    return render(request, "listening/variable_edit.html", {"form": form, "variable": old})


_PROTOCOL = "lab/protocols/<slug:key>/<int:version>/"
urlpatterns = [
    path("lab/protocols/", listing, name="protocols"),
    path(_PROTOCOL, show, name="protocol"),
    path(f"{_PROTOCOL}copy/", edit, {"copy": True}, name="protocol_copy"),
    path(f"{_PROTOCOL}change/", edit, {"copy": False}, name="protocol_change"),
    path("lab/variables/", variable_listing, name="variables"),
    path("lab/variables/new/", variable_edit, name="variable_new"),
    path("lab/variables/<slug:key>/change/", variable_edit, name="variable_change"),
]
