from typing import Any

from django import forms

from analysis.comparison.settings import Settings
from analysis.systems.catalogue import SYSTEMS
from cases import populations, samples
from cases.models.case import Case
from frontend.forms.base import text_area


def _calibration() -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=[("logistic", "Logistic"), ("bigaussian", "Bi-Gaussianized")],
        initial=Settings.calibration,
    )


class RunForm(forms.Form):
    simulate = forms.BooleanField(
        label="Simulate the case's conditions",
        required=False,
        initial=True,
        help_text="Brings the population into each exhibit's room, noise and channel. Without "
        "it, a mismatch can overstate the evidence.",
    )
    calibration = _calibration()
    systems = forms.MultipleChoiceField(
        choices=[(name, system.title) for name, system in SYSTEMS.items()],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        initial=[name for name, system in SYSTEMS.items() if system.default],
        help_text="Each gets its own validated likelihood ratio, and they are fused. Tokens and "
        "counts need transcripts or listening forms for the exhibits and for the population; a "
        "system without the data is left out, and the result says so.",
    )
    pooling_assumption = forms.CharField(
        label="Reason to pool the questioned recordings",
        required=False,
        widget=text_area(2),
        help_text="Fill this in only if they are taken to be one speaker. Otherwise each gets "
        "its own likelihood ratio.",
    )

    def __init__(self, *, case: Case, **options: Any) -> None:
        super().__init__(**options)
        self.fields["population"] = forms.ModelChoiceField(
            case.populations.all(), empty_label=None, initial=populations.main_population(case)
        )
        if len(samples.current_samples(case, "questioned")) < 2:
            del self.fields["pooling_assumption"]


class ScoresForm(forms.Form):
    name = forms.CharField(label="The system's name", max_length=200)
    file = forms.FileField(
        label="Table of trials",
        help_text="Columns questioned_speaker, known_speaker, and either score (calibrated here, "
        "with each trial's speakers left out) or log10_lr (taken as it is).",
    )
    calibration = _calibration()
