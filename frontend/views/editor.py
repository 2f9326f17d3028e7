"""The mark-up page, and the requests by which its script loads and changes the tiers."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST

from analysis import limits
from analysis.errors import Refusal
from analysis.labels.textgrid import textgrid_text
from analysis.labels.tiers import Tier
from analysis.spans import total_s
from cases import access, audit, blinding, recordings, samples
from cases.jobs import ledger
from cases.markup import importing, revisions, speakers
from cases.models.case import Case
from cases.models.markup import Markup
from cases.models.recording import Recording
from frontend.forms import editor as forms
from frontend.forms.editor import cleaned
from frontend.http import Request, download

REVISIONS_SHOWN = 200


def page(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id)
    exhibits = recordings.exhibits(case).exclude(triage=[]).order_by("-role", "id")
    blind = blinding.hides_known(request.user, case)
    choices = list(exhibits.exclude(role=Recording.Role.KNOWN) if blind else exhibits)
    by_id = {str(recording.pk): recording for recording in choices}
    first = by_id.get(request.GET.get("first", "")) or next(iter(choices), None)
    second = by_id.get(request.GET.get("second", ""))
    if not request.GET:
        second = next((r for r in choices if first and r.role != first.role), None)
    shown = list(dict.fromkeys(filter(None, (first, second))))
    marked = {sample.recording_id: sample.channel for sample in samples.current_samples(case)}
    context = {
        "case": case,
        "choices": choices,
        "blind": blind,
        "disputed": case.kind == Case.Kind.DISPUTED,
        "first": first,
        "second": shown[1] if len(shown) > 1 else None,
        "panes": [(recording, marked.get(recording.pk, 0) + 1) for recording in shown],
        "editable": case.state == Case.State.OPEN and "work" in access.rights(request.user, case),
        "kinds": Markup.Kind.choices,
        "import_kinds": forms.ImportForm.KINDS,
        "most_speakers": speakers.MOST_SPEAKERS,
    }
    return render(request, "editor/page.html", context)


def _exhibit(request: Request, recording_id: int, right: access.Right = "read") -> Recording:
    recording = recordings.open_recording(request.user, recording_id, right)
    recordings.case_of(recording)
    return recording


def _state(recording: Recording, *, with_tiers: bool = True) -> JsonResponse:
    markup, sample = revisions.current(recording), samples.current_sample(recording)
    tiers = markup.tiers if markup else []
    history = recording.markups.defer("tiers").select_related("created_by").reverse()
    state = {
        "version": markup.version if markup else 0,
        "tiers": tiers if with_tiers else None,
        "revisions": [
            {"number": m.revision, "summary": m.summary, "at": m.saved_at, "by": str(m.created_by)}
            for m in history[:REVISIONS_SHOWN]
        ],
        "sample": sample
        and {
            "channel": sample.channel + 1,
            "spans": sample.spans,
            "duration_s": total_s(sample.spans),
            "tier": speakers.tier_behind(sample, tiers),
        },
    }
    return JsonResponse(state)


def _edit(change: Callable[[Request, Recording], HttpResponse]) -> Callable[..., HttpResponse]:
    @require_POST
    def view(request: Request, recording_id: int) -> HttpResponse:
        try:
            return change(request, _exhibit(request, recording_id, "work"))
        except revisions.Conflict as conflict:
            return HttpResponse(str(conflict), "text/plain; charset=utf-8", status=409)

    return view


@require_GET
def state(request: Request, recording_id: int) -> HttpResponse:
    return _state(_exhibit(request, recording_id))


@_edit
def save(request: Request, recording: Recording) -> HttpResponse:
    fields = cleaned(forms.SaveForm(request.POST, request.FILES))
    try:
        tiers = json.loads(fields["tiers"].read(limits.MAX_LABEL_BYTES))
    except (ValueError, RecursionError) as error:
        raise Refusal("The mark-up arrived damaged or is too large, and was not saved.") from error
    summary = fields["summary"] or revisions.EDITED
    revisions.save(request.user, recording, tiers, version=fields["version"], summary=summary)
    return _state(recording, with_tiers=False)


@_edit
def restore(request: Request, recording: Recording) -> HttpResponse:
    revisions.restore(request.user, recording, **cleaned(forms.RestoreForm(request.POST)))
    return _state(recording)


@_edit
def import_labels(request: Request, recording: Recording) -> HttpResponse:
    fields = cleaned(forms.ImportForm(request.POST, request.FILES))
    importing.import_labels(request.user, recording, filename=fields["file"].name, **fields)
    return _state(recording)


@_edit
def use(request: Request, recording: Recording) -> HttpResponse:
    fields = cleaned(forms.UseForm(request.POST))
    fields["channel"] -= 1
    speakers.use_as_sample(request.user, recording, **fields)
    return _state(recording, with_tiers=False)


@_edit
def propose(request: Request, recording: Recording) -> HttpResponse:
    fields = cleaned(forms.ProposalForm(request.POST))
    fields["channel"] -= 1
    asked = speakers.propose(request.user, recording, **fields)
    progress = reverse("editor_proposal", args=[recording.pk, asked.pk])
    return JsonResponse({"url": progress, "cancel_url": reverse("job_cancel", args=[asked.job_id])})


def proposal(request: Request, recording_id: int, proposal_id: int) -> HttpResponse:
    asked = get_object_or_404(_exhibit(request, recording_id).speaker_proposals, pk=proposal_id)
    job = asked.job
    if job and job.unfinished:
        waiting = "No worker is running" if ledger.lacks_worker(job) else "Waiting for a worker"
        return JsonResponse({"stage": job.stage or waiting, "fraction": job.fraction})
    asked.refresh_from_db()
    if not asked.turns:
        raise Refusal(job.message if job and job.message else "The proposal was cancelled.")
    return JsonResponse({"turns": asked.turns, "method": asked.method})


def export_textgrid(request: Request, recording_id: int) -> HttpResponse:
    recording = _exhibit(request, recording_id)
    # In a TextGrid, an interval with no text is a gap.
    tiers = [
        Tier(tier.name, tuple(replace(i, text=i.text.strip() or tier.name) for i in tier.items))
        for tier in revisions.tiers_of(recording)
    ]
    text = textgrid_text(tiers, revisions.duration_s(recording))
    sentence = f"exported the mark-up of recording {recording.pk} as a TextGrid"
    audit.record(request.user, "markup.export", sentence, case=recording.case)
    name = f"{PurePath(recording.filename).stem}.TextGrid"
    return download(text, name, "application/octet-stream")


_MARKUP = "recordings/<int:recording_id>/markup/"
urlpatterns = [
    path("cases/<int:case_id>/markup/", page, name="editor"),
    path(_MARKUP, state, name="editor_state"),
    path(_MARKUP + "save/", save, name="editor_save"),
    path(_MARKUP + "restore/", restore, name="editor_restore"),
    path(_MARKUP + "import/", import_labels, name="editor_import"),
    path(_MARKUP + "use/", use, name="editor_use"),
    path(_MARKUP + "propose/", propose, name="editor_propose"),
    path(_MARKUP + "proposals/<int:proposal_id>/", proposal, name="editor_proposal"),
    path(_MARKUP + "export.TextGrid", export_textgrid, name="editor_textgrid"),
]
