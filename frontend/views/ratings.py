"""A corpus's speakers as heard: rating them in the listening forms, or importing tables."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from analysis.auditory import vpa
from cases import access, corpora
from cases.listening import entries, exports, forms, imports, protocols, reference
from cases.models.corpus import Corpus, Speaker
from cases.models.listening import RatingTable
from frontend.forms.base import refusals_on, submitted
from frontend.forms.listening import RatingTableForm
from frontend.http import Request, csv_download, page_of
from frontend.views.listening import recording_row


def _corpus(request: Request, corpus_id: int) -> Corpus:
    access.require_staff(request.user)
    return get_object_or_404(corpora.ready_corpora(), pk=corpus_id)


def overview(request: Request, corpus_id: int) -> HttpResponse:
    corpus = _corpus(request, corpus_id)
    form = submitted(request, RatingTableForm)
    if form.is_valid():
        with refusals_on(form):
            fields = form.cleaned_data
            table = imports.add_table(request.user, corpus, filename=fields["file"].name, **fields)
            return redirect("ratings_table", table.pk)
    speakers = corpus.speakers.all()
    found = reference.forms_of(speakers)
    context = {
        "corpus": corpus,
        "form": form,
        "page": page_of(request, speakers),
        "rated": {f.speaker_id for f in found if f.degrees},
        "counted": {f.speaker_id for f in found if f.counts},
        "tables": corpus.rating_tables.all(),
        "protocols": protocols.current(),
        "reliability": [
            (protocol, reference.reliability(speakers, protocol))
            for protocol in reference.rated_protocols(speakers)
        ],
    }
    return render(request, "listening/ratings.html", context)


def speaker_page(request: Request, speaker_id: int) -> HttpResponse:
    user, speaker = request.user, get_object_or_404(Speaker, pk=speaker_id)
    corpus = _corpus(request, speaker.corpus_id)
    everyone = list(speaker.assessments.exclude(recording=None))
    done = {form.recording_id for form in everyone if form.locked and form.rater_id == user.pk}
    visible = [
        f for f in everyone if f.rater_id == user.pk or (f.locked and f.recording_id in done)
    ]
    usual = reference.rated_protocols(corpus.speakers.all())
    context = {
        "corpus": corpus,
        "speaker": speaker,
        "rows": [
            recording_row(user, entry.recording, everyone, visible) | {"entry": entry}
            for entry in speaker.entries.select_related("recording")
        ],
        "imported": forms.locked_forms().filter(speaker=speaker, recording=None).count(),
        "following": corpus.speakers.filter(code__gt=speaker.code).first(),
        "protocols": protocols.current(),
        "usual_protocol": usual[0].key if usual else vpa.DEFAULT,
    }
    return render(request, "listening/speaker.html", context)


def _table(request: Request, ratingtable_id: int) -> RatingTable:
    access.require_staff(request.user)
    return get_object_or_404(RatingTable, pk=ratingtable_id)


def table_page(request: Request, ratingtable_id: int) -> HttpResponse:
    return render(request, "listening/table.html", {"table": _table(request, ratingtable_id)})


@require_POST
def confirm(request: Request, ratingtable_id: int) -> HttpResponse:
    table = _table(request, ratingtable_id)
    imports.confirm(request.user, table)
    messages.success(request, f"{table.filename} is imported.")
    return redirect("ratings", table.corpus_id)


@require_POST
def withdraw(request: Request, ratingtable_id: int) -> HttpResponse:
    table = _table(request, ratingtable_id)
    imports.withdraw(
        request.user, table, reason=entries.checked_text(request.POST.get("reason", ""))
    )
    return redirect("ratings", table.corpus_id)


def export(request: Request, corpus_id: int, sheet: str) -> HttpResponse:
    corpus = _corpus(request, corpus_id)
    if sheet not in exports.FORM_SHEETS:
        raise Http404
    found = reference.exported_forms(request.user, corpus)
    return csv_download(
        f"reference-{sheet}.csv", *exports.FORM_SHEETS[sheet](found, reference=True)
    )


def blank_table(request: Request, corpus_id: int) -> HttpResponse:
    corpus = _corpus(request, corpus_id)
    protocol = protocols.newest(request.GET.get("protocol", vpa.DEFAULT))
    columns = ["speaker", "rater", *(setting.title for setting in protocol.settings)]
    return csv_download("ratings.csv", columns, ([s.code] for s in corpus.speakers.all()))


urlpatterns = [
    path("corpora/<int:corpus_id>/ratings/", overview, name="ratings"),
    path("corpora/<int:corpus_id>/ratings/blank.csv", blank_table, name="ratings_blank"),
    path("corpora/<int:corpus_id>/ratings/forms/<slug:sheet>.csv", export, name="ratings_csv"),
    path("corpora/speakers/<int:speaker_id>/ratings/", speaker_page, name="ratings_speaker"),
    path("corpora/tables/<int:ratingtable_id>/", table_page, name="ratings_table"),
    path("corpora/tables/<int:ratingtable_id>/import/", confirm, name="ratings_confirm"),
    path("corpora/tables/<int:ratingtable_id>/withdraw/", withdraw, name="ratings_withdraw"),
]
