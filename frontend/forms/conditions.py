"""A recipe as a form, and the forms of the lab's library."""

from dataclasses import replace
from typing import Any

from django import forms

from analysis.conditions.recipe import CODECS, EQ_HZ, Codec, Noise, Recipe, Room
from cases.models.conditions import LabSound
from frontend.forms.base import text_area

CODEC_FIELDS = ("codec_1", "codec_2", "codec_3")
EQ_FIELDS = tuple(f"eq_{hz}" for hz in EQ_HZ)


def _number(label: str, help_text: str = "", *, required: bool = True) -> forms.FloatField:
    return forms.FloatField(label=label, help_text=help_text, required=required)


def _codec_choices() -> list[Any]:
    modes = [
        (kind.label, [(f"{name}:{kbps:g}", Codec(name, kbps).describe()) for kbps in kind.kbps])
        for name, kind in CODECS.items()
    ]
    return [("", "None"), *modes]


class RecipeForm(forms.Form):
    """Starts from `recipe`. `measured` is the exhibit's estimated noise, which stays on offer."""

    room = forms.ChoiceField(label="Room", required=False)
    rt60_s = _number("RT60 (s)", "Of a simulated room.")
    drr_db = _number("Direct-to-reverberant ratio (dB)", "Lower is further away.")
    treble_ratio = _number("Treble RT60 ratio", "At 4 kHz, against 500 Hz.")
    low_hz = _number("Lower edge (Hz)", "Empty for none.", required=False)
    low_order = forms.IntegerField(label="Its order", help_text="6 dB an octave each.")
    high_hz = _number("Upper edge (Hz)", "Empty for none.", required=False)
    high_order = forms.IntegerField(label="Its order")
    noise = forms.ChoiceField(label="Noise", required=False)
    snr_db = _number("Signal-to-noise ratio (dB)")
    talkers = forms.IntegerField(label="Babble talkers", help_text="Of made noise; 0 is steady.")
    fluctuation_db = _number("Fluctuation (dB)", "Of made noise.")
    rate_hz = forms.IntegerField(label="Sampling rate (Hz)", required=False)
    level_db = _number("Speech level (dBFS)", required=False)
    clipped_percent = forms.FloatField(label="Clipped samples (%)", min_value=0, max_value=50)
    lost_percent = forms.FloatField(label="Lost packets (%)", min_value=0, max_value=50)
    variation = _number("Variation between recordings", "1 is usual; 0 is none.")
    reason = forms.CharField(
        label="Why this recipe",
        widget=text_area(2),
        max_length=2000,
        help_text="The report gives this reason.",
    )

    def __init__(self, *, recipe: Recipe, measured: Noise | None, **options: Any) -> None:
        self.sounds = {sound.sha256: sound for sound in LabSound.objects.all()}
        own = recipe.noise
        self.spectrum_db = (own and own.spectrum_db) or (measured and measured.spectrum_db) or ()
        self.pauses = (own and own.pauses) or (measured and measured.pauses) or ()
        super().__init__(initial=_initial(recipe), **options)
        for number, name in enumerate(CODEC_FIELDS):
            label = "Then" if number else "Codec"
            self.fields[name] = forms.ChoiceField(
                label=label, choices=_codec_choices, required=False
            )
        for hz, name in zip(EQ_HZ, EQ_FIELDS, strict=True):
            self.fields[name] = _number(f"{hz:,} Hz (dB)")
        made = [("pauses", "Lifted from the exhibit's pauses")] * bool(self.pauses)
        made += [("spectrum", "Made to the measured spectrum")] * bool(self.spectrum_db)
        self._offer("room", [("simulated", "Simulated")], LabSound.Kind.RESPONSE)
        self._offer("noise", [*made, ("pink", "Made to a pink spectrum")], LabSound.Kind.NOISE)

    def _offer(self, name: str, choices: list[tuple[str, str]], kind: str) -> None:
        files = [(key, f"The lab's: {s}") for key, s in self.sounds.items() if s.kind == kind]
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [("", "None added"), *choices, *files]

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        names = {
            "Room": ("room", "rt60_s", "drr_db", "treble_ratio"),
            "Passband": ("low_hz", "low_order", "high_hz", "high_order"),
            "Equaliser": EQ_FIELDS,
            "Noise": ("noise", "snr_db", "talkers", "fluctuation_db"),
            "Recording": ("rate_hz", "level_db", "clipped_percent", "variation"),
            "Transmission": (*CODEC_FIELDS, "lost_percent"),
        }
        return [(title, [self[name] for name in fields]) for title, fields in names.items()]

    def recipe(self) -> Recipe:
        """Of a valid form. A value that no recipe can have is a Refusal."""
        data, room = self.cleaned_data, None
        if data["room"] == "simulated":
            room = Room(data["rt60_s"], data["drr_db"], data["treble_ratio"])
        modes = [data[name].split(":") for name in CODEC_FIELDS if data[name]]
        eq_db = tuple(data[name] for name in EQ_FIELDS)
        return Recipe(
            rate_hz=data["rate_hz"],
            room=room,
            response=self.sounds[data["room"]].clip if data["room"] in self.sounds else None,
            band_hz=(data["low_hz"] or 0, data["high_hz"] or 0),
            band_orders=(data["low_order"], data["high_order"]),
            eq_db=eq_db if any(eq_db) else (),
            noise=self._noise(),
            level_db=data["level_db"],
            clipped_share=round(data["clipped_percent"] / 100, 6),
            codecs=tuple(Codec(name, float(kbps)) for name, kbps in modes),
            lost_share=round(data["lost_percent"] / 100, 6),
            variation=data["variation"],
        )

    def _noise(self) -> Noise | None:
        data, kind = self.cleaned_data, self.cleaned_data["noise"]
        if not kind:
            return None
        if kind in self.sounds:
            return Noise(data["snr_db"], file=self.sounds[kind].clip)
        spectrum_db = () if kind == "pink" else self.spectrum_db
        made = Noise(data["snr_db"], spectrum_db, data["talkers"], data["fluctuation_db"])
        return replace(made, pauses=self.pauses) if kind == "pauses" else made


def _initial(recipe: Recipe) -> dict[str, Any]:
    room, noise = recipe.room or Room(0.5), recipe.noise or Noise(20)
    made = "pauses" if noise.pauses else "spectrum" if noise.spectrum_db else "pink"
    values = {
        **vars(room),
        **vars(noise),
        **vars(recipe),
        "room": recipe.response.sha256 if recipe.response else recipe.room and "simulated",
        "noise": recipe.noise and (noise.file.sha256 if noise.file else made),
        "low_hz": recipe.band_hz[0] or None,
        "high_hz": recipe.band_hz[1] or None,
        "low_order": recipe.band_orders[0],
        "high_order": recipe.band_orders[1],
        "clipped_percent": round(100 * recipe.clipped_share, 4),
        "lost_percent": round(100 * recipe.lost_share, 4),
        **dict(zip(EQ_FIELDS, recipe.eq_db or (0,) * len(EQ_HZ), strict=True)),
        **{n: f"{c.name}:{c.kbps:g}" for n, c in zip(CODEC_FIELDS, recipe.codecs, strict=False)},
    }
    return {name: f"{v:g}" if isinstance(v, float) else v for name, v in values.items()}


class SaveRecipeForm(forms.Form):
    name = forms.CharField(
        max_length=100, help_text="Everyone in the lab sees it, so leave out case details."
    )


class SoundForm(forms.Form):
    kind = forms.ChoiceField(choices=LabSound.Kind.choices, label="What it is")
    name = forms.CharField(max_length=100, help_text="The room or place, and the microphone.")
    file = forms.FileField(help_text="Its first channel is used. It must hold nobody's voice.")
