"""Questioned against known by ear, feature by feature, and the analyst's judgement."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from analysis.auditory import comparison, profile
from analysis.auditory.counts import Estimate
from analysis.errors import Refusal
from cases import access, audit, blinding, recordings
from cases.listening import exports, findings, forms, judgements, pairs, reveals
from cases.models.case import Case
from cases.models.listening import Assessment, Judgement, Token
from cases.models.recording import Recording
from frontend.forms.listening import EntryForm
from frontend.http import Request
from frontend.views.listening import case_csv

STRIP_WIDTH = 150
PLAYED_TOKENS = 4
CONTEXT_S = 0.15


@dataclass(frozen=True)
class Choice:
    questioned: Recording
    known_speaker: str

    @property
    def query(self) -> str:
        return urlencode({"questioned": self.questioned.pk, "known": self.known_speaker})


def _choices(request: Request, case_id: int) -> tuple[Case, list[Choice], Choice | None]:
    case = access.get_case(request.user, case_id)
    blinding.require_known(request.user, case)
    speakers = reveals.known_speakers(case)
    questioned = recordings.exhibits(case).filter(role=Recording.Role.QUESTIONED)
    choices = [Choice(recording, label) for recording in questioned for label in speakers]
    if "questioned" not in request.GET:
        return case, choices, choices[0] if choices else None
    asked = request.GET["questioned"], request.GET.get("known", "")
    for choice in choices:
        if (str(choice.questioned.pk), choice.known_speaker) == asked:
            return case, choices, choice
    raise Refusal("Those recordings have been withdrawn or relabelled. Open the Listening step.")


def _chosen(request: Request, case_id: int) -> tuple[Case, Choice]:
    case, _, choice = _choices(request, case_id)
    if choice is None:
        raise Http404
    return case, choice


def _pair(request: Request, case: Case, choice: Choice) -> pairs.Pair | None:
    visible = forms.visible_forms(request.user, case)
    chosen = pairs.standing_forms(request.user, choice.questioned, choice.known_speaker, visible)
    return pairs.compare(case, chosen)


def page(request: Request, case_id: int) -> HttpResponse:
    case, choices, choice = _choices(request, case_id)
    context: dict[str, Any] = {"case": case, "choices": choices, "choice": choice}
    if choice and (pair := _pair(request, case, choice)):
        audit.record_read(request.user, "form.read", "read the comparison by ear", case=case)
        judgement = judgements.own_judgement(request.user, choice.questioned, choice.known_speaker)
        editable = "work" in access.rights(request.user, case) and case.state == Case.State.OPEN
        others = [] if blinding.hides_findings(request.user, case) else findings.findings(case)
        others = [f for f in others if Choice(f.questioned, f.known_speaker) == choice]
        if others and not (editable or judgement.pk):
            judgement = others[0].judgement
        sides = [pair.questioned, *pair.known]
        settings = [_setting(pair, row, judgement) for row in pair.settings]
        context |= {
            "pair": pair,
            "sides": sides,
            "drafts": [form for form in sides if form.draft],
            "judgement": judgement,
            "stale": findings.stale(judgement) if judgement.locked_at else [],
            "others": [f for f in others if f.author != judgement.author],
            "editable": editable,
            "marked": [s for s in settings if not s["row"].neutral],
            "neutral": [s for s in settings if s["row"].neutral],
            "variables": [_variable(pair, table, judgement) for table in pair.variables],
            "profiles": [
                (q.label, [form.profile.get(q.key, "") for form in sides])
                for q in profile.QUESTIONS
                if any(q.key in form.profile for form in sides)
            ],
            "scales": {"similarity": comparison.SIMILARITY, "typicality": comparison.TYPICALITY},
            "directions": Judgement.Direction.choices,
        }
    return render(request, "listening/comparison.html", context)


def _alike(found: Estimate | None) -> str:
    return comparison.describe_share(found) if found else ""


def _setting(pair: pairs.Pair, row: comparison.SettingRow, judgement: Judgement) -> dict[str, Any]:
    def side(rated: comparison.Rated, own: list[Assessment]) -> dict[str, Any]:
        ratings = [(form, form.ratings.get(row.setting.key, {})) for form in own]
        return {
            "text": rated.reading,
            "alike": _alike(rated.in_population),
            "notes": [rating["note"] for _, rating in ratings if rating.get("note")],
            "examples": [(f, *e) for f, rating in ratings for e in rating.get("examples", [])],
        }

    sides = side(row.questioned, [pair.questioned]), side(row.known, pair.known)
    return {"row": row, "sides": sides, "view": judgement.features.get(row.feature, {})}


def _variable(
    pair: pairs.Pair, table: comparison.VariableRows, judgement: Judgement
) -> dict[str, Any]:
    variable = table.variable
    heard = [
        [(form, token) for form in own for token in form.tokens.filter(variable=variable.key)]
        for own in ([pair.questioned], pair.known)
    ]
    lines = [
        {
            "row": row,
            "sides": [
                {
                    "text": comparison.describe_count(variable, counted),
                    "alike": _alike(counted.in_population),
                    "examples": [
                        (form, *_in_context(t), t.word)
                        for form, t in tokens
                        if t.variant == row.variant
                    ][:PLAYED_TOKENS],
                }
                for counted, tokens in zip((row.questioned, row.known), heard, strict=True)
            ],
            "spread": row.population and comparison.describe_spread(variable, row.population),
            "strip": _strip(row, variable.per_minute),
        }
        for row in table.rows
    ]
    return {"table": table, "lines": lines, "view": judgement.features.get(table.feature, {})}


def _in_context(token: Token) -> tuple[float, float]:
    """A single consonant cannot be judged without the sounds around it."""
    margin_s = CONTEXT_S if token.end_s - token.start_s < 2 * CONTEXT_S else 0
    return max(token.start_s - margin_s, 0), token.end_s + margin_s


def _strip(row: comparison.VariantRow, per_minute: bool) -> dict[str, Any]:
    """The two intervals and the reference speakers on one small axis."""
    sides = (("questioned", 5, row.questioned.estimate), ("known", 14, row.known.estimate))
    values = row.population.values if row.population else ()
    top = max([1.0, *(e.high for *_, e in sides if e), *values]) if per_minute else 1.0

    def x(value: float) -> int:
        return round(STRIP_WIDTH * value / top)

    return {
        "bars": [(name, y, x(e.low), x(e.value), x(e.high)) for name, y, e in sides if e],
        "ticks": sorted({x(value) for value in values}),
    }


@require_POST
def save_entry(request: Request, case_id: int) -> HttpResponse:
    _, choice = _chosen(request, case_id)
    entry = EntryForm(request.POST).entry()
    part, key = entry["action"], entry["key"]
    if not key and part not in ("direction", "similarity", "typicality"):
        raise Refusal("The judgement takes no such entry. Reload the page.")
    given: dict[str, Any] = (
        {"features": {key: {part: entry["value"]}}} if key else {part: entry["value"]}
    )
    judgement = judgements.judge(
        request.user, choice.questioned, choice.known_speaker, seen=entry["seen"], **given
    )
    parts = {"judgement-state": "Changed: record it to bring it into the report."}
    return JsonResponse({"seen": judgement.edits, "parts": parts})


@require_POST
def conclude(request: Request, case_id: int) -> HttpResponse:
    case, choice = _chosen(request, case_id)
    seen = EntryForm(request.POST).entry()["seen"]
    try:
        judgements.conclude(request.user, choice.questioned, choice.known_speaker, seen=seen)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(f"{reverse('listening_comparison', args=[case.pk])}?{choice.query}")
    messages.success(request, "The judgement is recorded.")
    return redirect("listening", case.pk)


def export(request: Request, case_id: int) -> HttpResponse:
    case, choice = _chosen(request, case_id)
    pair = _pair(request, case, choice)
    if pair is None:
        raise Refusal("Describe both voices first: there is nothing to compare yet.")
    judgement = judgements.own_judgement(request.user, choice.questioned, choice.known_speaker)
    return case_csv(request, case, "comparison", exports.comparison(pair, judgement))


_ROOT = "cases/<int:case_id>/listening/comparison"
urlpatterns = [
    path(f"{_ROOT}/", page, name="listening_comparison"),
    path(f"{_ROOT}/entries/", save_entry, name="listening_judge"),
    path(f"{_ROOT}/record/", conclude, name="listening_conclude"),
    path(f"{_ROOT}.csv", export, name="listening_comparison_csv"),
]
