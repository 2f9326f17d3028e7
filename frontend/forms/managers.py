from typing import Any

from django import forms

from cases import trail
from cases.models.case import Case
from cases.models.report import ReportVersion
from cases.models.user import User
from frontend.forms.base import ReasonForm, date_input


def _person(label: str) -> forms.ModelChoiceField:
    people = User.objects.order_by("name", "username")
    return forms.ModelChoiceField(people, label=label, required=False, empty_label="Anyone")


class TrailFilter(forms.Form):
    actor = _person("Person")
    since = forms.DateField(label="From", required=False, widget=date_input())
    until = forms.DateField(label="To", required=False, widget=date_input())

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        actions = [(name, name.replace(".", ": ").capitalize()) for name in trail.actions()]
        self.fields["action"] = forms.ChoiceField(choices=[("", "Any"), *actions], required=False)


class CaseFilter(forms.Form):
    state = forms.ChoiceField(
        choices=[*Case.State.choices, ("Open, with a report", ReportVersion.State.choices)],
        required=False,
    )
    person = _person("On the team")
    due_by = forms.DateField(required=False, widget=date_input())


class RetentionForm(ReasonForm):
    action = forms.ChoiceField(
        choices=[(name, name) for name in ("close", "reopen", "hold", "release", "dispose")]
    )
    reference = forms.CharField(
        label="To dispose of the case, type its reference", required=False, max_length=100
    )


class LoginPolicyForm(forms.Form):
    require_second_factor = forms.BooleanField(
        label="Require a second factor",
        required=False,
        help_text="Everyone, you included, sets up an authenticator app at their next page.",
    )
    idle_minutes = forms.IntegerField(
        label="Log out after this many idle minutes", min_value=5, max_value=720
    )
