"""The accent and speaker profile, and the relevant population that it suggests."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    key: str
    label: str
    hint: str = ""
    choices: tuple[str, ...] = ()
    long: bool = False


QUESTIONS = (
    Question("sex", "Apparent sex", choices=("male", "female", "unclear")),
    Question(
        "age",
        "Apparent age",
        "Age is heard only roughly, so keep it broad.",
        ("child", "adolescent", "young adult", "middle-aged", "elderly", "adult", "unclear"),
    ),
    Question("language", "Language spoken"),
    Question("accent", "Regional accent", "No narrower than the features below can bear."),
    Question("social", "Social or ethnic variety"),
    Question("first_language", "Signs of another first language"),
    Question("basis", "Features that point to this background", long=True),
    Question("style", "Style and situation", "Such as a casual call, an interview, or shouting."),
    Question(
        "state",
        "State of the speaker",
        "Stress, tiredness, alcohol, emotion, illness or disguise: each can change a voice.",
    ),
    Question("unusual", "Speech disorders or unusual habits", long=True),
    Question(
        "confidence", "Confidence in this profile", choices=("tentative", "fairly sure", "sure")
    ),
)
_BACKGROUND = ("sex", "age", "language", "accent", "social", "first_language")


def answers(profile: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(q.label, profile[q.key]) for q in QUESTIONS if profile.get(q.key)]


def suggested_population(profile: Mapping[str, str]) -> dict[str, str]:
    """A name, a rationale, and the metadata values to select, for the analyst to edit."""
    heard = {
        key: profile[key] for key in _BACKGROUND if profile.get(key, "") not in ("", "unclear")
    }
    if not heard:
        return {}
    name = " ".join(filter(None, (heard.get("age"), heard.get("sex"), "speakers")))
    name += f" of {heard['language']}" if "language" in heard else ""
    name += f" ({heard['accent']})" if "accent" in heard else ""
    described = "; ".join(f"{label.lower()}: {text}" for label, text in answers(heard))
    basis = f" This rests on: {profile['basis']}" if profile.get("basis") else ""
    criteria = {
        "is_sex": heard.get("sex", "")[:1].upper(),
        "is_language": heard.get("language", ""),
        "is_accent": heard.get("accent", ""),
    }
    return {
        "name": (name[0].upper() + name[1:])[:200],
        "rationale": f"The questioned voice was profiled by ear ({described}).{basis}",
    } | {column: value for column, value in criteria.items() if value}
