from collections.abc import Mapping
from typing import Any

from django import forms

from analysis.auditory import protocols
from analysis.auditory.variables import GROUPS
from analysis.errors import Refusal
from analysis.tables import column_name
from cases.listening.protocols import current
from cases.models.listening import RatingTable
from frontend.forms.base import LinesField, text_area


class EntryForm(forms.Form):
    """One autosaved entry. `seen` is the number of entries that the page knows of."""

    action = forms.CharField(required=False)
    seen = forms.IntegerField()
    key = forms.CharField(required=False)
    value = forms.CharField(required=False)
    word = forms.CharField(required=False)
    start_s = forms.FloatField(required=False)
    end_s = forms.FloatField(required=False)

    def entry(self) -> dict[str, Any]:
        if not self.is_valid():
            name, errors = next(iter(self.errors.items()))
            raise Refusal(f"The entry's {name} could not be read: {errors[0]}")
        return self.cleaned_data


class ProtocolForm(forms.Form):
    name = forms.CharField(max_length=100)
    source = forms.CharField(
        max_length=300, required=False, help_text="Where it comes from. Reports quote this."
    )
    scale = forms.CharField(
        widget=text_area(4), max_length=1000, help_text="One degree a line, with its word."
    )

    @staticmethod
    def initial_from(protocol: protocols.Protocol, *, copy: bool) -> dict[str, str]:
        return {
            "name": f"{protocol.name} (our own)" if copy else protocol.name,
            "source": protocol.source,
            "scale": "\n".join(f"{degree} {word}" for degree, word in protocol.scale),
        }


class SettingForm(forms.Form):
    key = forms.CharField(required=False, max_length=100, widget=forms.HiddenInput)
    group = forms.CharField(max_length=60)
    title = forms.CharField(label="Setting", max_length=80)
    definition = forms.CharField(required=False, max_length=600, widget=text_area(2))
    degrees = forms.CharField(max_length=60)
    poles = forms.CharField(required=False, max_length=100)
    optional = forms.BooleanField(required=False)

    @staticmethod
    def initial_from(setting: protocols.Setting) -> dict[str, Any]:
        degrees = " ".join(map(str, setting.degrees))
        return vars(setting) | {"degrees": degrees, "poles": " / ".join(setting.poles)}

    @staticmethod
    def setting(row: Mapping[str, Any]) -> protocols.Setting:
        key = column_name(row["key"] or row["title"])
        if not key:
            raise Refusal(f"The setting “{row['title']}” needs a name with letters in it.")
        return protocols.Setting(
            key,
            row["group"],
            row["title"],
            row["definition"],
            protocols.parse_degrees(row["degrees"]),
            tuple(pole.strip() for pole in row["poles"].split("/") if pole.strip()),
            row["optional"],
        )


SettingForms = forms.formset_factory(
    SettingForm, extra=5, can_delete=True, max_num=protocols.MOST_SETTINGS + 5
)


class VariableForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="Such as “Coda (s)”.")
    language = forms.CharField(max_length=40)
    group = forms.ChoiceField(choices=[(group, group) for group in GROUPS])
    definition = forms.CharField(
        widget=text_area(2), max_length=600, help_text="What counts as a token, and what does not."
    )
    variants = LinesField(
        rows=4,
        help_text="One a line, such as [s] or dropped. The first nine get the keys 1 to 9.",
    )
    open_ended = forms.BooleanField(label="Raters may type other variants", required=False)
    per_minute = forms.BooleanField(
        label="Compare as a rate per minute",
        required=False,
        help_text="For things that may happen anywhere, such as fillers. Otherwise variants are "
        "compared as shares of the tokens.",
    )
    search = forms.CharField(
        label="Words to search the transcript for",
        required=False,
        max_length=300,
        help_text="* stands for any letters, so *s finds words that end in s.",
    )
    retired = forms.BooleanField(label="Retired: keep its tokens, take no more", required=False)

    def clean_variants(self) -> tuple[str, ...]:
        return tuple(self.cleaned_data["variants"])


class RatingTableForm(forms.Form):
    file = forms.FileField(
        label="Table", widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"})
    )
    kind = forms.ChoiceField(label="It holds", choices=RatingTable.Kind.choices)
    protocol = forms.ChoiceField(
        label="Protocol of the ratings", choices=lambda: [(p.key, p.name) for p in current()]
    )
    empty = forms.ChoiceField(
        label="An empty rating means",
        required=False,
        choices=[("", "There are none"), ("neutral", "Neutral"), ("unrated", "Not rated")],
    )
