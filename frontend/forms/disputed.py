from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django import forms

from analysis.cache import digest
from cases import populations
from cases.disputed.marks import Use, proposed_uses, tiers_by_recording
from cases.disputed.runs import runs_of
from cases.models.case import Case
from frontend.forms.base import text_area

COLUMNS = {"role": "Holds", "speaker": "Candidate", "distance": "Distance", "effort": "Voice"}
CHOICES = {
    "role": [
        ("", "Not used"),
        ("candidate", "Undisputed speech"),
        ("disputed", "Disputed speech"),
        ("quality", "Only distance or voice"),
    ],
    "distance": [("near", "Near"), ("far", "Far"), ("unknown", "Not known")],
    "effort": [("normal", "Normal"), ("shouted", "Shouted"), ("whispered", "Whispered")],
}


class DisputedRunForm(forms.Form):
    """One row a tier, filled in as in the last run or else as the tier's name suggests."""

    reason = forms.CharField(
        label="Why nobody else could have spoken",
        widget=text_area(2),
        max_length=2000,
        help_text="The likelihood ratio weighs the candidates against each other, and nobody else.",
    )

    def __init__(self, *, case: Case, **options: Any) -> None:
        super().__init__(**options)
        tiers, last = tiers_by_recording(case), runs_of(case).last()
        earlier = {use["tier"]: Use(**use) for use in last.uses} if last else {}
        self.proposed = [earlier.get(use.tier, use) for use in proposed_uses(tiers)]
        self.initial["reason"] = last.reason if last else ""
        self.fields["population"] = forms.ModelChoiceField(
            case.populations.all(),
            required=False,
            empty_label="None: calibrate on the candidates' own speech",
            initial=populations.main_population(case),
            help_text="A population measures and compensates a near-far mismatch, and supports "
            "wider bounds.",
        )
        self.in_stereo = [each for each in tiers if each.triage[0]["channels_differ"]]
        for recording in self.in_stereo:
            numbers = [(index, index + 1) for index in range(len(recording.triage))]
            self.fields[f"channel_{recording.pk}"] = forms.TypedChoiceField(
                label=f"Channel of {recording}", choices=[("", "Choose"), *numbers], coerce=int
            )
        self.settings = [self[name] for name in self.fields]
        for use in self.proposed:
            for column, title in COLUMNS.items():
                field = (
                    forms.ChoiceField(choices=CHOICES[column], required=column != "role")
                    if column in CHOICES
                    else forms.CharField(max_length=100, required=False)
                )
                field.initial = asdict(use)[column]
                field.widget.attrs["aria-label"] = f"{title}, tier {use.tier}"
                self.fields[_name(use, column)] = field

    def rows(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [(use.tier, [self[_name(use, c)] for c in COLUMNS]) for use in self.proposed]

    def uses(self) -> Sequence[Use]:
        return [
            Use(use.tier, **{column: self.cleaned_data[_name(use, column)] for column in COLUMNS})
            for use in self.proposed
        ]

    def channels(self) -> dict[int, int]:
        return {each.pk: self.cleaned_data[f"channel_{each.pk}"] for each in self.in_stereo}


def _name(use: Use, column: str) -> str:
    """By the tier's name, not its place: the mark-up may change while the form is open."""
    return f"{column}_{digest(use.tier)[:12]}"
