"""Building a voice line-up, testing it, and inviting its witnesses."""

from typing import Any

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from analysis.errors import Refusal
from cases import access, audit, blinding, reference_voices, samples, storage
from cases.lineups import building, links, record
from cases.models.lineup import Lineup, LineupVoice, Sitting
from cases.models.recording import Recording
from frontend.forms.base import ReasonForm, refusals_on, submitted
from frontend.forms.lineups import FoilsForm, LineupForm, MockLinksForm, WitnessForm
from frontend.http import Request, download, ranged, svg


def listing(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "work" if request.method == "POST" else "read")
    blinding.require_known(request.user, case)
    known = samples.current_samples(case, Recording.Role.KNOWN)
    form = submitted(request, LineupForm, case=case, samples=known)
    if form.is_valid():
        with refusals_on(form):
            lineup = building.request_lineup(request.user, **form.cleaned_data)
            return redirect("lineup_detail", lineup.pk)
    lineups = case.lineups.select_related("suspect__recording", "corpus").reverse()
    return render(request, "lineups/list.html", {"case": case, "form": form, "lineups": lineups})


def detail(request: Request, lineup_id: int) -> HttpResponse:
    return _page(request, building.open_lineup(request.user, lineup_id))


@require_POST
def cut(request: Request, lineup_id: int) -> HttpResponse:
    lineup = building.open_lineup(request.user, lineup_id, "work")
    form = submitted(request, FoilsForm, lineup=lineup)
    if form.is_valid():
        with refusals_on(form):
            from_s = form.cleaned_data["suspect_from_s"] or 0.0
            building.request_cut(request.user, lineup, form.foils(), from_s)
            return redirect("lineup_detail", lineup.pk)
    return _page(request, lineup, foils_form=form)


@require_POST
def invite_mock(request: Request, lineup_id: int) -> HttpResponse:
    lineup = building.open_lineup(request.user, lineup_id, "work")
    form = submitted(request, MockLinksForm)
    if form.is_valid():
        with refusals_on(form):
            tokens = links.invite_mock_witnesses(request.user, lineup, form.cleaned_data["count"])
            return _links(request, lineup, tokens)
    return _page(request, lineup, mock_form=form)


@require_POST
def invite(request: Request, lineup_id: int) -> HttpResponse:
    lineup = building.open_lineup(request.user, lineup_id, "work")
    form = submitted(request, WitnessForm)
    if form.is_valid():
        with refusals_on(form):
            witness, reason = form.cleaned_data["witness"], form.cleaned_data["reason"]
            token = links.invite_witness(request.user, lineup, witness, reason)
            return _links(request, lineup, [token], witness)
    return _page(request, lineup, witness_form=form)


@require_POST
def withdraw(request: Request, sitting_id: int) -> HttpResponse:
    _, sitting = access.get_in_case(
        request.user, Sitting, sitting_id, "work", via="cut__lineup__case"
    )
    form = submitted(request, ReasonForm)
    if not form.is_valid():
        raise Refusal("Say why the link is withdrawn.")
    links.withdraw(request.user, sitting, form.cleaned_data["reason"])
    return redirect("lineup_detail", sitting.cut.lineup_id)


def sample(request: Request, lineupvoice_id: int) -> HttpResponseBase:
    case, voice = access.get_in_case(
        request.user, LineupVoice, lineupvoice_id, via="cut__lineup__case"
    )
    blinding.require_known(request.user, case)
    if not voice.sha256:
        raise Http404
    sentence = f"listened to the samples of line-up {voice.cut.lineup.number}"
    audit.record_read(request.user, "lineup.play", sentence, case=case)
    return ranged(request, storage.path(voice.sha256).open("rb"), "audio/wav")


def plot(request: Request, lineup_id: int) -> HttpResponse:
    newest = building.open_lineup(request.user, lineup_id).cuts.last()
    if not (newest and (test := links.mock_test(newest))):
        raise Http404
    return svg(record.choices_plot(newest, test))


def export(request: Request, lineup_id: int, kind: str) -> HttpResponse:
    lineup = building.open_lineup(request.user, lineup_id)
    content = record.export(request.user, lineup, kind)
    return download(content, f"line-up-{lineup.number}.{kind}", f"application/{kind}")


def _links(request: Request, lineup: Lineup, tokens: list[str], witness: str = "") -> HttpResponse:
    urls = [request.build_absolute_uri(reverse("witness", args=[token])) for token in tokens]
    context = {"case": lineup.case, "lineup": lineup, "urls": urls, "witness": witness}
    return render(request, "lineups/links.html", context | {"days": links.LIFETIME.days})


def _page(request: Request, lineup: Lineup, **forms: Any) -> HttpResponse:
    sentence = f"read line-up {lineup.number}"
    audit.record_read(request.user, "lineup.view", sentence, case=lineup.case)
    context: dict[str, Any] = {
        "case": lineup.case,
        "lineup": lineup,
        "stale": building.stale_reasons(lineup),
        "fixed": building.is_fixed(lineup),
        "cut": (newest := lineup.cuts.last()),
        "foils_form": FoilsForm(lineup=lineup),
        "mock_form": MockLinksForm(),
        "witness_form": WitnessForm(),
        "witnesses": [(s, record.outcome(s)) for s in record.witness_sittings(lineup)],
        "suspect_audio": reference_voices.Audible.of(lineup.suspect),
        "warning": record.WARNING,
        **forms,
    }
    rows = context["foils_form"].rows()
    players = reference_voices.audible(lineup.corpus, (row["sha256"] for row in rows))
    context["candidates"] = [r | {"audio": players[r["speaker"], r["sha256"]]} for r in rows]
    if newest and newest.result:
        test = links.mock_test(newest)
        context |= {
            "voices": list(zip(newest.voices.all(), newest.result["samples"], strict=True)),
            "treatment": record.treatment(newest),
            "test": test,
            "statistics": test and record.statistics(test),
            "open_links": sum(sitting.live for sitting in newest.sittings.filter(mock=True)),
        }
    return render(request, "lineups/lineup.html", context)


LINEUP = "lineups/<int:lineup_id>/"
urlpatterns = [
    path("cases/<int:case_id>/lineups/", listing, name="lineup"),
    path(LINEUP, detail, name="lineup_detail"),
    path(f"{LINEUP}cut/", cut, name="lineup_cut"),
    path(f"{LINEUP}mock-witnesses/", invite_mock, name="lineup_invite_mock"),
    path(f"{LINEUP}witnesses/", invite, name="lineup_invite"),
    path(f"{LINEUP}choices.svg", plot, name="lineup_plot"),
    path(f"{LINEUP}record.pdf", export, {"kind": "pdf"}, name="lineup_record"),
    path(f"{LINEUP}record.zip", export, {"kind": "zip"}, name="lineup_bundle"),
    path("lineups/links/<int:sitting_id>/withdraw/", withdraw, name="lineup_withdraw"),
    path("lineups/samples/<int:lineupvoice_id>.wav", sample, name="lineup_sample"),
]
