"""The list of cases, and a case's first step: details, propositions and team."""

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.forms.models import model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.errors import Refusal
from cases import access, casework
from cases.compiled import compiled
from cases.models.case import Assignment
from frontend.case_table import page_of_cases, page_of_matches
from frontend.forms import cases as forms
from frontend.forms.base import refusals_on, submitted
from frontend.http import Request


def home(request: Request) -> HttpResponse:
    cases = access.visible_cases(request.user)
    if words := request.GET.get("q", "").replace("\0", "").strip():
        found = cases.filter(Q(reference__icontains=words) | Q(title__icontains=words))
        page = page_of_matches(request, found)
    else:
        page = page_of_cases(request, cases, access.count_visible_cases(request.user))
    return render(request, "cases/list.html", {"page": page, "words": words})


def new_case(request: Request) -> HttpResponse:
    form = submitted(request, forms.NewCaseForm)
    if form.is_valid():
        with refusals_on(form):
            return redirect("case", casework.open_case(request.user, **form.cleaned_data).pk)
    return render(request, "cases/new.html", {"form": form})


def case_page(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    stated = casework.current_propositions(case)
    initial = model_to_dict(stated) if stated else forms.SUGGESTED_PROPOSITIONS[case.kind]
    form = submitted(request, forms.PropositionsForm, initial=initial)
    if form.is_valid():
        with refusals_on(form):
            casework.state_propositions(request.user, case, **form.cleaned_data)
            messages.success(request, "The propositions are stated.")
            return redirect("case" if stated else "recording", case.pk)
    context = {
        "case": case,
        "form": form,
        "stated": stated,
        "team": _team(case.pk),
        "assignment_form": forms.AssignmentForm() if request.user.is_manager else None,
    }
    return render(request, "cases/case.html", context)


@compiled
def _team(case_id: int) -> QuerySet[Assignment]:
    return Assignment.objects.filter(case=case_id).select_related("user")


def details(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "work")
    form = submitted(request, forms.DetailsForm, initial=model_to_dict(case))
    if form.is_valid():
        with refusals_on(form):
            casework.change_details(request.user, case, **form.cleaned_data)
            return redirect("case", case.pk)
    return render(request, "cases/details.html", {"case": case, "form": form})


@require_POST
def assign(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    access.require_manager(request.user)
    form = forms.AssignmentForm(request.POST)
    if not form.is_valid():
        raise Refusal("Choose a person and a role.")
    casework.assign(request.user, case, **form.cleaned_data)
    return redirect("case", case.pk)


urlpatterns = [
    path("", home, name="home"),
    path("cases/new/", new_case, name="new_case"),
    path("cases/<int:case_id>/", case_page, name="case"),
    path("cases/<int:case_id>/details/", details, name="case_details"),
    path("cases/<int:case_id>/team/", assign, name="case_assign"),
]
