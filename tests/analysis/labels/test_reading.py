import csv
import io
import json

import parselmouth
import pytest
from django.core.management import call_command
from hypothesis import given, settings
from hypothesis import strategies as st
from parselmouth.praat import call

from analysis.errors import Refusal
from analysis.labels.read import read_labels
from analysis.labels.textgrid import textgrid_text
from analysis.labels.tiers import Item, Tier, spans_labelled
from analysis.spans import Span

GRID = textgrid_text([Tier("words", (Item(0.5, 1, "one"), Item(1, 2, "two")))], 3)
RTTM = "SPEAKER a 1 0.1 0.2 <NA> <NA> Ann <NA>\nSPEAKER b 1 5 1 <NA> <NA> Bo <NA>\n"
EAF = """<ANNOTATION_DOCUMENT><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="1000"/><TIME_SLOT TIME_SLOT_ID="t2"/>
<TIME_SLOT TIME_SLOT_ID="t3" TIME_VALUE="3000"/></TIME_ORDER>
<TIER TIER_ID="gloss"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="a3" ANNOTATION_REF="a2">
<ANNOTATION_VALUE>TWO</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER><TIER TIER_ID="words">
<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" TIME_SLOT_REF1="t1" TIME_SLOT_REF2="t2"/>
</ANNOTATION><ANNOTATION>
<ALIGNABLE_ANNOTATION ANNOTATION_ID="a2" TIME_SLOT_REF1="t2" TIME_SLOT_REF2="t3"/>
</ANNOTATION></TIER></ANNOTATION_DOCUMENT>"""


def tiers_in(text, folder, **options):
    (folder / "labels").write_text(text, "utf-8")
    return read_labels(folder / "labels", **options)


def as_praat_reads(path):
    grid, tiers = parselmouth.read(str(path)), []
    for tier in range(1, call(grid, "Get number of tiers") + 1):
        if call(grid, "Is interval tier", tier):
            unit, fields = "interval", ("start time", "end time", "label")
        else:
            unit, fields = "point", ("time", "time", "label")
        numbers = range(1, call(grid, f"Get number of {unit}s", tier) + 1)
        items = [
            Item(*(call(grid, f"Get {f} of {unit}", tier, n) for f in fields)) for n in numbers
        ]
        kept = tuple(item for item in items if item.text.strip() or unit == "point")
        tiers.append(Tier(call(grid, "Get tier name", tier), kept))
    return tiers


def test_every_textgrid_reads_as_in_praat(shared):
    folder = shared / "reference" / "labels"
    for row in csv.DictReader((folder / "expected.csv").read_text().splitlines()):
        tiers = read_labels(folder / row["file"])
        assert len(tiers) == int(row["tiers_read_by_praat"]), row
        assert tiers == as_praat_reads(folder / row["file"]), row


@pytest.mark.parametrize(
    ("name", "tiers", "items", "first_s"),
    [
        ("test.eaf", 5, 43, 0.83),
        ("time_origin_1000.eaf", 5, 43, 1.83),
        ("ref.rttm", 2, 13, 0),
        ("spinetail.txt", 1, 18, 0.101385),
        ("test_audacity.txt", 1, 2, 0.482024),
    ],
)
def test_the_labels_command_reads_the_other_formats(shared, name, tiers, items, first_s):
    out = io.StringIO()
    call_command("labels", shared / "reference" / "labels" / name, "--json", stdout=out)
    found = json.loads(out.getvalue())["tiers"]
    starts_s = [item["start_s"] for tier in found for item in tier["items"]]
    assert (len(found), len(starts_s), min(starts_s)) == (tiers, items, first_s)


def test_elan_times_pass_to_dependent_tiers_and_unaligned_slots(tmp_path):
    gloss, words = tiers_in(EAF, tmp_path)
    assert [item.span for item in words.items] == [(1, 2), (2, 3)]
    assert gloss.items == (Item(2, 3, "TWO"),)


def test_an_rttm_of_several_recordings_gives_the_one_asked_for(tmp_path):
    assert tiers_in(RTTM, tmp_path, recording="a.wav") == [Tier("Ann", (Item(0.1, 0.3, "Ann"),))]
    with pytest.raises(Refusal, match=r"none is .c\.wav"):
        tiers_in(RTTM, tmp_path, recording="c.wav")


def test_audacity_labels_with_decimal_commas_and_no_text(tmp_path):
    (tier,) = tiers_in("0,5\t1,25\tfar A\r\n2\t3\r\n", tmp_path)
    assert tier.items == (Item(0.5, 1.25, "far A"), Item(2, 3, ""))
    assert spans_labelled([tier], ["far A"]) == [Span(0.5, 1.25)]
    with pytest.raises(Refusal, match="far A"):
        spans_labelled([tier], ["B"])


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("0\t1\ta\n3\t2\tb\n", 2),
        ("0\t1\ta\n\n2\tnan\tb\n", 3),
        (RTTM + "SPEAKER a 1 3\n", 3),
        (GRID.replace("size = 4", "size = 3"), 28),
        (GRID.replace("xmax = 2.0", "xmax = 0.2"), 25),
        (GRID[:-30], 28),
        (EAF.replace('REF="a2"', 'REF="lost"'), 4),
        (EAF[:-20], 9),
        ('<!DOCTYPE a [<!ENTITY b "c">]><ANNOTATION_DOCUMENT/>', 1),
        ("Dear colleague,\n", 1),
    ],
)
def test_a_fault_is_named_by_its_line(tmp_path, text, line):
    with pytest.raises(Refusal, match=f"labels, line {line}: "):
        tiers_in(text, tmp_path)


times = st.integers(0, 40).map(lambda n: n / 7)
texts = st.text('aʃ "!=\n1<😀', min_size=1, max_size=6).filter(str.strip)
items = st.builds(lambda a, b, text: Item(min(a, b), max(a, b), text), times, times, texts)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.lists(items, max_size=6))
def test_praat_reads_every_label_that_is_written(tmp_path_factory, labels):
    folder = tmp_path_factory.getbasetemp()
    tiers = tiers_in(textgrid_text([Tier("ünï", tuple(labels))], 6), folder)
    assert sorted(item for tier in tiers for item in tier.items) == sorted(labels)
    assert tiers == as_praat_reads(folder / "labels")


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([GRID, RTTM, EAF]), st.integers(0, 600), st.text('"-9e. \n<x', max_size=4))
def test_a_spoilt_file_gives_tiers_or_a_refusal(tmp_path_factory, text, at, junk):
    try:
        tiers = tiers_in(text[:at] + junk + text[at + 2 :], tmp_path_factory.getbasetemp())
    except Refusal as refusal:
        assert "line" in str(refusal)
    else:
        assert all(item.start_s <= item.end_s for tier in tiers for item in tier.items)
