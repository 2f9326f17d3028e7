"""Walks every GET route of the URL configuration as people from whom things are hidden.

A route is tried with every row that its parameters could name, so a new route is covered as soon
as it exists. Rows of a new table are taken to be secret until `is_open` says otherwise.
"""

import io
import re
from itertools import product

import pytest
from django.apps import apps
from django.test import Client
from django.urls import get_resolver

from analysis.conditions.recipe import Recipe
from analysis.disguise.voice import Disguise
from cases import (
    comparisons,
    disguises,
    explorations,
    imported_scores,
    populations,
    samples,
    searches,
    tokens,
)
from cases.acoustics import measuring
from cases.conditions import choosing
from cases.disclosure import exporting
from cases.lineups import building
from cases.listening import reveals
from cases.markup import revisions, speakers
from cases.models.job import Job
from cases.reports import drafting
from tests.fixtures.lab import add_exhibit, run_jobs
from tests.fixtures.listening import blind, described, judged, second_rater, uploaded

KNOWN = ["suspect-interview", "Suspectname", "wordsofthesuspect", "suspectstyle", "suspectaccent"]
RESULT = ["7.3319", "−7.33", "extremely strong support for the different"]
OTHER_RATER = ["colleagueaccent", "colleaguereasons"]
# Their pages may answer, as long as they leave out what is hidden.
SHARED = {"case", "corpus", "importedvalidation", "job", "measurement", "population"}
SHARED |= {"ratingtable", "speaker", "user"}
WITH_RESULTS = {
    "bundle",
    "comparison",
    "disputedrun",
    "reportversion",
    "search",
}
# Only POST routes name these, or they hold nothing of the case's voices.
UNMADE = {"apitoken", "populationtable", "savedrecipe", "sitting"}
WORDS = {
    "channel": [1],
    "index": [0],
    "kind": ["distribution"],
    "name": ["f0", "all"],
    "plot": ["tippett"],
    "sheet": ["ratings", "tokens", "counts", "profiles"],
}
# The blinded analyst tries every address. The other walks pass over those that are slow to answer.
SOUND_OR_SCHEMA = re.compile(r"/(spectrogram.png|waveform|tracks|schema/)$")
COSTLY = re.compile(rf"\.(svg|pdf|docx)$|{SOUND_OR_SCHEMA.pattern}")
PARAMETER = re.compile(r"<(?:\w+:)?(\w+)>")


def routes(patterns, prefix="/"):
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


def rows_named(parameter, case):
    name = parameter.removesuffix("_id")
    (model,) = [m for m in apps.get_models() if m.__name__.lower() == name] or [
        m for m in apps.get_models() if m.__name__.lower().endswith(name)
    ]
    rows = list(case.recordings.all() if name == "recording" else model.objects.all())
    assert rows or name in UNMADE, f"Give `worked_case` a row of {model.__name__}."
    return rows[:1] if name in ("speaker", "user") else rows


def addresses(case):
    """Each address, with the rows that it names."""
    for route in routes(get_resolver().url_patterns):
        choices = [
            rows_named(name, case) if name.endswith("_id") else WORDS.get(name, [1])
            for name in PARAMETER.findall(route)
        ]
        for values in product(*choices):
            texts = [str(getattr(value, "pk", value)) for value in values]
            url = PARAMETER.sub("{}", route).format(*texts)
            yield url, [value for value in values if hasattr(value, "pk")]


def is_open(row, user, *, known_open):
    name = type(row).__name__.lower()
    if name == "assessment":
        return row.rater == user
    if name == "recording":
        return known_open or row.role == "questioned"
    return name in SHARED or (known_open and name not in WITH_RESULTS)


@pytest.fixture
def worked_case(case, questioned, corpus, voice_files, tmp_path):
    """A colleague has done everything to the case, with tell-tale words in all that is secret."""
    colleague = second_rater(case, "colleague")
    path = tmp_path / "suspect-interview.wav"
    path.write_bytes(voice_files["known"].read_bytes())
    facts = {"speaker": "Suspectname", "facts": {"style": "suspectstyle"}}
    known = add_exhibit(colleague, case, path, "known", **facts)
    tier = {"name": "Text", "kind": "transcript", "items": [[1, 2, "wordsofthesuspect"]]}
    revisions.save(colleague, known, [tier], version=0)
    sample = samples.current_sample(known)
    described(colleague, questioned, {"nasal": 3}, tokens=[("t", "ʔ")], accent="colleagueaccent")
    described(colleague, known, tokens=[("t", "t")], accent="suspectaccent")
    judged(colleague, questioned, "Suspectname", similarity="colleaguereasons")
    uploaded(corpus, "speaker,nasal\nnobody,1\n")

    measuring.start_measurement(colleague, case)
    population = populations.freeze(colleague, case, corpus, name="Men", rationale="A man")
    run = comparisons.start_comparison(colleague, case, population, systems=["f0"], simulate=False)
    run_jobs()
    run.refresh_from_db()
    run.result["findings"][0] |= {"log10_lr": -7.3319, "unbounded_log10_lr": -7.3319, "no_lr": None}
    run.save()
    disguises.request_copy(colleague, sample, Disguise(pitch=1.2))
    drafting.draft_report(colleague, case)
    run_jobs()

    # These are costly to work out, and must be refused with or without a result.
    choosing.choose(colleague, known, Recipe(band_hz=(300, 3400)), reason="suspectstyle")
    speakers.propose(colleague, known, channel=0, speakers=2)
    searches.request_search(colleague, sample, corpus)
    explorations.explore_population(colleague, population)
    exporting.request_bundle(colleague, case)
    scores = {"filename": "s.csv", "name": "Other system", "calibration": "logistic"}
    imported_scores.import_scores(colleague, case, io.BytesIO(b"score"), **scores)
    lineup = building.request_lineup(colleague, sample, corpus, description="A man")
    lineup.cuts.create(number=1).voices.create(number=0, recording=known, sha256=known.sha256)
    job = Job.objects.create(kind="disputed", title="Disputed", queue="long", case=case)
    case.disputed_runs.create(number=1, propositions=run.propositions, uses=[], marks=[], job=job)
    Job.objects.filter(state="queued").update(state="cancelled")
    blind(case)
    return colleague, known, sample


class Visitor:
    def __init__(self, user):
        token = tokens.issue(user, user, label="Walk", scope="read")
        self.user = user
        self.client = Client(raise_request_exception=False, HTTP_AUTHORIZATION=f"Token {token}")
        self.client.force_login(user)

    def get(self, url):
        reply = self.client.get(url, headers={"Accept": "text/html,*/*"})
        body = b"".join(reply.streaming_content) if reply.streaming else reply.content
        return reply, f"{reply.headers} {body.decode(errors='replace')}"


def leaks(visitor, urls, words, *, known_open=False):
    found = []
    for url, rows in urls:
        reply, text = visitor.get(url)
        found += [f"{url} shows {word}" for word in words if word in text]
        secret = not all(is_open(row, visitor.user, known_open=known_open) for row in rows)
        # Two rows that do not belong together are not found.
        refusals = (403, 405, 404) if len(rows) > 1 else (403, 405)
        if reply.status_code == 500 or (secret and reply.status_code not in refusals):
            found.append(f"{url} answers {reply.status_code}")
        elif not known_open and "?" in url and reply.get("Content-Type", "").startswith("audio"):
            found.append(f"{url} plays")
    return found


def test_no_route_gives_away_what_is_hidden(worked_case, analyst, manager, case, questioned):
    colleague, known, sample = worked_case
    urls = list(addresses(case))
    query = f"first={known.pk}&second={known.pk}&recording={known.pk}&sample={sample.pk}"
    query += "&size=1&pitch=1.1&tilt_db_per_octave=0&roughness=0"
    urls += [(f"{url}?{query}", rows) for url, rows in urls if rows == [case]]
    assert len(urls) > 200

    # The walk can fail: with everything revealed, it meets each of the words and the audio.
    reveals.reveal(colleague, case, "result", reason="Checking")
    pages = [(url, rows) for url, rows in urls if not COSTLY.search(url)]
    in_case = [(url, rows) for url, rows in pages if rows]
    seen = " ".join(leaks(Visitor(colleague), in_case, KNOWN + RESULT + OTHER_RATER))
    for sign in (*KNOWN, *RESULT, *OTHER_RATER, "plays", "sound.wav answers 200"):
        assert sign in seen

    found = leaks(Visitor(analyst), urls, KNOWN + RESULT + OTHER_RATER)
    found += leaks(Visitor(manager), pages, KNOWN + RESULT + OTHER_RATER)
    reveals.reveal(analyst, case, "known", reason="Checking")
    later = [(url, rows) for url, rows in urls if not SOUND_OR_SCHEMA.search(url)]
    found += leaks(Visitor(analyst), later, RESULT + OTHER_RATER, known_open=True)
    assert not found, "\n".join(found)

    # Raters are blind to each other whether or not the rest is open.
    reveals.reveal(manager, case, "result", reason="Checking")
    assert not leaks(
        Visitor(manager), [(url, []) for url, _ in pages], OTHER_RATER, known_open=True
    )
