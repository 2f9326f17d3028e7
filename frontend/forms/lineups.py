from typing import Any

from django import forms

from cases.lineups import building, links, listening
from cases.models.lineup import Lineup, Sitting
from frontend.forms.base import CriteriaField, text_area
from frontend.forms.tools import CaseToolForm, SampleField


class LineupForm(CaseToolForm):
    suspect = SampleField(label="The suspect's sample")
    description = forms.CharField(
        label="How the witness described the voice",
        widget=text_area(2),
        max_length=2000,
        help_text="Mock witnesses are shown this, so leave out names and facts of the case.",
    )
    corpus: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label="Foils from", empty_label=None
    )
    criteria = CriteriaField("They should fit the description. The declared sex is added.")
    foil_count = forms.IntegerField(
        label="Foils",
        min_value=building.MIN_FOILS,
        max_value=building.MAX_FOILS,
        initial=building.USUAL_FOILS,
    )
    seconds = forms.TypedChoiceField(
        label="Length of each sample",
        coerce=int,
        choices=[(seconds, f"{seconds} s") for seconds in building.SECONDS],
        help_text="The usual guideline is nine voices of 60 s. In experiments 15 s did as well.",
    )


def _start_field(label: str, from_s: float) -> forms.FloatField:
    widget = forms.NumberInput({"aria-label": label, "max": 600})
    return forms.FloatField(min_value=0, required=False, initial=f"{from_s:g}", widget=widget)


class FoilsForm(forms.Form):
    """A tick and a start time for each candidate: as last cut, or else as proposed."""

    def __init__(self, *, lineup: Lineup, **options: Any) -> None:
        super().__init__(**options)
        self.candidates = (lineup.proposal or {}).get("candidates", [])
        starts_s = {row["speaker"]: 0.0 for row in self.candidates if row["proposed"]}
        if cut := lineup.cuts.last():
            starts_s = {voice.speaker: voice.from_s for voice in cut.voices.all()}
        self.fields["suspect_from_s"] = _start_field("Start of the suspect", starts_s.get("", 0))
        for index, row in enumerate(self.candidates):
            code = row["speaker"]
            self.fields[f"use_{index}"] = forms.BooleanField(
                required=False,
                initial=code in starts_s,
                widget=forms.CheckboxInput({"aria-label": f"Use {code}"}),
            )
            self.fields[f"from_s_{index}"] = _start_field(f"Start of {code}", starts_s.get(code, 0))

    def rows(self) -> list[dict[str, Any]]:
        return [
            row | {"use": self[f"use_{index}"], "from_s": self[f"from_s_{index}"]}
            for index, row in enumerate(self.candidates)
        ]

    def foils(self) -> dict[str, float]:
        return {
            row["speaker"]: self.cleaned_data[f"from_s_{index}"] or 0.0
            for index, row in enumerate(self.candidates)
            if self.cleaned_data[f"use_{index}"]
        }


class MockLinksForm(forms.Form):
    count = forms.IntegerField(
        label="Mock witnesses", min_value=1, max_value=links.MAX_LINKS, initial=24
    )


class WitnessForm(forms.Form):
    witness = forms.CharField(label="Witness's name or reference", max_length=200)
    listened = forms.BooleanField(
        label="I have listened to every sample. No words or sounds in them give anyone away."
    )
    reason = forms.CharField(
        label="Why it must go ahead without a passed fairness test",
        required=False,
        widget=text_area(2),
        max_length=2000,
        help_text="This is printed in the record.",
    )


class AnswerForm(forms.Form):
    choice = forms.TypedChoiceField()
    confidence = forms.TypedChoiceField(
        label="How sure are you? 0% is a guess, and 100% is certain.",
        coerce=int,
        choices=[(percent, f"{percent}%") for percent in listening.CONFIDENCE],
        widget=forms.RadioSelect,
    )
    remarks = forms.CharField(
        label="In your own words, what did you go by?",
        required=False,
        widget=text_area(2),
        max_length=2000,
    )

    def __init__(self, *, sitting: Sitting, **options: Any) -> None:
        super().__init__(**options)
        voices = [(place, f"Voice {place}") for place in range(1, len(sitting.order) + 1)]
        self.fields["choice"] = forms.TypedChoiceField(
            label="Which is the suspect's?"
            if sitting.mock
            else "Is the voice that you heard here?",
            coerce=lambda place: int(place) or None,
            choices=voices if sitting.mock else [*voices, (0, "The voice is not present")],
            widget=forms.RadioSelect,
        )
