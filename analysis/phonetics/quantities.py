"""The names, units and lay descriptions of the measures."""

from typing import NamedTuple

from analysis.phonetics.symbols import vowel_name


class Group(NamedTuple):
    """`headlines` are the quantities that get a sentence, and `system` gives the group's LR."""

    title: str
    description: str
    headlines: tuple[str, ...]
    system: str = ""


class Quantity(NamedTuple):
    label: str
    unit: str = ""
    places: int = 0

    def show(self, value: float | None) -> str:
        if value is None:
            return "–"
        figure = f"{value:z,.{self.places}f}".replace("-", "−")
        return f"{figure}{'' if self.unit in ('', '%') else ' '}{self.unit}"


GROUPS = {
    "f0": Group(
        "Fundamental frequency",
        "The pitch of the voice: how many times a second the vocal folds vibrate. One person's "
        "pitch varies with mood and setting, and tends to be lower in the morning.",
        ("median_hz",),
        "f0",
    ),
    "long_term_formants": Group(
        "Long-term formants",
        "The resonances of the vocal tract, gathered over all the vowels. They reflect its size "
        "and its habitual posture.",
        ("f3_mean_hz", "f2_mean_hz"),
        "ltfd",
    ),
    "vowels": Group(
        "Vowels",
        "The first three resonances of each vowel, at its midpoint and through its course.",
        ("f2_hz",),
        "vowels",
    ),
    "tempo": Group(
        "Tempo",
        "Syllables a second: the articulation rate leaves pauses out, the speaking rate does not.",
        ("articulation_rate_per_s",),
        "tempo",
    ),
    "rhythm": Group(
        "Rhythm",
        "How time is shared between vowels and consonants, and how much their lengths vary.",
        ("percent_v",),
    ),
    "pauses": Group("Pauses", "Silences of a quarter of a second or more.", ("rate_per_min",)),
    "filled_pauses": Group(
        "Filled pauses",
        "How often the speaker says “uh” and “um”, how long they last and how they sound.",
        ("rate_per_min",),
        "filled_pauses",
    ),
    "fricatives": Group(
        "Fricatives",
        "Where the energy lies in hissing sounds such as “s” and “sh”.",
        ("centre_hz",),
    ),
    "nasals": Group("Nasals", "Where the energy lies in “m”, “n” and “ng”.", ("centre_hz",)),
    "phonation": Group(
        "Phonation",
        "How regular and how free of noise the vibration of the vocal folds is.",
        ("cpps_db", "hnr_db"),
    ),
    "cepstra": Group(
        "Cepstra",
        "The average shape of the spectrum, as the automatic systems describe it.",
        ("mfcc_1",),
        "mfcc",
    ),
}

QUANTITIES = {
    "median_hz": Quantity("Median f0", "Hz"),
    "mean_hz": Quantity("Mean f0", "Hz"),
    "sd_hz": Quantity("SD of f0", "Hz", 1),
    "p5_hz": Quantity("Bottom of the range (5%)", "Hz"),
    "p95_hz": Quantity("Top of the range (95%)", "Hz"),
    "range_hz": Quantity("Range, 5% to 95%", "Hz"),
    "median_st": Quantity("Median, semitones above 100 Hz", "st", 1),
    "mean_st": Quantity("Mean, semitones above 100 Hz", "st", 1),
    "sd_st": Quantity("SD in semitones", "st", 1),
    "range_st": Quantity("Range in semitones", "st", 1),
    **{f"f{n}_mean_hz": Quantity(f"Mean F{n}", "Hz") for n in (1, 2, 3, 4)},
    **{f"f{n}_sd_hz": Quantity(f"SD of F{n}", "Hz") for n in (1, 2, 3, 4)},
    "tokens": Quantity("Tokens"),
    **{f"f{n}_hz": Quantity(f"Midpoint F{n}", "Hz") for n in (1, 2, 3)},
    "duration_ms": Quantity("Duration", "ms"),
    **{
        f"f{n}_dct{k}_hz": Quantity(f"F{n} {name} (DCT {k})", "Hz")
        for n in (1, 2, 3)
        for k, name in enumerate(("mean", "fall", "curvature"))
    },
    "articulation_rate_per_s": Quantity("Articulation rate", "syll/s", 2),
    "speaking_rate_per_s": Quantity("Speaking rate", "syll/s", 2),
    "aligned_articulation_rate_per_s": Quantity("Articulation rate from the phones", "syll/s", 2),
    "aligned_speaking_rate_per_s": Quantity("Speaking rate from the phones", "syll/s", 2),
    "syllable_npvi": Quantity("Variability of syllable length (nPVI)", "", 1),
    "voiced_percent": Quantity("Voiced share of the speech", "%", 1),
    "percent_v": Quantity("Vocalic share (%V)", "%", 1),
    "delta_v_ms": Quantity("SD of vocalic intervals (ΔV)", "ms"),
    "delta_c_ms": Quantity("SD of consonantal intervals (ΔC)", "ms"),
    "varco_v": Quantity("VarcoV", "", 1),
    "varco_c": Quantity("VarcoC", "", 1),
    "npvi_v": Quantity("Vocalic nPVI", "", 1),
    "rpvi_c_ms": Quantity("Consonantal rPVI", "ms"),
    "rate_per_min": Quantity("Rate", "a minute", 1),
    "mean_s": Quantity("Mean duration", "s", 2),
    "median_s": Quantity("Median duration", "s", 2),
    "um_percent": Quantity("Share that are “um”", "%"),
    "centre_hz": Quantity("Centre of gravity", "Hz"),
    "spread_hz": Quantity("Spread", "Hz"),
    "skewness": Quantity("Skewness", "", 2),
    "kurtosis": Quantity("Excess kurtosis", "", 1),
    "jitter_percent": Quantity("Jitter (local)", "%", 2),
    "shimmer_percent": Quantity("Shimmer (local)", "%", 1),
    "hnr_db": Quantity("Harmonics-to-noise ratio", "dB", 1),
    "cpps_db": Quantity("Cepstral peak prominence (CPPS)", "dB", 1),
    **{
        f"{kind}_{n}": Quantity(f"Mean {kind.upper()} {n}", "", 2)
        for kind in ("mfcc", "lpcc")
        for n in range(1, 17)
    },
}


def split_key(key: str) -> tuple[str, str]:
    """A value's category, or "" if it has none, and its quantity."""
    category, _, name = key.rpartition(":")
    return category, name


def category_name(group: str, category: str) -> str:
    if group == "vowels":
        return vowel_name(category)
    return f"“{category}”" if group == "filled_pauses" else f"/{category}/"


def quantity(group: str, key: str) -> Quantity:
    category, name = split_key(key)
    plain = QUANTITIES[name]
    if not category:
        return plain
    return plain._replace(label=f"{plain.label} of {category_name(group, category)}")
