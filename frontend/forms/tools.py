"""The forms of the population explorer, the speaker search and the voice disguise."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms

from analysis.disguise.voice import LIMITS, Disguise
from cases import corpora, explorations
from cases.models.case import Case
from cases.models.recording import Sample
from cases.reference_profiles import Ratings
from frontend.forms.base import CriteriaField


class SampleField(forms.ModelChoiceField):
    def __init__(self, **options: Any) -> None:
        options.setdefault("empty_label", None)
        super().__init__(Sample.objects.none(), **options)

    def offer(self, samples: Iterable[Sample]) -> None:
        rows = Sample.objects.filter(pk__in=[sample.pk for sample in samples])
        self.queryset = rows.select_related("recording")

    def label_from_instance(self, sample: Any) -> str:
        return f"{sample.recording} ({sample.recording.role})"


class CaseToolForm(forms.Form):
    """Offers the given samples, and the corpora that the case may use."""

    def __init__(self, *, case: Case, samples: Sequence[Sample], **options: Any) -> None:
        super().__init__(**options)
        self.corpora = corpora.corpora_for(case)
        self.samples = samples
        for field in self.fields.values():
            if isinstance(field, SampleField):
                field.offer(samples)
            elif isinstance(field, forms.ModelChoiceField):
                field.queryset, field.initial = self.corpora, self.corpora.first()


class SearchForm(CaseToolForm):
    sample = SampleField()
    corpus: forms.ModelChoiceField = forms.ModelChoiceField(None, empty_label=None)
    criteria = CriteriaField("Leave empty to rank everyone.")


class ExplorationForm(forms.Form):
    criteria = CriteriaField("Leave empty for the whole corpus.")
    components = forms.TypedChoiceField(
        label="Mixture components",
        coerce=int,
        choices=[(count, f"{count:,}") for count in explorations.COMPONENTS],
        initial=explorations.DEFAULT_COMPONENTS,
        help_text="More components need more speech. 1,024 suits about four minutes a speaker.",
    )
    ratings = forms.TypedChoiceField(label="VPA ratings")

    def __init__(self, *, ratings: Sequence[Ratings], frozen: bool, **options: Any) -> None:
        super().__init__(**options)
        by_protocol = {found.protocol: found for found in ratings}
        self.fields["ratings"] = forms.TypedChoiceField(
            label="VPA ratings",
            coerce=by_protocol.get,
            choices=[(r.protocol, f"{r.protocol}: {len(r.speakers)} speakers") for r in ratings],
        )
        if not ratings:
            del self.fields["ratings"]
        if frozen:
            del self.fields["criteria"]


def _slider(name: str, label: str, step: float, initial: float, help_text: str) -> forms.FloatField:
    low, high = LIMITS[name]
    return forms.FloatField(
        label=label,
        min_value=low,
        max_value=high,
        initial=initial,
        help_text=help_text,
        widget=forms.NumberInput({"type": "range", "step": step}),
    )


class PreviewForm(CaseToolForm):
    sample = SampleField()
    size = _slider("size", "Size", 0.01, 0.85, "Of the vocal tract. Below 1 raises the formants.")
    pitch = _slider("pitch", "Pitch", 0.01, 1.3, "A ratio: 2 is an octave higher.")
    tilt_db_per_octave = _slider(
        "tilt_db_per_octave", "Tilt", 0.5, 0, "In dB an octave: duller to the left, brighter right."
    )
    roughness = _slider("roughness", "Roughness", 0.05, 0, "Creaky to the left, breathy right.")

    def sliders(self) -> list[forms.BoundField]:
        return [self[name] for name in LIMITS]

    def settings(self) -> Disguise:
        return Disguise(**{name: self.cleaned_data[name] for name in LIMITS})


class DisguiseForm(PreviewForm):
    corpus: forms.ModelChoiceField = forms.ModelChoiceField(
        None, label="Among the speakers of", required=False, empty_label="Do not measure"
    )
    criteria = CriteriaField("The sample's declared sex is added.")
    other = SampleField(
        label="Recognise them from",
        required=False,
        empty_label="The first half of the same sample",
        help_text="Choose another recording only if it is known to be of the same speaker.",
    )
