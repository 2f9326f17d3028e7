from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from django import forms

from analysis.comparison.declarations import one_spelling
from frontend.forms.base import CriteriaField, LinesField, text_area

MOST_CHOICES = 12


class CorpusForm(forms.Form):
    name = forms.CharField(max_length=200)
    licence = forms.CharField(
        label="Licence or consent",
        widget=text_area(2),
        help_text="On what terms the lab may use these voices.",
    )
    file = forms.FileField(label="Zip file", widget=forms.FileInput({"accept": ".zip"}))


class PopulationForm(forms.Form):
    """Tick boxes for each metadata column with few values, and free criteria for the rest."""

    where = CriteriaField(label="Other criteria")
    excluded_speakers = LinesField(
        label="Speakers to leave out",
        rows=1,
        help_text="Codes of people confirmed to be this case's own speakers, one a line. Leaving "
        "out a voice because it sounds alike inflates the likelihood ratio.",
    )
    exclusion_reason = forms.CharField(
        label="How their identity was confirmed", required=False, max_length=500
    )
    name = forms.CharField(max_length=200, help_text="Such as “Adult male speakers of English”.")
    rationale = forms.CharField(
        widget=text_area(4),
        help_text="Why these speakers stand for whoever else could have spoken. Argue from the "
        "questioned voice and the alternative proposition, never from the known speaker.",
    )

    def __init__(self, *, metadata: Iterable[Mapping[str, str]], **options: Any) -> None:
        super().__init__(**options)
        values: dict[str, set[str]] = defaultdict(set)
        for row in metadata:
            for column, value in row.items():
                values[column] |= {value} if value else set()
        self.other_columns = [c for c, found in values.items() if len(found) > MOST_CHOICES]
        self.columns = [c for c, found in values.items() if 0 < len(found) <= MOST_CHOICES]
        for column in self.columns:
            # The speaker profile's link suggests a value, which this corpus may spell otherwise.
            wanted = one_spelling(column, str(self.initial.get(f"is_{column}", "")))
            self.initial[f"is_{column}"] = [
                value
                for value in sorted(values[column])
                if wanted and one_spelling(column, value) == wanted
            ]
            self.fields[f"is_{column}"] = forms.MultipleChoiceField(
                label=column.replace("_", " ").capitalize(),
                required=False,
                choices=[(value, value) for value in sorted(values[column])],
                widget=forms.CheckboxSelectMultiple,
            )

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"is_{column}"] for column in self.columns]

    def selection(self) -> dict[str, Any]:
        """Who is chosen as the form stands, whether or not the rest is filled in."""
        ticked = {column: self[f"is_{column}"].value() for column in self.columns}
        criteria = [f"{column}={'|'.join(values)}" for column, values in ticked.items() if values]
        return {
            "criteria": criteria + LinesField.lines(self["where"].value()),
            "excluded_speakers": LinesField.lines(self["excluded_speakers"].value()),
        }
