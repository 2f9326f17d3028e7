"""How every form is drawn and submitted."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest

from analysis.errors import Refusal

AnyForm = TypeVar("AnyForm", bound=forms.BaseForm)


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def text_area(rows: int = 3) -> forms.Textarea:
    return forms.Textarea({"rows": rows})


def date_input() -> forms.DateInput:
    return forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class LinesField(forms.CharField):
    """One entry a line, cleaned to a list without the blank ones."""

    def __init__(self, *, rows: int = 2, required: bool = False, **options: Any) -> None:
        super().__init__(required=required, widget=text_area(rows), **options)

    def clean(self, value: Any) -> list[str]:
        return self.lines(super().clean(value))

    @staticmethod
    def lines(text: str | None) -> list[str]:
        return [line.strip() for line in (text or "").splitlines() if line.strip()]


class CriteriaField(LinesField):
    def __init__(self, help_text: str = "", **options: Any) -> None:
        hint = f"One a line, such as sex=M, age=20..40 or accent=Leeds|York. {help_text}"
        super().__init__(help_text=hint.rstrip(), **options)


def submitted(request: HttpRequest, form_class: type[AnyForm], **options: Any) -> AnyForm:
    """The form, bound to the request if that is a POST."""
    if request.method == "POST":
        return form_class(data=request.POST, files=request.FILES, **options)
    return form_class(**options)


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Show a refusal above the form, which keeps what was typed."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


class ReasonForm(forms.Form):
    reason = forms.CharField(widget=text_area(2), max_length=2000)
