from types import SimpleNamespace

import pytest

from analysis.errors import Refusal
from analysis.spans import Span
from cases import samples
from cases.listening import entries, findings, forms, judgements
from cases.reports.sections import auditory
from tests.fixtures.listening import described, judged, rate_population, second_rater


def section(case, **result):
    return auditory.build(SimpleNamespace(case=case, author=None, result=result))


def test_a_lab_without_a_corpus_reports_by_ear(analyst, case, questioned, known):
    described(analyst, questioned, {"creaky": 2}, tokens=[("t", "ʔ")], accent="Leeds")
    draft = described(analyst, known, {"creaky": 1}, lock=False)
    with pytest.raises(Refusal, match="Lock the forms"):
        judged(analyst, questioned)
    assert "1 slight" not in repr(section(case))
    forms.lock(analyst, draft)
    judged(analyst, questioned, direction="different")
    built = section(case)
    assert (built.leanings, built.stale) == ([("", -1)], [])
    for words in ("Leeds", "2 marked", "1 of 1: 100% (21–100)", "no population data"):
        assert words in repr(built.blocks)


def test_a_judgement_goes_stale_with_what_it_rests_on(analyst, case, questioned, known, population):
    form = described(analyst, questioned, {"creaky": 2})
    described(analyst, known)
    judged(analyst, questioned)
    rate_population(population.corpus)
    assert "reference ratings" in " ".join(section(case).stale)
    judgements.conclude(analyst, questioned)
    assert not section(case).stale
    assert "degree 2 in 7 of 22" in repr(section(case).blocks)
    revision = forms.revise(analyst, form, reason="Heard again")
    entries.rate(analyst, revision, "creaky", degree=1)
    forms.lock(analyst, revision)
    assert "forms have changed" in findings.findings(case)[0].stale[0]


def test_analysts_who_differ_and_changes_of_mind_are_reported(analyst, case, questioned, known):
    second = second_rater(case)
    for rater in (analyst, second):
        described(rater, questioned, {"creaky": 2})
        described(rater, known)
        judged(rater, questioned)
    judgements.judge(second, questioned, direction="different")
    assert section(case).leanings == [("", 1)]
    judgements.conclude(second, questioned)
    assert section(case).leanings == [("", -1), ("", 1)]
    assert "Revision 1 pointed towards the same-speaker" in repr(section(case).blocks)


def test_only_other_speech_is_reported_as_changed_stretches(analyst, case, questioned, known):
    described(analyst, questioned, {"creaky": 2})
    described(analyst, known)
    samples.mark_sample(analyst, known, channel=0, speaker="First suspect")
    assert "changed after it was described" not in " ".join(section(case).limitations)
    samples.mark_sample(analyst, known, channel=0, spans=[Span(0, 3)])
    assert "changed after it was described" in " ".join(section(case).limitations)


@pytest.mark.parametrize(
    ("system", "words"),
    [("mfcc", "have not been multiplied into one"), ("counts", "not further, separate evidence")],
)
def test_counts_that_entered_the_ratio_are_not_offered_again(
    analyst, case, questioned, system, words
):
    described(analyst, questioned, tokens=[("t", "ʔ")])
    built = section(case, findings=[{"systems": [{"name": system}]}])
    assert words in built.limitations[0]
