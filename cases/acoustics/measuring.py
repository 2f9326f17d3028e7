"""Asking for the acoustic measures, and whether a stored result still holds."""

from django.db import transaction

from analysis.comparison.settings import Settings
from analysis.errors import Refusal
from analysis.phonetics.candidates import Candidate
from cases import access, audit, comparisons, populations, samples, staleness
from cases.acoustics import labels
from cases.conditions import choosing
from cases.jobs.ledger import enqueue
from cases.models.acoustics import Measurement
from cases.models.case import Case
from cases.models.job import Job
from cases.models.recording import Recording
from cases.models.user import User

RESTS_ON = ("samples", "conditions", "transcripts")


@transaction.atomic
def start_measurement(actor: User | None, case: Case) -> Measurement:
    """Every marked exhibit, against the case's main population if it has one yet."""
    access.begin_change(actor, case)
    marked, population = samples.current_samples(case), populations.main_population(case)
    if not marked:
        raise Refusal("No exhibit has a marked speaker. Mark one in the Recordings step.")
    if case.measurements.filter(job__state__in=Job.UNFINISHED).exists():
        raise Refusal("The exhibits are being measured already. Wait for that, or cancel it.")
    exhibits, inputs = comparisons.exhibits_of(marked), staleness.inputs(case)
    recipes = choosing.recipes_for(population, exhibits.sources) if population else {}
    queue = Job.Queue.LONG if population else Job.Queue.SHORT
    measurement = case.measurements.create(
        number=case.measurements.count() + 1,
        population=population,
        settings=Settings(declared=exhibits.declared, exhibit_recipes=recipes).as_json(),
        inputs={name: value for name, value in inputs.items() if name in RESTS_ON},
        labels=labels.freeze(marked, population, with_tokens=False),
        job=enqueue("measure", "Measure the voices", actor=actor, queue=queue, case=case),
        created_by=actor,
    )
    measurement.samples.set(marked)
    sentence = f"started acoustic measurement {measurement.number}"
    audit.record(actor, "acoustics.start", sentence, case=case, measurement=measurement.pk)
    return measurement


def newest(case: Case) -> Measurement | None:
    """The newest that has a result."""
    return case.measurements.filter(job__state=Job.State.DONE).defer("labels").last()


def stale_reasons(measurement: Measurement) -> list[str]:
    reasons = staleness.reasons(measurement.inputs, staleness.inputs(measurement.case))
    if measurement.population != populations.main_population(measurement.case):
        reasons.append("The case has another population now.")
    return reasons


def candidates(recording: Recording, channel: int | None = None) -> list[Candidate]:
    """Tokens for the listening forms, from the newest measurement of this exhibit and channel."""
    measurement = newest(recording.case) if recording.case else None
    sample = measurement and measurement.samples.filter(recording=recording).first()
    if not measurement or not sample or channel not in (None, sample.channel):
        return []
    return [Candidate(*row) for row in measurement.result["candidates"][str(recording.pk)]]
