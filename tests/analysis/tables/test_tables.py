import csv
import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import limits
from analysis.errors import Refusal
from analysis.tables import csv_text, read_table, write_csv

PLAIN = "speaker,f1_hz\n007,512.5\nMüller,-1480\n"


def table_of(content, folder):
    (folder / "t.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(folder / "t.csv", ("speaker", "f1_hz"), aliases={"speaker": ("talker",)})


def values(table):
    return [(row["speaker"], row.number("f1_hz")) for row in table.rows]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("cp1252"),
        PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        PLAIN.replace("\n", "\r"),
        "sep=;\nSpeaker;F1 (Hz)\n007;512,5\nMüller;-1.480\n",
        "Vowels, second batch\n\n" + PLAIN + ",\n\n",
        ' TALKER , F1Hz ,\n="007", 512.5 ,\n"Mu\u0308ller","−1,480",\n',
        "speaker,f1_hz\n007,512.5\nspeaker,f1_hz\nMüller,-1.48E3",
    ],
)
def test_ordinary_variants_read_alike(tmp_path, content):
    assert values(table_of(content, tmp_path)) == [("007", 512.5), ("Müller", -1480)]


def test_a_workbook_is_searched_for_the_sheet_with_the_columns(tmp_path):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for row in (["Vowels"], [], ["Speaker", "F1 Hz"], [7, 1.125], ["008", 2.0]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(file)
    table = table_of(file.getvalue(), tmp_path)
    assert values(table) == [("007", 1.125), ("008", 2)]
    assert table.rows[0].line == 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("speaker,f2\na,1\n", "no column f1_hz"),
        ("speaker,f1_hz\n", "no rows"),
        ("speaker,f1_hz,Speaker\na,1,b\n", "two columns named speaker"),
        ("speaker,f1_hz\n\na,high\n", "row 3: f1_hz is “high”"),
        ("speaker,f1_hz\na,1e999\n", "row 2: .* finite"),
        ("speaker,f1_hz\na,512,5\n", "row 2: there are more cells"),
        ("speaker,f1_hz,\na,512,5\n", "row 2: there are more cells"),
        ('speaker,f1_hz\na,1\n"b,2\nc,3\n', "row 3: a quotation mark"),
        ("speaker;f1_hz\na;1.480\n", "row 2: .* decimals or thousands"),
        (b"PK\x03\x04 broken", "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0", "old or protected"),
        (b"RIFF\0\0\x81", "not text"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(Refusal, match=message):
        values(table_of(content, tmp_path))


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLE_ROWS", 1)
    with pytest.raises(Refusal, match="limit of 1 rows"):
        table_of(PLAIN, tmp_path)


def test_text_never_runs_as_a_formula_and_numbers_stay_numbers():
    cells = ["=1+1", "+A1", "-2+3", "@SUM(1)", "\t=1", " =1", "a;=1", -1.5, -3, "-2e-3"]
    (written,) = list(csv.reader(io.StringIO(csv_text(["c"], [cells]))))[1:]
    assert all(cell.startswith("'") for cell in written[:6])
    assert written[6:] == ["a;'=1", "-1.5", "-3", "-2e-3"]


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(
    st.text('aß=-@,"0 ', min_size=1).map(str.strip).filter(bool),
    st.floats(allow_nan=False, allow_infinity=False),
)
def test_what_is_written_reads_back(tmp_path_factory, text, number):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    write_csv(path, ["speaker", "f1_hz"], [[text, number]])
    assert values(read_table(path, ("speaker", "f1_hz"))) == [(text, number)]
