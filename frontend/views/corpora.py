"""Reference corpora: uploading a zip, its preview, and who is in a corpus."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from analysis.errors import Refusal
from cases import corpora
from cases.models.corpus import Corpus
from frontend.forms.base import submitted
from frontend.forms.corpora import CorpusForm
from frontend.http import Request, page_of


def listing(request: Request) -> HttpResponse:
    form = submitted(request, CorpusForm)
    if form.is_valid():
        corpus = corpora.upload_zip(request.user, **form.cleaned_data)
        return HttpResponse(status=201, headers={"Location": reverse("corpus", args=[corpus.pk])})
    if form.is_bound:
        raise Refusal("Give the corpus a name and a licence, and choose a zip that is not empty.")
    page = page_of(request, Corpus.objects.all())
    return render(request, "corpora/list.html", {"form": form, "page": page})


def corpus_page(request: Request, corpus_id: int) -> HttpResponse:
    corpus = get_object_or_404(Corpus, pk=corpus_id)
    context = {
        "corpus": corpus,
        "page": page_of(request, corpora.entries_of(corpus)),
        "can_import": corpora.can_import(corpus),
        "can_discard": corpora.is_idle_draft(corpus),
    }
    return render(request, "corpora/corpus.html", context)


@require_POST
def confirm(request: Request, corpus_id: int) -> HttpResponse:
    corpora.confirm_import(request.user, get_object_or_404(Corpus, pk=corpus_id))
    return redirect("corpus", corpus_id)


@require_POST
def discard(request: Request, corpus_id: int) -> HttpResponse:
    corpora.discard(request.user, get_object_or_404(Corpus, pk=corpus_id))
    return redirect("corpora")


urlpatterns = [
    path("corpora/", listing, name="corpora"),
    path("corpora/<int:corpus_id>/", corpus_page, name="corpus"),
    path("corpora/<int:corpus_id>/import/", confirm, name="corpus_import"),
    path("corpora/<int:corpus_id>/discard/", discard, name="corpus_discard"),
]
