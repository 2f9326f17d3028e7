"""Filling in a listening form. Each entry is saved by itself, with its before and after."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction

from analysis import limits, spans
from analysis.auditory import profile
from analysis.errors import Refusal
from cases import audit
from cases.listening import forms, protocols, variables
from cases.models.listening import Assessment, Token
from cases.models.user import User
from cases.samples import END_SLACK_S

UNCLEAR = "unclear"
TEXT_LENGTH = 4000
MOST_EXAMPLES = 20
MOST_TOKENS = 5000
# Two selections this close are one token, heard again.
SAME_TIME_S = 0.0005


@transaction.atomic
def rate(actor: User, form: Assessment, setting: str, **given: Any) -> None:
    """Set any of `degree` (a number, UNCLEAR, or None to clear it), `note` and `examples`."""
    forms.begin_edit(actor, form)
    rated = form.protocol.setting(setting)
    if unknown := set(given) - {"degree", "note", "examples"}:
        raise Refusal(f"A rating has a degree, a note and examples, but no “{min(unknown)[:40]}”.")
    degree = given.get("degree")
    if degree not in (None, UNCLEAR) and (type(degree) is not int or degree not in rated.degrees):
        raise Refusal(f"{rated.title} takes the degrees {', '.join(map(str, rated.degrees))}.")
    if "note" in given:
        given["note"] = checked_text(given["note"])
    if "examples" in given:
        given["examples"] = _examples(form, given["examples"])
    old = form.ratings.get(setting, {})
    form.ratings[setting] = old | given
    edits = [(f"{rated.title}: {part}", old.get(part), new) for part, new in given.items()]
    _save(actor, form, edits)


@transaction.atomic
def rate_rest_neutral(actor: User, form: Assessment) -> None:
    forms.begin_edit(actor, form)
    left = forms.unrated(form)
    for key in left:
        form.ratings[key] = form.ratings.get(key, {}) | {"degree": 0}
    _save(actor, form, [(f"{form.protocol.setting(key).title}: degree", None, 0) for key in left])


@transaction.atomic
def change_protocol(actor: User, form: Assessment, key: str) -> None:
    """Ratings carry over only where they mean the same; the rest stay in the form's history."""
    forms.begin_edit(actor, form)
    old, form.protocol_version = form.protocol, protocols.stored(key)
    kept = old.comparable(form.protocol)
    dropped = [(old.setting(k).title, r, None) for k, r in form.ratings.items() if k not in kept]
    form.ratings = {key: rating for key, rating in form.ratings.items() if key in kept}
    _save(actor, form, [("Protocol", str(old), str(form.protocol)), *dropped])


@transaction.atomic
def add_token(
    actor: User,
    form: Assessment,
    *,
    variable: str,
    variant: str,
    start_s: float,
    end_s: float,
    word: str = "",
) -> Token:
    """A token of this variable at this very stretch is replaced, so that none counts twice."""
    forms.begin_edit(actor, form)
    counted = variables.variable(variable)
    start_s, end_s = _span(form, start_s, end_s)
    token = form.tokens.filter(
        variable=variable,
        start_s__range=(start_s - SAME_TIME_S, start_s + SAME_TIME_S),
        end_s__range=(end_s - SAME_TIME_S, end_s + SAME_TIME_S),
    ).first()
    before = _described(token) if token else None
    if token is None:
        if counted.retired:
            raise Refusal(f"{counted.name} is retired. Choose another variable.")
        if form.tokens.count() >= MOST_TOKENS:
            raise Refusal(f"A form holds at most {MOST_TOKENS:,} tokens.")
        token = Token(assessment=form, variable=variable, start_s=start_s, end_s=end_s)
    token.variant = counted.variant(checked_text(variant))
    token.word = checked_text(word, 100)
    token.save()
    _save(actor, form, [(f"Token of {counted.name}", before, _described(token))])
    return token


@transaction.atomic
def remove_token(actor: User, form: Assessment, token_id: int) -> None:
    forms.begin_edit(actor, form)
    token = form.tokens.filter(pk=token_id).first()
    if token is None:
        raise Refusal("This form has no such token. Reload the page.")
    token.delete()
    name = variables.variable(token.variable).name
    _save(actor, form, [(f"Token of {name}", _described(token), None)])


@transaction.atomic
def mark_examined(actor: User, form: Assessment, variable: str, examined: bool) -> None:
    """Say that a variable was listened for, so that having no tokens counts as a finding."""
    forms.begin_edit(actor, form)
    name, before = variables.variable(variable).name, variable in form.examined
    form.examined = sorted({*form.examined, variable} - (set() if examined else {variable}))
    _save(actor, form, [(f"Listened for {name}", before, examined)])


@transaction.atomic
def set_counted_time(actor: User, form: Assessment, counted_s: float | None) -> None:
    forms.begin_edit(actor, form)
    if counted_s is not None and not 1 <= counted_s <= _duration_s(form):
        raise Refusal("The speech counted must be at least 1 s and no more than the recording.")
    before, form.counted_s = form.counted_s, counted_s
    _save(actor, form, [("Seconds of speech counted", before, counted_s)])


@transaction.atomic
def describe(actor: User, form: Assessment, answers: Mapping[str, str]) -> None:
    """Answer questions of the accent and speaker profile."""
    forms.begin_edit(actor, form)
    questions, edits = {question.key: question for question in profile.QUESTIONS}, []
    for key, typed in answers.items():
        if key not in questions:
            raise Refusal(f"The profile has no question “{key[:40]}”.")
        question, text = questions[key], checked_text(typed)
        if text and question.choices and text not in question.choices:
            raise Refusal(f"{question.label} is one of {', '.join(question.choices)}.")
        edits.append((question.label, form.profile.get(key, ""), text))
        form.profile = {k: v for k, v in (form.profile | {key: text}).items() if v}
    _save(actor, form, edits)


def checked_text(text: object, length: int = TEXT_LENGTH) -> str:
    if not isinstance(text, str) or len(text) > length or "\0" in text:
        raise Refusal(f"Give plain text of at most {length:,} characters.")
    return text.strip()


def _duration_s(form: Assessment) -> float:
    sheets = forms.recording_of(form).triage
    return sheets[form.channel]["duration_s"] if sheets else limits.MAX_DURATION_S


def _span(form: Assessment, start_s: float, end_s: float) -> list[float]:
    if not (math.isfinite(end_s) and 0 <= start_s < end_s - SAME_TIME_S):
        raise Refusal("Select a stretch of the recording first: it must end after it starts.")
    if end_s > _duration_s(form) + END_SLACK_S:
        raise Refusal(f"That runs past the end of the recording, at {_duration_s(form):.2f} s.")
    return [round(start_s, 6), round(end_s, 6)]


def _examples(form: Assessment, stretches: Sequence[Sequence[float]]) -> list[list[float]]:
    if len(stretches) > MOST_EXAMPLES:
        raise Refusal(f"A rating takes at most {MOST_EXAMPLES} examples. Remove one.")
    return [_span(form, *stretch) for stretch in sorted(set(map(tuple, stretches)))]


def _described(token: Token) -> str:
    times = "–".join(spans.clock(t, decimals=3) for t in (token.start_s, token.end_s))
    return f"{token.variant}{f' in “{token.word}”' if token.word else ''} at {times}"


def _save(actor: User, form: Assessment, edits: Sequence[tuple[str, object, object]]) -> None:
    for what, *values in edits:
        before, after = ("" if value in (None, []) else str(value) for value in values)
        if before != after:
            form.history.create(what=what[:200], before=before, after=after)
    form.edits += 1
    form.save()
    sentence = f"made entry {form.edits} in listening form {form.pk}"
    audit.record(actor, "form.edit", sentence, case=form.case)
