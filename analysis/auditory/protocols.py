"""What a Vocal Profile Analysis protocol is: settings, each rated on a scale of degrees."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from analysis.errors import Refusal

MOST_SETTINGS = 100
_DEGREE = r"[+−-]?[0-9]"


@dataclass(frozen=True)
class Setting:
    """`poles` name the negative and positive ends of a two-way setting. An optional setting
    may be left unrated on a finished form."""

    key: str
    group: str
    title: str
    definition: str
    degrees: tuple[int, ...]
    poles: tuple[str, ...] = ()
    optional: bool = False


@dataclass(frozen=True)
class Protocol:
    """One version of a protocol. `scale` gives the word for each degree."""

    key: str
    version: int
    name: str
    source: str
    scale: tuple[tuple[int, str], ...]
    settings: tuple[Setting, ...]

    def __post_init__(self) -> None:
        if not 0 < len(self.settings) <= MOST_SETTINGS:
            raise Refusal(f"A protocol needs from 1 to {MOST_SETTINGS} settings.")
        for names in ([s.key for s in self.settings], [s.title.lower() for s in self.settings]):
            name, times = Counter(names).most_common(1)[0]
            if times > 1:
                raise Refusal(f"Two settings are called “{name}”. Rename or remove one.")
        for setting in self.settings:
            if 0 not in setting.degrees or len(setting.degrees) < 2:
                raise Refusal(f"{setting.title} needs the neutral degree 0 and one more.")
            if unnamed := set(setting.degrees) - set(dict(self.scale)):
                raise Refusal(
                    f"{setting.title} uses degree {min(unnamed)}, which is not on the scale. "
                    "Add it to the scale."
                )
            if len(setting.poles) not in (0, 2):
                raise Refusal(f"Give {setting.title} two poles, as “lax / tense”, or none.")

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}"

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> "Protocol":
        settings = tuple(
            Setting(**s | {"degrees": tuple(s["degrees"]), "poles": tuple(s["poles"])})
            for s in stored["settings"]
        )
        scale = tuple((degree, word) for degree, word in stored["scale"])
        return cls(**{**stored, "scale": scale, "settings": settings})

    def setting(self, key: str) -> Setting:
        for setting in self.settings:
            if setting.key == key:
                return setting
        raise Refusal(f"{self.name} has no setting “{key[:60]}”.")

    def groups(self) -> list[tuple[str, list[Setting]]]:
        return [(name, list(own)) for name, own in groupby(self.settings, lambda s: s.group)]

    def word(self, setting: Setting, degree: int) -> str:
        """The scale's word, or on a two-way setting the pole's."""
        word = dict(self.scale)[degree]
        if not (setting.poles and degree):
            return word
        pole = setting.poles[degree > 0]
        return pole if len(setting.degrees) == 3 else f"{pole}, {word}"

    def reading(self, setting: Setting, degree: int | None) -> str:
        if degree is None:
            return "not rated"
        return f"{figure(setting, degree)} {self.word(setting, degree)}"

    def comparable(self, other: "Protocol") -> set[str]:
        """The settings whose degrees mean the same in both: none, in unrelated protocols."""
        if other.key != self.key:
            return set()
        theirs = {s.key: other._meanings(s) for s in other.settings}
        return {s.key for s in self.settings if theirs.get(s.key) == self._meanings(s)}

    def _meanings(self, setting: Setting) -> list[str]:
        return [self.reading(setting, degree) for degree in setting.degrees]


def figure(setting: Setting, degree: int) -> str:
    signed = degree and min(setting.degrees) < 0
    return f"{degree:+}".replace("-", "−") if signed else str(degree)


def parse_degrees(text: str) -> tuple[int, ...]:
    """From "0 4 5 6" or "-1, 0, +1"."""
    parts = text.replace(",", " ").split()
    if not all(re.fullmatch(_DEGREE, part) for part in parts):
        raise Refusal(f"“{text[:40]}” is not a list of degrees. Write them as 0 1 2 3.")
    return tuple(sorted({int(part.replace("−", "-")) for part in parts}))


def parse_scale(text: str) -> tuple[tuple[int, str], ...]:
    """One degree a line, as "2 marked"."""
    scale: dict[int, str] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        found = re.fullmatch(rf"({_DEGREE})\s+(.+)", line.strip())
        if not found:
            raise Refusal(f"Line {number} of the scale needs a degree and its word: 2 marked")
        (degree,) = parse_degrees(found[1])
        if degree in scale:
            raise Refusal(f"Line {number} of the scale repeats degree {degree}. Remove it.")
        scale[degree] = found[2]
    return tuple(sorted(scale.items()))
