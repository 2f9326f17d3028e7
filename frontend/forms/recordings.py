from typing import Any

from django import forms

from analysis.errors import Refusal
from analysis.spans import Span, clock, parse_spans
from cases import samples
from cases.models.recording import Recording
from frontend.forms.base import date_input, text_area


def _choices(*words: str) -> list[tuple[str, str]]:
    return [("", "Not stated"), *((word, word.capitalize()) for word in words)]


class SampleForm(forms.Form):
    channel = forms.TypedChoiceField(
        coerce=int, widget=forms.RadioSelect, help_text="Channels are never mixed."
    )
    spans = forms.CharField(
        label="Time ranges",
        required=False,
        widget=text_area(2),
        help_text="Such as 5-20.5; 1:10-1:45. Leave empty only if nobody else speaks.",
    )
    speaker = forms.CharField(
        label="Speaker's label",
        required=False,
        max_length=100,
        help_text="Needed only with several suspects. Recordings with one label are pooled.",
    )
    sex = forms.ChoiceField(
        required=False, choices=[("", "Not stated"), ("M", "Male"), ("F", "Female")]
    )
    language = forms.CharField(required=False, max_length=50)
    style = forms.ChoiceField(
        label="Speaking style",
        required=False,
        choices=_choices("conversation", "interview", "read"),
    )
    effort = forms.ChoiceField(
        label="Vocal effort",
        required=False,
        choices=_choices("normal", "raised", "shouted", "whispered"),
    )
    recorded_on = forms.DateField(required=False, widget=date_input())
    recorded_at = forms.TimeField(
        label="Time of day", required=False, widget=forms.TimeInput({"type": "time"})
    )

    def __init__(self, *, recording: Recording, **options: Any) -> None:
        initial: dict[str, Any] = {}
        if sample := samples.current_sample(recording):
            ranges = (f"{clock(a, decimals=3)}-{clock(b, decimals=3)}" for a, b in sample.spans)
            initial = {"channel": sample.channel, "speaker": sample.speaker, **sample.facts}
            initial["spans"] = "; ".join(ranges)
        elif recording.triage and not recording.triage[0]["channels_differ"]:
            initial["channel"] = 0
        super().__init__(initial=initial, **options)
        self.sample = sample
        self.fields["channel"].choices = [  # type: ignore[attr-defined]
            (index, f"Channel {index + 1}") for index in range(len(recording.triage))
        ]
        if recording.role != Recording.Role.KNOWN:
            del self.fields["speaker"]

    def clean_spans(self) -> list[Span]:
        # Untouched ranges keep their exact samples, which the text shows only to a millisecond.
        if self.sample and self.cleaned_data["spans"] == self.initial["spans"]:
            return list(self.sample.spans)
        try:
            return parse_spans(self.cleaned_data["spans"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal

    def sample_fields(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {
            "channel": data["channel"],
            "spans": data["spans"],
            "speaker": data.get("speaker", ""),
            "facts": data,
        }


class UploadForm(forms.Form):
    file = forms.FileField()
    role = forms.CharField()
    supplied_by = forms.CharField(max_length=200, required=False)
