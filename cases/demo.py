"""A worked case, on synthetic voices made on the spot or on a corpus of real speech."""

from collections import defaultdict
from pathlib import Path

from analysis.errors import Refusal
from analysis.runtime import Progress
from cases import casework, comparisons, corpora, populations, recordings, samples, storage
from cases.acoustics import measuring
from cases.jobs.runner import run_here
from cases.models.case import Case
from cases.models.comparison import Comparison
from cases.models.corpus import Corpus, CorpusEntry
from cases.reports import drafting

SYNTHETIC_SPEAKERS = 31
SYNTHETIC_SECONDS = 14


def build_demo(manifest: Path | None, progress: Progress) -> Comparison:
    """Two recording sessions of one corpus speaker are the exhibits; the others, the population."""
    corpus = _real_corpus(manifest, progress) if manifest else _synthetic_corpus(progress)
    first, second = _two_sessions(corpus)
    case = casework.open_case(
        None,
        reference=f"DEMO-{Case.objects.filter(reference__startswith='DEMO-').count() + 1}",
        title="Worked example" if manifest else "Worked example on synthetic voices",
        instructions=f"A demonstration, not a real case. Both recordings are of speaker "
        f"{first.speaker} of the corpus, in two recording sessions, so the right answer is known.",
        synthetic=corpus.synthetic,
    )
    casework.state_propositions(
        None,
        case,
        same_speaker="The questioned and the known recording are of the same speaker.",
        different_speaker="The questioned recording is of another speaker from the population.",
    )
    for entry, role in ((first, "questioned"), (second, "known")):
        _add_exhibit(case, entry, role, progress)
    sex = first.metadata.get("sex")
    population = populations.freeze(
        None,
        case,
        corpus,
        name="Other speakers" + (" of the same sex" if sex else ""),
        rationale="They were recorded as the exhibits were. A real case argues its population "
        "from the questioned voice and the alternative proposition.",
        criteria=[f"sex={sex}"] if sex else [],
        excluded_speakers=[first.speaker.code],
        exclusion_reason="The exhibits were taken from this speaker's recordings.",
    )
    comparison = comparisons.start_comparison(None, case, population)
    run_here(comparison.job, progress)
    measuring.start_measurement(None, case)
    # The draft would be stale at once if the conditions or the measures arrived after it.
    for job in case.jobs.order_by("id"):
        run_here(job, progress)
    run_here(drafting.draft_report(None, case).job, progress)
    comparison.refresh_from_db()
    return comparison


def _synthetic_corpus(progress: Progress) -> Corpus:
    from analysis.synthetic import write_corpus

    progress("Making synthetic voices", 0)
    with storage.scratch_folder() as folder:
        manifest = write_corpus(
            folder, speakers=SYNTHETIC_SPEAKERS, sessions=2, seconds=SYNTHETIC_SECONDS, seed=0
        )
        licence = "Made by a speech synthesiser. They are nobody's voices."
        return corpora.import_path(
            manifest, name="Synthetic voices", licence=licence, synthetic=True, progress=progress
        )


def _real_corpus(manifest: Path, progress: Progress) -> Corpus:
    name = manifest.resolve().parent.name if manifest.is_file() else manifest.resolve().name
    return corpora.import_path(manifest, name=name, licence="Not stated", progress=progress)


def _two_sessions(corpus: Corpus) -> tuple[CorpusEntry, CorpusEntry]:
    earlier: dict[int, list[CorpusEntry]] = defaultdict(list)
    for entry in corpora.entries_of(corpus):
        for other in earlier[entry.speaker_id]:
            one_condition = entry.condition and entry.condition == other.condition
            if other.session != entry.session and not one_condition:
                return (entry, other) if entry.condition == "questioned" else (other, entry)
        earlier[entry.speaker_id].append(entry)
    raise Refusal("No speaker in this corpus has two recording sessions. Use one that has.")


def _add_exhibit(case: Case, entry: CorpusEntry, role: str, progress: Progress) -> None:
    with entry.recording.path.open("rb") as file:
        recording, _ = recordings.add_recording(
            None, case, file, filename=entry.recording.filename, role=role, supplied_by="The corpus"
        )
    if recording.triage_job:
        run_here(recording.triage_job, progress)
    recording.refresh_from_db()
    samples.mark_sample(None, recording, channel=entry.channel or 0, facts=entry.metadata)
