import pytest

from analysis.verbal import statement, verbal
from cases.reports import wording


@pytest.mark.parametrize(
    "sentence",
    [
        "It is highly likely that the two recordings are of the same speaker.",
        "The caller is probably the suspect.",
        "It is 300 times more likely that Mr. Jones is the caller than that he is not.",
        "There is a 1 in 1,000 chance that the voice belongs to someone else.",
        "Given the evidence, the same-speaker proposition is far more likely.",
        "The probability of the prosecution hypothesis is 99%.",
        "The samples are unlikely to have come from different speakers.",
    ],
)
def test_a_probability_for_who_spoke_is_flagged(sentence):
    assert [flag.advice for flag in wording.flags(sentence)] == [wording.TRANSPOSED]


@pytest.mark.parametrize(
    "sentence",
    [
        "The voices match.",
        "His voiceprint was found in the call.",
        "I positively identified the defendant.",
        "In my opinion they are the same person.",
        "The threat was spoken by the accused.",
        "The suspect is the caller.",
        "This is so beyond reasonable doubt.",
    ],
)
def test_a_claim_of_identity_is_flagged(sentence):
    assert [f.advice for f in wording.flags(sentence)] in ([wording.MATCH], [wording.CATEGORICAL])


@pytest.mark.parametrize(
    "sentence",
    [
        statement(2.0),
        statement(-2.0),
        f"The findings give {verbal(2.0)}.",
        "These features are much more probable if the caller is the suspect than if he is not.",
        "The findings are more likely under the same-speaker proposition.",
        "They support the view that the recordings are of the same speaker.",
        "I was asked whether the caller is the defendant.",
        "The population was simulated to match the recording conditions, despite the mismatch.",
        "Many different speakers are likely to share this accent.",
        "The raised f0 is probably due to the telephone.",
        "The evidence is inconclusive.",
    ],
)
def test_sound_wording_passes(sentence):
    assert wording.flags(sentence) == []


def test_only_the_offending_sentence_is_quoted():
    found = wording.flags("The accent is northern. The voices\nmatch. Both are creaky.", "Opinion")
    assert [(flag.place, flag.sentence) for flag in found] == [("Opinion", "The voices match.")]
