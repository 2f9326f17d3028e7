"""A line-up's record: how it was built and tested, and what each witness heard and said."""

import io
import zipfile
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from django.db.models import QuerySet

from analysis.errors import Refusal
from analysis.lineup.fairness import Fairness
from analysis.search.index import TITLES
from analysis.tables import csv_text
from cases import audit, storage
from cases.lineups import building, links
from cases.models.lineup import Lineup, LineupCut, Sitting
from cases.models.user import User
from cases.reports.document import (
    Block,
    Bullets,
    Facts,
    Figure,
    Heading,
    Paragraph,
    Record,
    Section,
    Table,
)

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Plot

WARNING = (
    "Listeners remember voices poorly. When the voice that they heard is absent from a line-up "
    "they often choose someone all the same, and a confident witness can be wrong. A choice is "
    "the witness's evidence, not the laboratory's opinion, and should not stand alone."
)


def witness_sittings(lineup: Lineup) -> QuerySet[Sitting]:
    return Sitting.objects.filter(cut__lineup=lineup, mock=False)


def outcome(sitting: Sitting) -> str:
    if not sitting.answered_at:
        why = f" Withdrawn: {sitting.withdrawn}" if sitting.withdrawn else ""
        return f"No answer. Heard {sitting.heard} of {len(sitting.order)} voices.{why}"
    if sitting.choice is None:
        said = "Said that the voice was not present"
    else:
        whose = f"foil {sitting.chosen_voice}" if sitting.chosen_voice else "the suspect"
        said = f"Chose voice {sitting.choice}, which was {whose}"
    return f"{said}, with a confidence of {sitting.confidence}%."


def treatment(cut: LineupCut) -> str:
    assert cut.result
    low_hz, high_hz = cut.result["band_hz"]
    steps = "; ".join(step.rstrip(".") for step in cut.result["steps"])
    foils = f"The foils were brought into the suspect's recording condition ({steps}). " * bool(
        steps
    )
    return (
        f"{foils}Every sample was cut to {cut.lineup.seconds} s with long pauses shortened, "
        f"limited to {low_hz:.0f}–{high_hz:.0f} Hz, and given one level and background noise."
    )


def statistics(test: Fairness) -> list[tuple[str, str]]:
    voices, (low, high) = len(test.choices), test.suspect_interval
    fair_low, fair_high = test.effective_size_if_fair
    functional, detectable = test.functional_size, test.detectable_share
    names = [f"foil {number}" if number else "the suspect" for number in test.standing_out]
    return [
        ("Chose the suspect", f"{test.suspect_share:.0%} (95% interval {low:.0%} to {high:.0%})"),
        ("More than chance?", f"p = {test.suspect_p:.2g}, exact binomial test"),
        ("Functional size", f"{functional:.1f}" if functional else "Nobody chose the suspect"),
        (
            "Effective size (Tredoux's E)",
            f"{test.effective_size:.1f} of {voices}; a fair line-up with this many mock witnesses "
            f"gives {fair_low:.1f} to {fair_high:.1f}",
        ),
        ("Uneven choices?", f"p = {test.evenness_p:.2g}, by simulation"),
        ("Voices that stand out", ", ".join(names).capitalize() or "None"),
        (
            "What it could find",
            f"A suspect whom {detectable:.0%} or more would choose, four times in five"
            if detectable
            else "Nothing, with so few",
        ),
    ]


def choices_plot(cut: LineupCut, test: Fairness) -> "Plot":
    from analysis.plots.rankings import mock_choices

    return mock_choices(test.choices, [str(voice) for voice in cut.voices.all()], test.suspect)


def sections(lineup: Lineup) -> list[Section]:
    """Every set of samples is in it, with its test, and not only the one that was used."""
    assert lineup.proposal
    record = Record.at(str(lineup), "lineup_detail", lineup.pk)
    witnesses = list(witness_sittings(lineup))
    said = [f"{sitting.witness}: {outcome(sitting)}" for sitting in witnesses]
    summary: list[Block] = [
        *(Paragraph(text, "conclusion") for text in said or ["No witness has been invited."]),
        *(Paragraph(text, "caution") for text in (WARNING, *building.stale_reasons(lineup))),
    ]
    facts = [
        ("Begun", f"{_time(lineup.created_at)} by {lineup.created_by or 'the system'}"),
        ("The witness's description", lineup.description),
        ("The suspect's recording", lineup.suspect.recording.filename),
        ("Its SHA-256", lineup.suspect.recording.sha256),
        ("Foils from", lineup.corpus.name),
        ("Criteria", " and ".join(lineup.criteria) or "None"),
        ("Proposed by", f"{TITLES[lineup.proposal['system']]} and pitch; chosen by the analyst"),
    ]
    return [
        Section("Outcome", summary),
        Section("Construction", [Facts(facts)]),
        *(_cut_section(cut, record) for cut in lineup.cuts.filter(result__isnull=False)),
        *(_witness_section(sitting) for sitting in witnesses),
    ]


def export(user: User, lineup: Lineup, kind: str) -> bytes:
    """The record as a `pdf`, or as a `zip` that adds the samples and every listener's answer."""
    if not lineup.cuts.filter(result__isnull=False).exists():
        raise Refusal("There is no record until the samples have been cut.")
    content = _pdf(lineup)
    if kind == "zip":
        content = _zip(lineup, content)
    sentence = f"exported the record of line-up {lineup.number}"
    audit.record(user, "lineup.export", sentence, case=lineup.case, kind=kind)
    return content


def _pdf(lineup: Lineup) -> bytes:
    from cases.reports.printout import printout

    return printout(f"Record of voice line-up {lineup.number}", lineup.case, sections(lineup))


def _zip(lineup: Lineup, pdf: bytes) -> bytes:
    columns = ["set", "link", "mock", "witness", "state", "order", "place_chosen", "voice_chosen"]
    rows = [
        [
            *(s.cut.number, s.pk, s.mock, s.witness, s.state, " ".join(map(str, _order_told(s)))),
            *(s.choice, s.chosen_voice, s.confidence, s.remarks, _time(s.answered_at)),
        ]
        for s in Sitting.objects.filter(cut__lineup=lineup).select_related("cut")
    ]
    answers = csv_text([*columns, "confidence_percent", "remarks", "answered"], rows)
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("record.pdf", pdf)
        archive.writestr("answers.csv", answers.encode("utf-8-sig"))
        for cut in lineup.cuts.filter(result__isnull=False):
            for voice in cut.voices.all():
                name = (
                    f"set-{cut.number}/{voice.number}-{'foil' if voice.number else 'suspect'}.wav"
                )
                archive.writestr(name, storage.path(voice.sha256).read_bytes())
    return out.getvalue()


def _cut_section(cut: LineupCut, record: Record) -> Section:
    assert cut.result
    rows = [
        [
            str(voice),
            " · ".join(filter(None, [voice.speaker, voice.recording.filename])),
            f"{measured['stretches'][0][0]:.1f}–{measured['stretches'][-1][1]:.1f}",
            f"{measured['f0_hz']:.0f}" if measured["f0_hz"] else "–",
            voice.sha256[:16],
        ]
        for voice, measured in zip(cut.voices.all(), cut.result["samples"], strict=True)
    ]
    columns = ["Voice", "Source", "Taken from (s)", "Median f0 (Hz)", "SHA-256 begins"]
    blocks: list[Block] = [
        Paragraph(treatment(cut)),
        Table("The samples. Times count within the marked speech.", columns, rows, numeric=[2, 3]),
        *(Paragraph(caveat["text"], "caution") for caveat in cut.result["caveats"]),
        Heading("Fairness test"),
    ]
    if test := links.mock_test(cut):
        figure = Figure("The mock witnesses' choices.", lambda: choices_plot(cut, test), record)
        blocks += [Paragraph(test.sentence), Facts(statistics(test)), figure]
    else:
        blocks.append(Paragraph(links.NO_TEST, "caution"))
    return Section(f"Samples, set {cut.number}", blocks)


def _witness_section(sitting: Sitting) -> Section:
    facts = [
        ("Link made", f"{_time(sitting.created_at)} by {sitting.created_by or 'the system'}"),
        ("Samples", f"Set {sitting.cut.number}. Its maker confirmed that they give nobody away."),
        ("Fairness test then", sitting.fairness),
        ("Why it went ahead", sitting.reason),
        ("Begun", _time(sitting.begun_at)),
        ("Answered", _time(sitting.answered_at)),
        ("Answer", outcome(sitting)),
        ("In their own words", sitting.remarks),
    ]
    blocks: list[Block] = [
        Facts(facts),
        Heading("Instructions given"),
        Bullets(sitting.instructions),
    ]
    rows = []
    for place, number in enumerate(_order_told(sitting), 1):
        times = [datetime.fromisoformat(at) for played, at in sitting.plays if played == place]
        voice = f"Foil {number}" if number else "Suspect"
        rows.append([f"Voice {place}", voice, str(len(times)), _time(min(times, default=None))])
    if rows:
        columns = ["Heard as", "Was", "Times heard", "First heard to its end"]
        chosen = [sitting.choice - 1] if sitting.choice else []
        caption = "The order, drawn at random when the link was made."
        blocks.append(Table(caption, columns, rows, numeric=[2], marked=chosen))
    return Section(f"Witness: {sitting.witness}", blocks)


def _order_told(sitting: Sitting) -> list[int]:
    """Nobody learns an order while its listener can still be influenced."""
    return [] if sitting.live else sitting.order


def _time(moment: datetime | None) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC" if moment else ""
