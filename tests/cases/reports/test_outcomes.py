import re
from types import SimpleNamespace

import pytest

from analysis.errors import Refusal
from analysis.verbal import NUMBERS_ONLY, format_lr, parse_scale, verbal
from cases import comparisons, lab, samples
from cases.jobs import ledger
from cases.listening import entries, forms, judgements
from cases.reports import conclusions, frozen, readiness, review
from cases.reports.document import Section
from cases.reports.draft import Answer
from tests.fixtures.reports import BY_EAR, compared, drafted, issued, text_of


def keys(version):
    return [section["key"] for section in version.document["sections"]]


def test_a_lab_with_no_corpus_issues_a_judgement_without_a_number(by_ear, reviewer):
    conclusion = text_of(issued(by_ear, reviewer), "summary", "conclusion")
    assert "moderate support for the same-speaker proposition" in conclusion
    assert conclusions.BY_EAR in conclusion
    assert "Extremely strong support for the different-speaker proposition" in conclusion
    assert not re.search(r"\d", conclusion.replace("(2009)", ""))
    assert not {"automatic", "validation", "runs"} & set(keys(by_ear))


def test_a_judgement_needs_its_reasons_and_a_step_of_the_labs_scale(expert, case):
    lab.change(None, scale=parse_scale("Ours", "100 limited\nconsiderable"))
    version = drafted(expert, case, **BY_EAR | {"typicality": ""})
    with pytest.raises(Refusal, match=r"lab's verbal scale.*Typicality"):
        review.submit(expert, version)


def test_unsuitable_is_a_short_report_with_reasons(expert, case, reviewer):
    with pytest.raises(Refusal, match="Why the material is unsuitable"):
        review.submit(expert, drafted(expert, case, basis="unsuitable"))
    version = issued(drafted(expert, case, unsuitable="The caller only whispers."), reviewer)
    assert conclusions.UNSUITABLE in text_of(version, "conclusion")
    assert "The caller only whispers." in text_of(version)
    assert not {"methods", "population", "explanation"} & set(keys(version))


def test_the_computed_result_is_printed_and_its_links_lead_to_it(expert, case, population, client):
    log10_lr = compared(expert, case, population).result["findings"][0]["log10_lr"]
    version = drafted(expert, case)
    assert f"The evidence gives {verbal(log10_lr)}." in text_of(version, "conclusion")
    assert f"the likelihood ratio is {format_lr(log10_lr)}." in text_of(version, "summary")
    assert "Only 22 reference speakers" in text_of(version, "limitations")
    urls = set()
    for section in version.document["sections"]:
        for block in section["blocks"]:
            holders = [block, *(span for text in frozen.texts(block) for span in text)]
            cited = {holder["record"]["url"] for holder in holders if holder["record"]}
            if section["key"] in ("exhibits", "automatic", "validation"):
                assert cited or block["kind"] in ("heading", "paragraph")
            urls |= cited
    client.force_login(expert)
    assert {client.get(url).status_code for url in urls} == {200}

    lab.change(None, scale=NUMBERS_ONLY)
    assert "support for" not in text_of(drafted(expert, case), "summary", "conclusion")


def test_every_run_is_disclosed_and_a_later_one_needs_a_reason(expert, case, population):
    weak = compared(expert, case, population, ["f0"]).result["findings"][0]["log10_lr"]
    ledger.cancel(expert, comparisons.start_comparison(expert, case, population).job)
    strong = compared(expert, case, population).result["findings"][0]["log10_lr"]
    assert abs(strong) > abs(weak)
    first = drafted(expert, case)
    assert f"run 1 in full. Run 3 gave {format_lr(strong)}." in text_of(first, "conclusion")
    assert "Cancelled." in text_of(first, "runs")
    assert readiness.standing(first).obstacles == []

    chosen = drafted(expert, case, run_number=3)
    assert f"Run 1 gave {format_lr(weak)}. The run reported is the strongest" in text_of(
        chosen, "summary"
    )
    with pytest.raises(Refusal, match="it was not the first"):
        review.submit(expert, chosen)
    assert f"Run 3 gave {format_lr(strong)}" in text_of(drafted(expert, case, basis="unsuitable"))


def test_a_run_on_changed_input_blocks_even_a_new_draft(expert, case, population, known):
    compared(expert, case, population)
    samples.mark_sample(expert, known, channel=0, speaker="Suspect")
    with pytest.raises(Refusal, match="Run 1 is stale"):
        review.submit(expert, drafted(expert, case))


def test_findings_that_point_different_ways_must_be_addressed(
    expert, case, population, questioned, known
):
    assert compared(expert, case, population).result["findings"][0]["log10_lr"] > 0
    overall = drafted(expert, case, **BY_EAR | {"favours": "second"})
    assert conclusions.OVERALL in text_of(overall, "conclusion")
    with pytest.raises(Refusal, match="point different ways"):
        review.submit(expert, overall)

    for recording in (questioned, known):
        form = forms.start(expert, recording)
        entries.rate_rest_neutral(expert, form)
        forms.lock(expert, form)
    judgements.judge(
        expert, questioned, direction="different", similarity="Low.", typicality="Usual."
    )
    judgements.conclude(expert, questioned)
    with pytest.raises(Refusal, match="point different ways"):
        review.submit(expert, drafted(expert, case, basis="computed"))
    version = drafted(expert, case, disagreement="The caller shouts, which the ear weighs more.")
    review.submit(expert, version)
    assert "The caller shouts" in text_of(version, "opinion")


@pytest.mark.parametrize(
    ("leanings", "opposed"),
    [
        ([("A", 1)], False),
        ([("A", 1), ("B", -1)], False),
        ([("B", 1)], True),
        ([("A", -1)], True),
        ([("a label since changed", 1)], True),
    ],
)
def test_a_finding_by_ear_is_held_against_its_own_suspects_ratio(leanings, opposed):
    answers = [Answer("Q against A", 2.0, suspect="A"), Answer("Q against B", -1.0, suspect="B")]
    draft = SimpleNamespace(judged=False, run=SimpleNamespace(answers=answers))
    assert readiness.point_different_ways(draft, [Section("", [], leanings=leanings)]) is opposed
