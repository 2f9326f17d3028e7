"""What the viewer and the editor send."""

from typing import Any

from django import forms

from analysis import limits
from analysis.errors import Refusal
from cases.markup.importing import BY_LABEL
from cases.models.markup import Markup


def cleaned(form: forms.Form) -> dict[str, Any]:
    """For a form that a script fills in, and so has no page on which to show its errors."""
    if not form.is_valid():
        raise Refusal(" ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items()))
    return form.cleaned_data


def _number(low: float, high: float, *, required: bool = True) -> forms.FloatField:
    return forms.FloatField(min_value=low, max_value=high, required=required)


class StretchForm(forms.Form):
    """With no times, the whole recording."""

    start_s = _number(0, limits.MAX_DURATION_S, required=False)
    end_s = _number(0, limits.MAX_DURATION_S, required=False)


class WaveformForm(StretchForm):
    columns = forms.IntegerField(min_value=1, max_value=4000)


class SpectrogramForm(WaveformForm):
    window_s = _number(0.001, 0.1)
    top_hz = _number(500, 24_000)
    range_db = _number(10, 120)


class TracksForm(StretchForm):
    f0_floor_hz = _number(30, 290, required=False)
    f0_ceiling_hz = _number(100, 1200, required=False)
    formant_ceiling_hz = _number(2500, 8000, required=False)

    def clean(self) -> None:
        floor_hz, ceiling_hz = (self.cleaned_data.get(f"f0_{e}_hz") for e in ("floor", "ceiling"))
        if floor_hz and ceiling_hz and ceiling_hz < 1.5 * floor_hz:
            self.add_error("f0_ceiling_hz", "Set it to at least one and a half times the floor.")


class EditForm(forms.Form):
    version = forms.IntegerField(min_value=0)


class SaveForm(EditForm):
    # A file, since a long recording's tiers pass the limit on the size of ordinary fields.
    tiers = forms.FileField()
    summary = forms.ChoiceField(
        choices=[(text, text) for text in ("Added a proposal", "Replaced another window's edits")],
        required=False,
    )


class RestoreForm(EditForm):
    revision = forms.IntegerField(min_value=1, max_value=2**31 - 1)


class ImportForm(EditForm):
    KINDS = [
        ("", "Go by each tier's name"),
        (Markup.Kind.SPEAKER, "Each tier is a speaker"),
        (BY_LABEL, "Each label names a speaker"),
        (Markup.Kind.TRANSCRIPT, "Transcript"),
        (Markup.Kind.NOTE, "Notes"),
        (Markup.Kind.EXCLUSION, "Stretches to leave out"),
    ]
    file = forms.FileField(allow_empty_file=True)
    kind = forms.ChoiceField(choices=KINDS, required=False)


class UseForm(EditForm):
    name = forms.CharField(error_messages={"required": "Mark a speaker first."})
    channel = forms.IntegerField()
    with_overlap = forms.BooleanField(required=False)


class ProposalForm(forms.Form):
    channel = forms.IntegerField()
    speakers = forms.IntegerField()
