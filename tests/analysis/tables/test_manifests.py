from pathlib import Path

import pytest

from analysis.criteria import select
from analysis.errors import Refusal
from analysis.manifest import read_manifest
from analysis.sources import Member, Source


def lay_out(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def manifest_of(text, folder, **options):
    lay_out(folder, "audio/a.wav", "audio/b.wav", "audio/c.wav")
    (folder / "m.csv").write_text(text)
    return read_manifest(folder / "m.csv", **options)


def test_a_manifest_typed_on_windows(tmp_path):
    members = manifest_of(
        "File Name;Speaker ID;Session;Gender;Channel;Condition\n"
        "audio\\a.wav;007;1;Male;2;Known\n"
        "D:\\Lab\\corpus\\audio\\b.wav;007;2;m;;\n"
        ".\\audio\\c.wav;7;1;female;landline;questioned\n",
        tmp_path,
    ).checked()
    assert [m.source.path.name for m in members] == ["a.wav", "b.wav", "c.wav"]
    assert [(m.speaker, m.metadata["sex"], m.source.channel, m.condition) for m in members] == [
        ("007", "M", 1, "known"),
        ("007", "M", None, None),
        ("7", "F", None, "questioned"),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("audio/lost.wav,b,1", "no file"),
        ("audio/b.wav,b,", "session is empty"),
        ("audio/./a.wav,b,1", "also in row 2"),
        ("audio/b.wav,a,2,F", "has sex"),
        ("audio/b.wav,A,2,M", "capitals"),
        ("audio/b.wav,b,1,M,0", "from 1"),
        ("audio/b.wav,b,1,M,1,studio", "questioned or known"),
    ],
)
def test_a_problem_names_its_row_and_stops_the_whole(tmp_path, row, cause):
    header = "file,speaker,session,sex,channel,condition\naudio/a.wav,a,1,M\n"
    manifest = manifest_of(header + row, tmp_path)
    assert [problem.line for problem in manifest.problems] == [3]
    with pytest.raises(Refusal, match=f"row 3: .*{cause}"):
        manifest.checked()


def test_a_confined_manifest_reaches_nothing_outside(tmp_path):
    lay_out(tmp_path, "other.wav", "upload/audio/a.wav")
    (tmp_path / "upload" / "link.wav").symlink_to(tmp_path / "other.wav")
    paths = ["../other.wav", "..\\other.wav", tmp_path / "other.wav", "link.wav", "../absent.wav"]
    text = "file,speaker,session\n" + "".join(f"{path},a,1\n" for path in paths)
    manifest = manifest_of(text, tmp_path / "upload", confine_to=tmp_path / "upload")
    assert ["outside the upload" in problem.text for problem in manifest.problems] == [True] * 5


@pytest.mark.parametrize("start", ["", "LibriSpeech", "LibriSpeech/dev-clean"])
def test_librispeech_is_read_as_downloaded(tmp_path, start):
    names = ["84/121/84-121-0.flac", "84/121/84-121.trans.txt", "84/121/._0.flac", "9/5/0.flac"]
    lay_out(tmp_path / "LibriSpeech" / "dev-clean", *names)
    speakers = ";ID |SEX| SUBSET\n84   | F | dev-clean | 8.02 | |A|\n9 | M | dev-clean | 1 | B\n"
    (tmp_path / "LibriSpeech" / "SPEAKERS.TXT").write_text(speakers)
    members = read_manifest(tmp_path / start).checked()
    found = [(m.speaker, m.session, m.metadata["sex"]) for m in members]
    assert found == [("84", "121", "F"), ("9", "5", "M")]


@pytest.mark.parametrize("names", [["a/1.wav"], ["a/s/1.wav", "b/s/extra/2.wav"]])
def test_sessions_are_never_guessed_from_a_tree(tmp_path, names):
    lay_out(tmp_path, *names)
    with pytest.raises(Refusal, match="speaker/session"):
        read_manifest(tmp_path)


PEOPLE = [
    Member(Source(Path(), "", name), name, "1", None, {"sex": sex, "age": age, "home_town": town})
    for name, sex, age, town in [
        ("a", "M", "19", "Leeds"),
        ("b", "M", "40", "York"),
        ("c", "F", "25", "Hull"),
        ("d", "", "", ""),
    ]
]


@pytest.mark.parametrize(
    ("where", "names"),
    [
        (["sex=male"], "ab"),
        (["sex!=F"], "ab"),
        (["Home town = leeds|Hull"], "ac"),
        (["age=20..40"], "bc"),
        (["age=18-25", "gender=m"], "a"),
        (["age>=25"], "bc"),
    ],
)
def test_criteria_choose_members(where, names):
    assert "".join(member.speaker for member in select(PEOPLE, where)) == names


@pytest.mark.parametrize(
    ("criterion", "message"),
    [("accent=x", "“accent”.*home_town"), ("sex=X", "“F, M”"), ("sex", "like"), ("age>x", "like")],
)
def test_a_criterion_that_cannot_be_met_says_why(criterion, message):
    with pytest.raises(Refusal, match=message):
        select(PEOPLE, [criterion])
