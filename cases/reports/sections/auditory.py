"""The findings by ear, from locked forms and recorded judgements."""

from collections.abc import Iterator

from analysis.auditory import comparison, profile
from analysis.auditory.agreement import Agreement
from cases.listening import consensus, findings, forms, pairs, reveals
from cases.listening.findings import Finding
from cases.models.case import Case
from cases.models.listening import Assessment, Judgement
from cases.models.recording import Recording
from cases.reports.document import (
    Block,
    Facts,
    Heading,
    Paragraph,
    Record,
    Section,
    Table,
)
from cases.reports.draft import Draft

ORDER = 70
_LEANINGS = {"same": 1, "different": -1}
_METHOD = (
    "Analysis by ear. A rater listens to each recording by itself and describes the voice on a "
    "form. Voice quality, the lasting colour of a voice, is rated setting by setting against a "
    "neutral baseline (Vocal Profile Analysis). Instances of chosen sounds and habits are marked "
    "in the recording and counted; shares carry Wilson’s 95% interval and rates the exact Poisson "
    "one. The analyst then judges how similar the voices are and how typical their shared "
    "features are."
)
_NO_NUMBER = (
    "The findings by ear are expert judgement. No validated method turns them into a likelihood "
    "ratio, and they have not been multiplied into one."
)
_COUNTED = (
    "The counts made by ear were also one of the systems of the automatic comparison, so they are "
    "not further, separate evidence. The other findings by ear are expert judgement, and no "
    "validated method turns them into a likelihood ratio."
)
_OCCASIONS = (
    "Stress, tiredness, alcohol and emotion change a voice, and the intervals on counts leave out "
    "such changes between occasions."
)
_NO_POPULATION = (
    "There are no population data for {}, so typicality there rests on the analyst’s experience."
)
_REFERENCES = (
    "Laver, J. (1980). The Phonetic Description of Voice Quality. Cambridge University Press.",
    "San Segundo, E., Foulkes, P., French, P., Harrison, P., Hughes, V. and Kavanagh, C. (2019). "
    "The use of the Vocal Profile Analysis for speaker characterization: methodological "
    "proposals. Journal of the International Phonetic Association, 49(3), 353–380.",
)


def build(draft: Draft) -> Section | None:
    case = draft.case
    locked = list(forms.locked_forms().filter(case=case, recording__withdrawn=""))
    early = case.reveals.exclude(reason="").filter(user=draft.author).exists()
    if not locked:
        return Section("Blind order", _blinding(draft)) if early else None
    record, judged = Record.at("Listening forms", "listening", case.pk), findings.findings(case)
    blocks, limitations = list(_profiles(locked)), [f"{_standing(draft)} {_OCCASIONS}"]
    compared: list[tuple[Finding | None, pairs.Pair | None]] = [
        (finding, _judged_pair(case, finding)) for finding in judged
    ]
    for finding, pair in compared or [(None, pair) for pair in _unjudged_pairs(case, locked)]:
        if pair:
            blocks += _pair_blocks(pair, finding, record)
            limitations += pair.cautions + _without_population(pair)
    if not judged:
        blocks.append(Paragraph("No judgement was recorded on these forms.", style="caution"))
    blocks += [Heading("Safeguards against bias"), *_agreement(locked, record)]
    blocks += _blinding(draft)
    return Section(
        "Auditory findings",
        blocks,
        methods=[_METHOD],
        references=_REFERENCES if any(form.degrees for form in locked) else (),
        limitations=list(dict.fromkeys(limitations)),
        stale=list(dict.fromkeys(reason for finding in judged for reason in finding.stale)),
        leanings=sorted(
            {(f.known_speaker, _LEANINGS[f.direction]) for f in judged if f.direction in _LEANINGS}
        ),
    )


def _standing(draft: Draft) -> str:
    used = {s["name"] for finding in draft.result.get("findings", ()) for s in finding["systems"]}
    return _COUNTED if "counts" in used else _NO_NUMBER


def _blinding(draft: Draft) -> list[Block]:
    return [Paragraph(line) for line in findings.blinding_record(draft.case, draft.author)]


def _profiles(locked: list[Assessment]) -> Iterator[Block]:
    done = set()
    for form in forms.newest(locked):
        recording = forms.recording_of(form)
        if form.profile and recording.role == Recording.Role.QUESTIONED and recording not in done:
            done.add(recording)
            yield Heading(f"The voice in {recording}")
            record = Record.at(f"Listening form {form.pk}", "listening_form", form.pk)
            yield Facts([*profile.answers(form.profile), ("Described by", str(form))], record)


def _judged_pair(case: Case, finding: Finding) -> pairs.Pair | None:
    used = finding.judgement.basis["forms"]
    by_id = case.assessments.in_bulk(used)
    return pairs.compare(case, [by_id[pk] for pk in used])


def _unjudged_pairs(case: Case, locked: list[Assessment]) -> Iterator[pairs.Pair | None]:
    for questioned in case.recordings.filter(withdrawn="", role=Recording.Role.QUESTIONED):
        for label in reveals.known_speakers(case):
            yield pairs.compare(case, pairs.standing_forms(None, questioned, label, locked))


def _pair_blocks(pair: pairs.Pair, finding: Finding | None, record: Record) -> Iterator[Block]:
    views = finding.judgement.features if finding else {}

    def judged(feature: str) -> str:
        view = views.get(feature, {})
        return "; ".join(filter(None, map(view.get, ("similarity", "typicality", "note"))))

    known = ", ".join(str(form.recording) for form in pair.known)
    yield Heading(f"{pair.questioned.recording} compared with {known}")
    used = "; ".join(f"{form.recording} ({form})" for form in (pair.questioned, *pair.known))
    yield Paragraph(f"Forms used: {used}.", style="note")
    shown = [row for row in pair.settings if not row.neutral or judged(row.feature)]
    rest = [row for row in pair.settings if row not in shown]
    caption = f"Voice quality ({pair.protocol})."
    if both := sum(row.gap == 0 for row in rest):
        caption += f" Settings that are neutral in both voices are left out: there are {both}."
    if len(rest) > both:
        caption += f" So are those neutral in one and not rated in the other: {len(rest) - both}."
    if shown:
        rows = [
            [r.setting.title, r.questioned.reading, r.known.reading, _alike(r), judged(r.feature)]
            for r in shown
        ]
        columns = ["Setting", "Questioned", "Known", "Reference speakers", "Judgement"]
        yield _table(caption, columns, rows, record)
    elif rest:
        yield Paragraph(caption)
    if pair.variables:
        rows = [
            [
                f"{table.variable.name}: {row.variant}",
                comparison.describe_count(table.variable, row.questioned),
                comparison.describe_count(table.variable, row.known),
                comparison.describe_spread(table.variable, row.population)
                if row.population
                else "",
                "" if index else judged(table.feature),
            ]
            for table in pair.variables
            for index, row in enumerate(table.rows)
        ]
        columns = ["Feature", "Questioned", "Known", "Reference speakers", "Judgement"]
        yield _table("Counted features, with 95% intervals in brackets.", columns, rows, record)
    yield from (Paragraph(text, style="caution") for text in _without_population(pair))
    if finding:
        yield _judgement(finding.judgement, record)


def _table(caption: str, columns: list[str], rows: list[list[str]], record: Record) -> Table:
    """Without the columns that have nothing in them."""
    kept = [at for at in range(len(columns)) if any(row[at] for row in rows)]
    cells = [[row[at] or "–" for at in kept] for row in rows]
    return Table(caption, [columns[at] for at in kept], cells, record)


def _alike(row: comparison.SettingRow) -> str:
    found = {side.degree: side.in_population for side in (row.questioned, row.known)}
    return "\n".join(
        f"degree {degree} in {comparison.describe_share(share)}"
        for degree, share in found.items()
        if share
    )


def _without_population(pair: pairs.Pair) -> list[str]:
    lacking = [r.setting.title.lower() for r in pair.settings if not (r.population or r.neutral)]
    if pair.settings and not any(row.population for row in pair.settings):
        lacking = ["the voice quality settings"]
    counted = [
        f"“{t.variable.name}”" for t in pair.variables if not any(r.population for r in t.rows)
    ]
    lacking += ["the counted features"] if len(counted) == len(pair.variables) > 0 else counted
    if len(lacking) > 1:
        lacking[-2:] = [f"{lacking[-2]} or {lacking[-1]}"]
    return [_NO_POPULATION.format(", ".join(lacking))] if lacking else []


def _judgement(judgement: Judgement, record: Record) -> Facts:
    rows = [
        ("Similarity", judgement.similarity),
        ("Typicality", judgement.typicality),
        ("Findings point", judgement.get_direction_display()),
        ("Expert judgement of", str(judgement.author)),
    ]
    if not judgement.before_result:
        rows.append(("Order of work", "Recorded when an automatic result was already open."))
    earlier = judgement.case.judgements.filter(
        questioned=judgement.questioned,
        known_speaker=judgement.known_speaker,
        author=judgement.author,
        pk__lt=judgement.pk,
    )
    if changed := earlier.exclude(direction=judgement.direction).last():
        was = changed.get_direction_display().lower()
        rows.append(("Earlier judgement", f"Revision {changed.revision} pointed {was}."))
    return Facts(rows, record)


def _agreement(locked: list[Assessment], record: Record) -> Iterator[Block]:
    rows, notes = [], []
    for recording in dict.fromkeys(forms.recording_of(form) for form in locked):
        here = [form for form in locked if form.recording_id == recording.pk]
        raters = consensus.rater_pairs(here)
        rows += [
            [f"{recording}: {pair.first} and {pair.second}", subject, *_figures(found)]
            for pair in raters
            for subject, found in (("settings", pair.settings), ("tokens", pair.variants))
            if found
        ]
        if not raters:
            notes.append(f"{recording} was not described by two raters blind to each other.")
        elif not any(form.consensus for form in here):
            notes.append(f"The raters of {recording} recorded no consensus.")
        notes += [
            f"{form.rater_name} revised the form on {recording}: {form.revision_reason}"
            for form in here
            if form.revision_reason
        ]
    if rows:
        caption = (
            "Agreement between raters who worked blind to each other. Kappa is 0 for agreement "
            "by chance and 1 for perfect agreement."
        )
        columns = ["Raters", "On", "Number", "Exact", "Within one degree", "Kappa"]
        yield Table(caption, columns, rows, record, numeric=[2, 3, 4, 5])
    if notes:
        yield Paragraph(" ".join(notes))


def _figures(found: Agreement) -> list[str]:
    near = "–" if found.within_one is None else f"{found.within_one:.0%}"
    kappa = "undefined" if found.kappa is None else f"{found.kappa:z.2f}".replace("-", "−")
    return [str(found.items), f"{found.exact:.0%}", near, kappa]
