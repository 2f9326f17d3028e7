"""The Acoustics step: measuring the exhibits, and reading each measure against a population."""

from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from analysis.errors import Refusal
from analysis.phonetics import exports
from analysis.phonetics.quantities import GROUPS
from analysis.phonetics.standings import TOKEN_GROUPS, GroupStanding
from analysis.systems.catalogue import SYSTEMS
from cases import access, audit, blinding, lab, populations, recordings, samples
from cases.acoustics import measuring, reading
from cases.acoustics.reading import Pair
from cases.models.acoustics import Measurement
from cases.models.case import Case
from frontend.http import Request, csv_download, svg


def step(request: Request, case_id: int) -> HttpResponse:
    case = access.get_case(request.user, case_id, "work" if request.method == "POST" else "read")
    if request.method == "POST":
        try:
            measuring.start_measurement(request.user, case)
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect("acoustics", case.pk)
    return _overview(request, case)


def earlier(request: Request, measurement_id: int) -> HttpResponse:
    measurement = reading.open_measurement(request.user, measurement_id)
    return _overview(request, measurement.case, measurement)


def _overview(request: Request, case: Case, measurement: Measurement | None = None) -> HttpResponse:
    every = case.measurements.select_related("job", "created_by").defer("result", "labels")
    newest_first = list(every.reverse())
    done = [each.pk for each in newest_first if each.job.state == "done"]
    if measurement is None and done:
        measurement = reading.open_measurement(request.user, done[0])
    context = {
        "case": case,
        "measurements": newest_first,
        "marked": bool(samples.current_samples(case)),
        "population": populations.main_population(case),
        "may_work": "work" in access.rights(request.user, case) and case.state == Case.State.OPEN,
        "known_hidden": blinding.hides_known(request.user, case),
        "all_tables": case.population_tables.defer("result"),
    }
    if measurement and reading.pairs(request.user, measurement):
        context |= _shown(request, measurement)
    return render(request, "acoustics/overview.html", context)


def _pair(request: Request, measurement: Measurement) -> Pair:
    """The pair and the table that the address asks for; otherwise the first, and the population."""
    pairs = {pair.key: pair for pair in reading.pairs(request.user, measurement)}
    if not pairs:
        raise blinding.Blinded(measurement.case, "known")
    pair = pairs.get(request.GET.get("pair", "")) or next(iter(pairs.values()))
    tables = measurement.case.population_tables.filter(in_use=True).defer("result")
    wanted = request.GET.get("table", "")
    return replace(pair, table=next((table for table in tables if str(table.pk) == wanted), None))


def _group(pair: Pair, name: str) -> GroupStanding:
    if name not in GROUPS:
        raise Http404
    return pair.groups[name]


def _shown(request: Request, measurement: Measurement) -> dict[str, Any]:
    pair, run = _pair(request, measurement), reading.current_run(request.user, measurement)
    results = pair.system_results(run)
    return {
        "case": measurement.case,
        "measurement": measurement,
        "stale": measuring.stale_reasons(measurement),
        "pair": pair,
        "pairs": reading.pairs(request.user, measurement),
        "sides": list(zip(pair.samples, pair.exhibits, strict=True)),
        "tables": measurement.case.population_tables.filter(in_use=True).defer("result"),
        "query": urlencode({"pair": pair.key} | ({"table": pair.table.pk} if pair.table else {})),
        "groups": [(each, results.get(GROUPS[name].system)) for name, each in pair.groups.items()],
        "run": run,
        "scale": lab.verbal_scale(),
    }


def group_page(request: Request, measurement_id: int, name: str) -> HttpResponse:
    context = _shown(request, reading.open_measurement(request.user, measurement_id))
    group = _group(context["pair"], name)
    context |= {
        "group": group,
        "result": next(result for each, result in context["groups"] if each is group),
        "system": SYSTEMS.get(GROUPS[name].system),
        "has_tokens": name in TOKEN_GROUPS,
        "settings": list(zip(group.exhibits, group.measures, strict=True)),
    }
    return render(request, "acoustics/group.html", context)


def plot(request: Request, measurement_id: int, name: str, kind: str) -> HttpResponse:
    from analysis.phonetics.plots import draw

    group = _group(_pair(request, reading.open_measurement(request.user, measurement_id)), name)
    if kind not in group.figures:
        raise Http404
    return svg(draw(group, kind))


def export(request: Request, measurement_id: int, name: str) -> HttpResponse:
    """One measure's table, "all" of them, or every value of the "population"."""
    measurement = reading.open_measurement(request.user, measurement_id)
    pair, filename = _pair(request, measurement), f"acoustics-{measurement.number}-{name}.csv"
    if name == "population":
        response = csv_download(filename, *exports.population_table(pair.exhibits))
    else:
        groups = pair.groups.values() if name == "all" else [_group(pair, name)]
        rows = [row for group in groups for row in exports.standing_rows(group)]
        response = csv_download(filename, exports.STANDING_COLUMNS, rows)
    sentence = f"exported the table “{name}” of acoustic measurement {measurement.number}"
    audit.record_read(request.user, "acoustics.export", sentence, case=measurement.case)
    return response


def beside_forms(request: Request, recording_id: int) -> HttpResponse:
    """One exhibit's headline values, as a fragment."""
    recording = recordings.open_recording(request.user, recording_id)
    newest = measuring.newest(recording.case) if recording.case else None
    sample = newest.samples.filter(recording=recording).first() if newest else None
    context: dict[str, Any] = {"case": recording.case}
    if newest and sample:
        pair = Pair(reading.open_measurement(request.user, newest.pk), [sample])
        headlines = [(g.title, g.headline) for g in pair.groups.values() if g.headline]
        context |= {"standings": headlines, "stale": measuring.stale_reasons(newest)}
    return render(request, "acoustics/beside_forms.html", context)


_ONE = "acoustics/<int:measurement_id>"
urlpatterns = [
    path("cases/<int:case_id>/acoustics/", step, name="acoustics"),
    path("recordings/<int:recording_id>/acoustics/", beside_forms, name="acoustics_recording"),
    path(f"{_ONE}/", earlier, name="acoustics_measurement"),
    path(f"{_ONE}/measures/<slug:name>/", group_page, name="acoustics_measure"),
    path(f"{_ONE}/measures/<slug:name>/<slug:kind>.svg", plot, name="acoustics_plot"),
    path(f"{_ONE}/<slug:name>.csv", export, name="acoustics_export"),
]
