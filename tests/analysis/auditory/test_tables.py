import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.auditory.tables import read_counts, read_ratings
from analysis.auditory.variables import ENGLISH
from analysis.auditory.vpa import SIMPLIFIED, VPA_32
from analysis.errors import Refusal

SESSIONS = {"007": {"1", "2"}, "8": {"1"}}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "t.csv"

    def reading(text, protocol=None, encoding="utf-8", **options):
        path.write_bytes(text.encode(encoding))
        if protocol:
            return read_ratings(path, "t.csv", protocol, SESSIONS, **options)
        return read_counts(path, "t.csv", ENGLISH, SESSIONS)

    return reading


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("speaker,nasal,raised_larynx\n007,2,0\n", "utf-8"),
        ("Our ratings\n\nSPEAKER;Nasal;Raised larynx\r\n007;2,0;0\r\n", "cp1252"),
        ("Speaker ID\tSetting\tRating\n007\tnasal\tMarked\n007\tRaised Larynx\t0\n", "utf-16"),
    ],
)
def test_ratings_read_alike_however_they_were_saved(read, text, encoding):
    reading = read(text, VPA_32, encoding)
    assert not reading.problems
    assert reading.sheets["007", "", ""].degrees == {"nasal": 2, "raised_larynx": 0}


def test_an_empty_cell_means_what_the_lab_says(read):
    text = "speaker,labial,apical\n8,−1,\n"
    assert "say what empty cells mean" in read(text, SIMPLIFIED).problems[0]
    for empty, degrees in (("neutral", {"labial": -1, "apical": 0}), ("unrated", {"labial": -1})):
        assert read(text, SIMPLIFIED, empty=empty).sheets["8", "", ""].degrees == degrees


def test_each_bad_row_is_named(read):
    text = "speaker,session,nasal,nasel\n7,1,1,\n8,2,1,\n8,1,4,\n007,1,1,\n007,1,2,\n007,2,1.5,\n"
    reading = read(text, VPA_32)
    assert [problem.split(":")[0][-1] for problem in reading.problems] == list("23467")
    assert reading.ignored_columns == ["nasel"]


def test_token_rows_and_totals_give_the_same_counts(read):
    tokens = read("speaker,variable,variant\n8,(h),h\n8,h,dropped\n8,H,[h]\n")
    totals = read("speaker,variable,variant,count\n8,h,[h],2\n8,h,dropped,1\n")
    assert tokens.sheets == totals.sheets
    assert tokens.sheets["8", "", ""].counts == {"h": {"[h]": 2, "dropped": 1}}


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("8,filled pauses,um,3", "speech_s"),
        ("8,h,x,3", "not a variant"),
        ("8,h,h,-1", "whole number"),
        ("8,q,h,1", "no variable"),
        ("8,h,h,1\n8,h,[h],2", "counted twice"),
    ],
)
def test_bad_counts_are_explained(read, row, problem):
    assert problem in read(f"speaker,variable,variant,count\n{row}\n").problems[0]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text('0178,;.-e"\n nasl', max_size=40))
def test_any_table_gives_valid_degrees_or_a_message(read, body):
    try:
        reading = read(f"speaker,nasal\n{body}", VPA_32)
    except Refusal as refusal:
        assert "t.csv" in str(refusal)
    else:
        assert all(sheet.degrees["nasal"] in range(4) for sheet in reading.sheets.values())
