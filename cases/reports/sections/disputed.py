"""The analysis of a disputed utterance: its findings, the bias of distance and its validation."""

from functools import partial
from typing import Any

from django.utils.text import capfirst

from analysis.closedset import wording
from analysis.closedset.results import COMPENSATIONS
from analysis.closedset.systems import SYSTEMS
from analysis.verbal import Scale, format_lr
from cases.disputed import figures
from cases.disputed.runs import runs_of, stale_reasons
from cases.models.case import Case
from cases.models.disputed import DisputedRun
from cases.reports.document import Block, Facts, Figure, Heading, Paragraph, Record, Section, Table
from cases.reports.draft import Answer, Draft, Run

ORDER = 90
METHOD = (
    "Each candidate's voice was modelled from their undisputed speech, following Enzinger and "
    "Morrison (2015), and each disputed stretch was scored against those models. "
    "The scores were turned into a likelihood ratio using mock "
    "utterances: pieces of speech, no longer than the disputed stretch, whose speaker is known and "
    "which were kept out of the models. The interval shows how far the result moves when that "
    "calibration is repeated on resampled speakers or turns."
)
DISTANCE_METHOD = (
    "Speech far from a microphone sounds different from speech close to it, so a system may "
    "respond to distance instead of the voice. Pairs of other speakers were placed at the "
    "candidates' distances to measure that bias. Three compensations, reconstructed from the "
    "abstract of Enzinger and Morrison (2015), were compared on those pairs, and the choice was "
    "made before the disputed speech was scored."
)
REFERENCE = (
    "Enzinger, E. and Morrison, G. S. (2015). Mismatched distances from speakers to telephone in "
    "a forensic-voice-comparison case. Speech Communication 70, 28–41."
)
CLOSED_SET = (
    "The likelihood ratios weigh the candidates against each other. They give no support to "
    "anyone if somebody else could have spoken."
)


def runs(case: Case) -> list[Run]:
    rows = list(runs_of(case))
    return [
        Run(
            row.number,
            _record(row),
            row.created_by,
            row.created_at,
            f"Developed on {row.population}" if row.population else "No population",
            [
                Answer(f"{wording.stretch_name(f)}: {c.question}", c.log10_lr, c.sides, c.notes)
                for f in row.findings
                for c in wording.conclusions(f)
            ],
            "" if row.findings else row.job.message or row.job.get_state_display(),
            row.job.unfinished,
            stale,
            row.population,
        )
        for row, stale in zip(rows, stale_reasons(case, rows), strict=True)
    ]


def build(draft: Draft) -> Section | None:
    if draft.run is None or draft.case.kind != Case.Kind.DISPUTED:
        return None
    row = draft.case.disputed_runs.get(number=draft.run.number)
    result, record = row.result, _record(row)
    assert result
    speech = "{near_s:.1f} s near and {far_s:.1f} s far, in {turns} turns"
    facts = [
        ("Why nobody else could have spoken", row.reason),
        *((f"Undisputed speech of {c['name']}", speech.format(**c)) for c in result["candidates"]),
        ("Systems", ", ".join(SYSTEMS[name].title for name in result["provenance"]["systems"])),
        ("Speaker model", result["provenance"]["model_name"] or "None"),
        *(
            (f"The population, {c['distance']}", ". ".join(c["steps"]))
            for c in result["conditions"]
        ),
    ]
    findings = [
        [
            wording.stretch_name(f),
            c.question,
            c.lr,
            c.interval,
            " ".join([f"{capfirst(c.verbal)}.", *c.notes]),
        ]
        for f in result["results"]
        for c in wording.conclusions(f, draft.scale)
    ]
    blocks: list[Block] = [
        Facts(facts, record),
        Table(
            "Each disputed stretch. A likelihood ratio above 1 favours the first person named.",
            ["Stretch", "Question", "LR", "95% interval", "In words"],
            findings,
            record,
            numeric=[2, 3],
        ),
    ]
    for index in range(len(result["validations"])):
        blocks += _validation(row, result, index, draft.scale)
    compensated = any(each["compensations"] for each in result["validations"])
    return Section(
        "The disputed speech",
        blocks,
        methods=[METHOD, DISTANCE_METHOD] if compensated else [METHOD],
        references=[REFERENCE],
        limitations=[CLOSED_SET, *wording.all_caveats(result)],
    )


def _record(row: DisputedRun) -> Record:
    return Record.at(str(row), "disputed_run", row.pk)


def _signed(value: float) -> str:
    return f"{value:+z.2f}".replace("-", "−")


def _validation(row: DisputedRun, result: dict[str, Any], index: int, scale: Scale) -> list[Block]:
    validation = result["validations"][index]
    record = Record.at(f"{row}, validation {index + 1}", "disputed_validation", row.pk, index)
    bounds = (format_lr(validation["bounds"][end], scale) for end in ("lower_log10", "upper_log10"))
    tests = [
        [
            title,
            f"{test['metrics']['same_trials'] + test['metrics']['different_trials']:,}",
            f"{test['metrics']['cllr']:.3f}",
            f"{test['metrics']['eer']:.1%}",
            _signed(test["mean_log10_lr"]),
        ]
        for key, title in wording.TESTS.items()
        if (test := validation[key])
    ]
    blocks: list[Block] = [
        Heading(f"Validation for {wording.validation_name(validation)}"),
        Paragraph(["It supports likelihood ratios from ", record.cite(" to ".join(bounds)), "."]),
        Table(
            "The final system on mock utterances. A Cllr of 0 is perfect and 1 is no information. "
            "A mean log10 LR near zero shows that it leans to neither candidate.",
            ["Tested on", "Trials", "Cllr", "Equal error rate", "Mean log10 LR"],
            tests,
            record,
            numeric=[1, 2, 3, 4],
        ),
    ]
    if rows := validation["compensations"]:
        table = Table(
            "Bias in log10 LR on the development pairs, before and after each compensation. The "
            "one in bold, with the lowest Cllr_min of the three, was chosen.",
            ["System", "Compensation", "Bias", "Cllr", "Cllr_min"],
            [
                [
                    SYSTEMS[each["system"]].title,
                    COMPENSATIONS[each["method"]],
                    _signed(each["bias_log10"]),
                    f"{each['cllr']:.3f}",
                    f"{each['cllr_min']:.3f}",
                ]
                for each in rows
            ],
            record,
            numeric=[2, 3, 4],
            marked=[number for number, each in enumerate(rows) if each["chosen"]],
        )
        blocks.append(table)
    return blocks + [
        Figure(figures.CAPTIONS[name], partial(figures.figure, name, result, index), record)
        for name in wording.TESTS
        if validation[name]
    ]
