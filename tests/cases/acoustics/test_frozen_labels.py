import soundfile

from analysis.labels.textgrid import textgrid_text
from analysis.labels.tiers import Item, Tier
from analysis.phonetics.tokens import REVIEW_TIER
from cases import comparisons, corpora, populations, staleness
from cases.acoustics import reviewing
from cases.listening import imports
from tests.analysis.phonetics.signals import RATE_HZ, vowel
from tests.cases.acoustics.conftest import PHONES, add_tier
from tests.fixtures.listening import imported


def labelled_corpus(folder):
    for speaker in range(20):
        for session in "ab":
            path = folder / str(speaker) / session / "a.wav"
            path.parent.mkdir(parents=True)
            soundfile.write(
                path, vowel(300 + speaker + (session == "a") / 2, seconds=0.05), RATE_HZ
            )
            path.with_suffix(".TextGrid").write_text(textgrid_text([PHONES], 1))
    return folder


def test_a_bad_label_file_beside_a_recording_is_a_problem_of_the_import(tmp_path):
    (labelled_corpus(tmp_path) / "3/a/a.TextGrid").write_text('File type = "ooTextFile"\nbroken')
    assert corpora.check(tmp_path)[1]["problem_count"] == 1


def test_a_run_keeps_the_labels_that_it_used(analyst, case, measurement, exhibits, tmp_path):
    corpus = corpora.import_path(labelled_corpus(tmp_path / "corpus"), name="c", licence="Tests")
    population = populations.freeze(analyst, case, corpus, name="All", rationale="A test.")
    tokens = reviewing.open_tokens(analyst, measurement.pk, exhibits[0].pk)
    reviewing.review(analyst, tokens, 1, "rejected", reason="Creak.")
    plain, labelled = (
        comparisons.start_comparison(analyst, case, population, systems=systems)
        for systems in (["f0"], ["f0", "vowels"])
    )
    reviewing.review(analyst, tokens, 2, "rejected", reason="Creak.")
    add_tier(analyst, exhibits[0], Tier("words", (Item(0, 1, "ah"),)))

    labelled.refresh_from_db()
    used = {tier.name: tier for tier in comparisons.run_exhibits(labelled).questioned[0].tiers}
    assert set(used) == {"phones", REVIEW_TIER} and len(used[REVIEW_TIER].items) == 1
    assert {member.source.tiers for member in comparisons.run_members(labelled)} == {(PHONES,)}
    now = staleness.inputs(case)
    assert len(staleness.reasons(labelled.inputs, now)) == 2
    assert staleness.reasons(plain.inputs, now) == []


def test_withdrawing_reference_counts_makes_a_run_on_them_stale(
    manager, analyst, case, questioned, known, population
):
    speaker = population.entries.first().speaker
    table = imported(
        population.corpus, f"speaker,variable,variant,count\n{speaker},t,ʔ,9\n", "counts"
    )
    plain, counted = (
        comparisons.start_comparison(analyst, case, population, systems=systems)
        for systems in (["f0"], ["f0", "counts"])
    )
    assert staleness.reasons(counted.inputs, staleness.inputs(case)) == []

    imports.withdraw(manager, table, reason="The columns were swapped.")
    (reason,) = staleness.reasons(counted.inputs, staleness.inputs(case))
    assert "counts have changed" in reason
    assert staleness.reasons(plain.inputs, staleness.inputs(case)) == []
