"""A run on a disputed utterance: as a bundle holds it, and computed again."""

from collections.abc import Iterator
from dataclasses import asdict

from analysis.closedset import conclusion, wording
from analysis.closedset.request import Request
from analysis.closedset.scene import Marks
from analysis.conditions.recipe import Recipe
from analysis.runtime import Runtime
from analysis.spans import Span
from cases.disclosure.sources import Files, Json, member_from, member_json, source_from, source_json
from cases.disputed.runs import arguments
from cases.models.case import Case


def runs(case: Case) -> Iterator[Json]:
    for row in case.disputed_runs.filter(result__isnull=False):
        assert row.result
        request = arguments(row)
        yield {
            "number": row.number,
            "recordings": [vars(m) | {"source": source_json(m.source)} for m in request.recordings],
            "reason": request.reason,
            "case_speakers": request.case_speakers,
            "population": [member_json(member) for member in request.population],
            "model_sha256": row.result["provenance"]["model_sha256"],
            "recipes": [condition["recipe"] for condition in row.result["conditions"]],
            "result": row.result,
        }


def _pairs(outcome: Json) -> Iterator[tuple[Json, Json, Json]]:
    """Each stretch, at each distance tried, for each pair. Every other LR follows from these."""
    for finding in outcome["results"]:
        for reading in finding["readings"]:
            yield from ((finding, reading, pair) for pair in reading["pairs"])


def stated(run: Json) -> list[tuple[str, Json]]:
    return [
        (
            f"{wording.stretch_name(finding)}, {reading['distance']}, "
            f"{pair['first']} rather than {pair['second']}",
            pair,
        )
        for finding, reading, pair in _pairs(run["result"])
    ]


def from_scores(run: Json) -> list[float | None]:
    singly = [{"readings": [{"pairs": [pair]}]} for *_, pair in _pairs(run["result"])]
    return conclusion.from_scores(run["result"] | {"results": singly})


def from_audio(run: Json, files: Files, runtime: Runtime) -> list[Json]:
    from analysis.closedset.evaluate import evaluate

    request = Request(
        [_marks(stored, files) for stored in run["recordings"]],
        run["reason"],
        [member_from(member, files) for member in run["population"]],
        run["case_speakers"],
        {c["distance"]: Recipe.from_json(c["recipe"]) for c in run["result"]["conditions"]},
    )

    def by_question(outcome: Json) -> dict[tuple[object, ...], Json]:
        return {
            (f["recording"], f["start_s"], r["distance"], p["first"], p["second"]): p
            for f, r, p in _pairs(outcome)
        }

    again = by_question(asdict(evaluate(request, runtime)))
    return [again.get(question, {}) for question in by_question(run["result"])]


def _marks(stored: Json, files: Files) -> Marks:
    def spans(pairs: list[list[float]]) -> list[Span]:
        return [Span(*pair) for pair in pairs]

    return Marks(
        source_from(stored["source"], files),
        {name: spans(own) for name, own in stored["candidates"].items()},
        **{k: spans(v) for k, v in stored.items() if k not in ("source", "candidates")},
    )
