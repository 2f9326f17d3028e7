"""Listening forms as rows for a spreadsheet. The import reads the ratings and counts back."""

from collections.abc import Iterable
from dataclasses import astuple

from analysis.auditory.counts import Estimate
from cases.listening import consensus, forms, variables
from cases.listening.pairs import Pair
from cases.models.listening import Assessment, Judgement

Sheet = tuple[list[str], list[list[object]]]
_CASE_HEAD = ["form", "recording", "role", "rater", "revision", "state"]
_REFERENCE_HEAD = ["speaker", "session", "rater"]


def _head(form: Assessment) -> list[object]:
    rater = "Consensus" if form.consensus else form.rater_name
    if form.speaker:
        return [form.speaker.code, form.session, rater]
    recording = forms.recording_of(form)
    return [form.pk, recording.filename, recording.role, rater, form.revision, form.state]


def _columns(reference: bool, names: str) -> list[str]:
    return (_REFERENCE_HEAD if reference else _CASE_HEAD) + names.split()


def ratings(found: Iterable[Assessment], *, reference: bool = False) -> Sheet:
    rows = [
        [
            *_head(form),
            str(form.protocol),
            setting.key,
            "cannot judge" if rating["degree"] == "unclear" else rating["degree"],
            rating.get("note"),
            "; ".join(f"{start:.3f}-{end:.3f}" for start, end in rating.get("examples", [])),
        ]
        for form in found
        for setting in form.protocol.settings
        if (rating := form.ratings.get(setting.key, {})).get("degree") is not None
    ]
    return _columns(reference, "protocol setting degree note examples_s"), rows


def tokens(found: Iterable[Assessment], *, reference: bool = False) -> Sheet:
    named = variables.all_variables()
    rows = [
        [
            *_head(form),
            form.channel + 1,
            named[t.variable].name,
            t.variant,
            t.word,
            t.start_s,
            t.end_s,
        ]
        for form in found
        if form.recording_id
        for t in form.tokens.all()
    ]
    return _columns(reference, "channel variable variant word start_s end_s"), rows


def counts(found: Iterable[Assessment], *, reference: bool = False) -> Sheet:
    named = variables.all_variables()
    rows = [
        [*_head(form), named[key].name, variant, count, counted.speech_s]
        for form, counted in ((form, forms.counts_of(form)) for form in found)
        for key, variants in counted.counts.items()
        for variant, count in (variants or {"": 0}).items()
    ]
    return _columns(reference, "variable variant count speech_s"), rows


def profiles(found: Iterable[Assessment], *, reference: bool = False) -> Sheet:
    rows = [[*_head(form), *answer] for form in found for answer in form.profile.items()]
    return _columns(reference, "question answer"), rows


FORM_SHEETS = {"ratings": ratings, "tokens": tokens, "counts": counts, "profiles": profiles}


def agreement(pairs: Iterable[consensus.RaterPair]) -> Sheet:
    rows: list[list[object]] = [
        [str(pair.first), str(pair.second), subject, *astuple(found)]
        for pair in pairs
        for subject, found in (("settings", pair.settings), ("tokens", pair.variants))
        if found
    ]
    names = "first_rater second_rater on items exact kappa within_one weighted_kappa"
    return names.split(), rows


def comparison(pair: Pair, judgement: Judgement) -> Sheet:
    """A row for each feature and voice. A value is a degree, a share, or a rate per minute."""

    def figures(found: Estimate | None) -> list[float | None]:
        return list(astuple(found)) if found else [None] * 5

    def judged(feature: str) -> list[str]:
        view = judgement.features.get(feature, {})
        return [view.get(part, "") for part in ("similarity", "typicality", "note")]

    rows: list[list[object]] = []
    for row in pair.settings:
        for voice, rated in (("questioned", row.questioned), ("known", row.known)):
            own: list[object] = [
                row.setting.title,
                "",
                voice,
                "degree",
                None,
                None,
                rated.degree,
                None,
                None,
            ]
            rows.append([*own, *figures(rated.in_population), *judged(row.feature)])
    for table in pair.variables:
        unit = "per minute" if table.variable.per_minute else "share"
        for line in table.rows:
            for voice, counted in (("questioned", line.questioned), ("known", line.known)):
                own = [table.variable.name, line.variant, voice, unit, *figures(counted.estimate)]
                rows.append([*own, *figures(counted.in_population), *judged(table.feature)])
    names = (
        "feature variant voice unit count base value low_95 high_95 speakers_alike speakers "
        "share_alike share_alike_low_95 share_alike_high_95 similarity typicality note"
    )
    return names.split(), rows
