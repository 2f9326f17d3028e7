from typing import Any

from django import forms

from analysis.phonetics.tokens import FORMANTS, POINTS, Token, Track
from cases.models.acoustics import TokenReview
from frontend.forms.base import CriteriaField, text_area

PERCENTS = [round(100 * point) for point in POINTS]


class ReviewForm(forms.Form):
    state = forms.ChoiceField(choices=TokenReview.State)
    ceiling_hz = forms.IntegerField(
        label="Formant ceiling, Hz",
        min_value=3000,
        max_value=8000,
        help_text="Lower it if a formant is missed; raise it if one is split in two.",
    )
    window_ms = forms.IntegerField(label="Window, ms", min_value=10, max_value=60)
    reason = forms.CharField(max_length=500)

    def __init__(self, *, token: Token, window_ms: float, **options: Any) -> None:
        super().__init__(**options)
        self.initial = {"ceiling_hz": round(token.ceiling_hz), "window_ms": round(window_ms)}
        for n, formant in zip(FORMANTS, token.track_hz, strict=True):
            for percent, hz in zip(PERCENTS, formant, strict=True):
                widget = forms.NumberInput({"aria-label": f"F{n} at {percent}%", "data-formant": n})
                self.fields[f"f{n}_{percent}"] = forms.IntegerField(
                    min_value=50, max_value=8000, required=False, initial=hz, widget=widget
                )

    @property
    def grid(self) -> list[tuple[int, list[forms.BoundField]]]:
        return [(n, [self[f"f{n}_{percent}"] for percent in PERCENTS]) for n in FORMANTS[::-1]]

    @property
    def track_hz(self) -> Track:
        return [[self.cleaned_data[f"f{n}_{percent}"] for percent in PERCENTS] for n in FORMANTS]


class TableForm(forms.Form):
    name = forms.CharField(max_length=200)
    file = forms.FileField(label="Table", help_text="CSV, TSV or xlsx.")
    origin = forms.CharField(
        label="Where it comes from, and why it suits this case",
        widget=text_area(3),
        max_length=2000,
    )
    criteria = CriteriaField(
        "They name the table's own columns.", label="Keep only these speakers", max_length=1000
    )
