from django import forms

from cases.models.case import Assignment, Case
from cases.models.user import User
from frontend.forms.base import date_input, text_area

SUGGESTED_PROPOSITIONS = {
    Case.Kind.COMPARISON.value: {
        "same_speaker": "The speaker in the questioned recording is the known speaker.",
        "different_speaker": "The speaker in the questioned recording is not the known speaker, "
        "but someone else from the relevant population.",
    },
    Case.Kind.DISPUTED.value: {
        "same_speaker": "The disputed utterance was spoken by A.",
        "different_speaker": "The disputed utterance was spoken by B.",
    },
}


class DetailsForm(forms.Form):
    reference = forms.CharField(max_length=100, help_text="The lab's own number for the case.")
    title = forms.CharField(max_length=200, required=False)
    instructions = forms.CharField(
        label="Instructions and facts supplied",
        required=False,
        widget=text_area(4),
        help_text="Who asked for what, and what you were told. The report prints this.",
    )
    due_on = forms.DateField(label="Due", required=False, widget=date_input())
    blind_order = forms.BooleanField(
        required=False,
        help_text="The questioned voice is described before the known one is opened, and the "
        "automatic result stays hidden until the forms are locked. It cannot be switched off.",
    )


class NewCaseForm(DetailsForm):
    field_order = ["reference", "title", "kind"]
    kind = forms.ChoiceField(
        choices=Case.Kind.choices, initial=Case.Kind.COMPARISON, widget=forms.RadioSelect
    )


class PropositionsForm(forms.Form):
    same_speaker = forms.CharField(label="First proposition", widget=text_area(2))
    different_speaker = forms.CharField(
        label="Alternative proposition",
        widget=text_area(2),
        help_text="Usually the defence's. It decides who the relevant population are.",
    )


class AssignmentForm(forms.Form):
    user = forms.ModelChoiceField(
        User.objects.order_by("name", "username"), label="Person", empty_label="Choose"
    )
    role = forms.ChoiceField(
        choices=[*Assignment.Role.choices, ("", "Take off the case")],
        required=False,
        initial=Assignment.Role.ANALYST,
    )
