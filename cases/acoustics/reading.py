"""A stored measurement as pairs of exhibits, with the token reviews applied."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple, cast

from analysis.errors import Caveat
from analysis.phonetics.quantities import GROUPS
from analysis.phonetics.results import Voice
from analysis.phonetics.standings import Exhibit, GroupStanding, with_tokens
from analysis.phonetics.tokens import reviewed
from analysis.phonetics.typicality import Reference
from analysis.sources import Side
from cases import access, audit, blinding, comparisons, staleness
from cases.acoustics import labels
from cases.models.acoustics import Measurement, PopulationTable
from cases.models.comparison import Comparison
from cases.models.recording import Sample
from cases.models.user import User


class SystemResult(NamedTuple):
    title: str
    log10_lr: float | None
    cllr: float | None


@dataclass(frozen=True)
class Pair:
    """A questioned and a known exhibit, or one alone, against the population or a table."""

    measurement: Measurement
    samples: Sequence[Sample]
    table: PopulationTable | None = None

    @property
    def key(self) -> str:
        return "-".join(str(sample.recording_id) for sample in self.samples)

    @property
    def name(self) -> str:
        return " against ".join(sample.recording.filename for sample in self.samples)

    @cached_property
    def exhibits(self) -> list[Exhibit]:
        return [self._exhibit(sample) for sample in self.samples]

    @cached_property
    def groups(self) -> dict[str, GroupStanding]:
        return {name: GroupStanding(name, self.exhibits) for name in GROUPS}

    @property
    def caveats(self) -> list[Caveat]:
        """Those that bear on every measure."""
        texts = []
        for exhibit in self.exhibits:
            texts += [f"{exhibit.name}: {caveat.text}" for caveat in exhibit.voice.caveats]
            texts += (
                [caveat.text for caveat in exhibit.reference.caveats] if exhibit.reference else []
            )
            if changed := sum(token.state != "measured" for token in exhibit.voice.tokens):
                texts.append(
                    f"The analyst changed or rejected {changed} of the {len(exhibit.voice.tokens)} "
                    f"tokens of {exhibit.name}. The population's tokens were not reviewed."
                )
        if not self.table and (problem := self.measurement.result["population_problem"]):
            texts.append(f"The population could not be measured. {problem}")
        return [Caveat("acoustics", text) for text in dict.fromkeys(texts)]

    def system_results(self, run: Comparison | None) -> dict[str, SystemResult]:
        """Each system's own LR for these two exhibits in that run, by the system's name."""
        if run is None or not run.result or len(self.samples) < 2:
            return {}
        marked = list(run.samples.select_related("recording"))
        named = zip(marked, comparisons.exhibits_of(marked).declared, strict=True)
        names = {sample.recording_id: name for sample, name in named}
        questioned, known = (names.get(sample.recording_id) for sample in self.samples)
        for finding in run.result["findings"]:
            if questioned in finding["questioned"] and known in finding["known"]:
                tested = comparisons.validation_of(run.result, finding) or {"systems": []}
                cllr = {system["name"]: system["cllr"] for system in tested["systems"]}
                return {
                    s["name"]: SystemResult(s["title"], s["log10_lr"], cllr.get(s["name"]))
                    for s in ([] if finding["no_lr"] else finding["systems"])
                }
        return {}

    def _exhibit(self, sample: Sample) -> Exhibit:
        recording, result = sample.recording, self.measurement.result
        voice = Voice.from_json(result["voices"][str(recording.pk)])
        tokens = reviewed(voice.tokens, [labels.review_tier(recording, sample.channel)])
        stored = (
            self.table.result["reference"]
            if self.table
            else result["references"].get(str(recording.pk))
        )
        return Exhibit(
            cast(Side, recording.role),
            recording.filename,
            voice if tokens == voice.tokens else with_tokens(voice, tokens),
            Reference.from_json(stored) if stored else None,
        )


def open_measurement(user: User, measurement_id: int, right: access.Right = "read") -> Measurement:
    """A finished one. Seeing it is recorded; blind order is applied by `pairs`."""
    rows = Measurement.objects.filter(job__state="done").defer("labels")
    case, measurement = access.get_in_case(user, rows, measurement_id, right)
    sentence = f"read acoustic measurement {measurement.number}"
    audit.record_read(user, "acoustics.read", sentence, case=case)
    return measurement


def pairs(user: User | None, measurement: Measurement) -> list[Pair]:
    """Each questioned exhibit with each known one; or each alone, where one side is not there or
    is not yet open to this user."""
    marked = list(measurement.samples.select_related("recording"))
    questioned = [sample for sample in marked if sample.recording.role == "questioned"]
    hidden = blinding.hides_known(user, measurement.case)
    known = [] if hidden else [sample for sample in marked if sample not in questioned]
    chosen = product(questioned, known) if questioned and known else zip(questioned or known)
    return [Pair(measurement, each) for each in chosen]


def current_run(user: User, measurement: Measurement) -> Comparison | None:
    """The newest comparison on the same population that is not stale, if this user may see it."""
    case = measurement.case
    if blinding.hides_result(user, case):
        return None
    inputs = staleness.inputs(case)
    done = comparisons.runs(case).filter(job__state="done", population=measurement.population)
    run = next((r for r in done.reverse() if not staleness.reasons(r.inputs, inputs)), None)
    return run and comparisons.open_comparison(user, run.pk)
