import csv
from types import SimpleNamespace

from django.urls import reverse

from analysis.phonetics.quantities import GROUPS
from cases.acoustics import reading
from cases.reports.document import Figure, Table
from cases.reports.sections import acoustics


def test_every_measure_has_a_page_and_a_table(client, analyst, measurement):
    client.force_login(analyst)
    for name in GROUPS:
        for route in ("acoustics_measure", "acoustics_export"):
            assert client.get(reverse(route, args=[measurement.pk, name])).status_code == 200
    text = client.get(reverse("acoustics_export", args=[measurement.pk, "all"])).text
    medians = [row for row in csv.DictReader(text[1:].splitlines()) if row["label"] == "Median f0"]
    assert [round(float(row["value"])) for row in medians] == [100, 125]


def test_blind_order_hides_the_known_voice_everywhere(client, analyst, case, measurement, exhibits):
    case.blind_order = True
    case.save()
    client.force_login(analyst)
    asked = {"pair": "-".join(str(recording.pk) for recording in exhibits)}
    for route, more in (
        ("acoustics_measurement", []),
        ("acoustics_measure", ["f0"]),
        ("acoustics_export", ["all"]),
    ):
        text = client.get(reverse(route, args=[measurement.pk, *more]), asked).text
        assert "questioned.wav" in text and "known.wav" not in text
    known = [measurement.pk, exhibits[1].pk]
    for url in (
        reverse("acoustics_token", args=[*known, 1]),
        reverse("acoustics_tokens_export", args=known),
        reverse("acoustics_recording", args=known[1:]),
    ):
        assert client.get(url).status_code == 403


def test_a_stranger_finds_nothing(client, stranger, measurement):
    client.force_login(stranger)
    assert client.get(reverse("acoustics_export", args=[measurement.pk, "all"])).status_code == 404


def test_the_report_gives_each_measure_with_its_plots(case, measurement):
    draft = SimpleNamespace(case=case, comparison=None)
    section = acoustics.build(draft)
    tables = [block for block in section.blocks if isinstance(block, Table)]
    assert ["Median f0", "100 Hz", "–", "125 Hz", "–"] in tables[0].rows
    assert all(block.draw().axes for block in section.blocks if isinstance(block, Figure))
    assert reading.pairs(None, measurement)[0].exhibits[0].voice.praat_version in section.methods[0]


def test_the_report_says_why_a_measure_is_withheld_but_not_what_to_upload(case, measurement):
    blocks = acoustics.build(SimpleNamespace(case=case, comparison=None)).blocks
    printed = repr([block for block in blocks if not isinstance(block, Figure)])
    assert "times, which were not available." in printed
    assert "TextGrid" not in printed
