from typing import Any

from django import forms

from analysis.errors import Refusal
from analysis.verbal import AFSP, Scale, format_lr, parse_scale
from cases.models.report import Opinion
from cases.reports import drafting
from cases.reports.draft import Run
from frontend.forms.base import text_area

HINTS = {
    "listening": "What you heard in each recording. Locked listening forms are printed as well.",
    "similarity": "How alike the voices are, and where they differ. A judgement needs this.",
    "typicality": "How common the shared features are among other speakers, and how you know. "
    "A judgement needs this.",
    "discussion": "Anything else that the court needs to follow your reasoning.",
    "disagreement": "Needed if what was heard and what was computed support different "
    "propositions: say why, and what you make of it.",
    "run_reason": "Needed unless it is the first. Every run is disclosed, whichever you choose.",
    "limitations": "The results' own caveats are printed already.",
    "unsuitable": "What is wrong with which recording, and what material would allow a comparison.",
    "amendment": "What has changed since the issued version, and whether the conclusion has.",
}


class OpinionForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    basis = forms.ChoiceField(
        label="The conclusion rests on", choices=Opinion.Basis.choices, widget=forms.RadioSelect
    )
    favours = forms.ChoiceField(
        label="The findings support",
        choices=[("", "Choose"), *Opinion.Favours.choices],
        required=False,
    )

    def __init__(self, *, scale: Scale, runs: list[Run], amends: bool, **options: Any) -> None:
        super().__init__(**options)
        words = [band.words for band in scale.bands or AFSP.bands]
        self.fields["strength"] = forms.ChoiceField(
            label="Strength of support",
            choices=[("", "Choose"), *((w, w) for w in words)],
            required=False,
        )
        self.fields["run_number"] = forms.TypedChoiceField(
            label="The run to report in full",
            choices=[
                ("", "The first that is not stale"),
                *((r.number, _about(r, scale)) for r in runs),
            ],
            coerce=int,
            empty_value=None,
            required=False,
        )
        for name, label in drafting.TEXTS.items():
            self.fields[name] = forms.CharField(
                label=label, help_text=HINTS[name], widget=text_area(4), required=False
            )
        needless = {
            "run_number": len(runs) < 2,
            "run_reason": len(runs) < 2,
            "amendment": not amends,
            "disagreement": not runs,
        }
        for name, unneeded in needless.items():
            if unneeded and not self.initial.get(name):
                del self.fields[name]


def _about(run: Run, scale: Scale) -> str:
    ratios = ", ".join(format_lr(value, scale) for value in run.log10_lrs[:3]) or "none"
    return f"Run {run.number}: LR {ratios}{' (stale)' if run.stale else ''}"


class LabForm(forms.Form):
    name = forms.CharField(label="Name of the lab", max_length=200, required=False)
    address = forms.CharField(widget=text_area(3), max_length=500, required=False)
    logo = forms.FileField(required=False, help_text="PNG or JPEG. It heads each report.")
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)
    declarations = forms.CharField(
        widget=text_area(8),
        max_length=20_000,
        required=False,
        help_text="One a line. Put here the form of words that your courts require of an expert.",
    )
    scale_name = forms.CharField(label="Name of the verbal scale", max_length=200)
    scale = forms.CharField(
        label="Verbal scale",
        widget=text_area(7),
        max_length=2000,
        required=False,
        help_text="One band a line: its highest LR, then its words. The last line has words alone. "
        "The bands mirror below 1. Leave it empty to print numbers only.",
    )

    def clean_scale(self) -> Scale:
        try:
            return parse_scale(self.cleaned_data.get("scale_name", ""), self.cleaned_data["scale"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class BundleForm(forms.Form):
    with_population = forms.BooleanField(
        label="Include the population's audio",
        required=False,
        help_text="The recipient can then repeat the whole analysis. First check that the corpus's "
        "licence or consent allows it.",
    )
