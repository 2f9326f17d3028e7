import pytest

from frontend.forms.corpora import PopulationForm

LANGUAGES = [{"language": code} for code in ("en", "en-GB", "cy", "unknown")]


@pytest.mark.parametrize(
    ("heard", "ticked"),
    [("English", "en|en-GB"), ("welsh", "cy"), ("French", ""), ("", "")],
)
def test_a_profiles_language_ticks_the_corpus_own_spellings(heard, ticked):
    form = PopulationForm(metadata=LANGUAGES, initial={"is_language": heard})
    assert form.selection()["criteria"] == ([f"language={ticked}"] if ticked else [])


def test_the_selection_is_read_from_a_form_that_is_not_yet_valid():
    typed = {"where": " age=20..40 \r\n\r\nsex=M", "excluded_speakers": "7\n"}
    form = PopulationForm(metadata=[], data=typed)
    assert not form.is_valid()
    assert form.selection() == {"criteria": ["age=20..40", "sex=M"], "excluded_speakers": ["7"]}
