import io
import json
import math

import pytest
from django.core.management import CommandError, call_command

TWO = "--a A A-far --b B --far A-far"


@pytest.fixture
def closedset(call):
    def run(options, *more, labels=call[1], as_json=True):
        out, given = io.StringIO(), [*options.split(), *map(str, more), *["--json"] * as_json]
        call_command(
            "closedset", call[0], "--labels", labels, *given, stdout=out, stderr=io.StringIO()
        )
        return json.loads(out.getvalue()) if as_json else out.getvalue()

    return run


def relabelled(call, tmp_path, more):
    path = tmp_path / "more.txt"
    path.write_text(call[1].read_text() + more)
    return path


def codes(caveats):
    return {caveat["code"] for caveat in caveats}


def test_each_stretch_favours_its_speaker_within_the_count_of_mock_utterances(closedset):
    outcome = closedset(f"{TWO} --questioned Q2 Q1")
    by_a, by_b = outcome["results"]
    assert by_a["start_s"] < by_b["start_s"] and by_a["log10_lr"] > 0.5 and by_b["log10_lr"] < -0.5
    assert by_b["verbal"].endswith("support for B rather than A")
    for validation in outcome["validations"]:
        mocks_of_b = validation["own"]["metrics"]["different_trials"]
        assert validation["bounds"]["upper_log10"] <= math.log10(mocks_of_b + 1)
        assert "no_population" in codes(validation["caveats"])
    assert "no_reason" in codes(outcome["caveats"])

    (alone,) = closedset("--b A A-far --a B --far A-far --questioned Q1")["results"]
    assert alone["log10_lr"] == pytest.approx(-by_a["log10_lr"], abs=0.011)


def test_three_candidates_get_every_pair_and_each_against_the_rest(closedset):
    text = closedset(f"{TWO} --candidate Carl C --questioned Q3 --reason Car", as_json=False)
    for line in ("A or B: ", "support for Carl rather than A", "support for Carl rather than B"):
        assert line in text
    assert "support for Carl rather than one of the others" in text
    assert "Each of the 2 others has equal weight" in text


def test_an_unknown_distance_is_read_both_ways_and_an_unmeasured_bias_gives_no_lr(closedset):
    (finding,) = closedset(f"{TWO} --questioned Q1 --unknown-distance Q1")["results"]
    (near,), (far,) = (reading["pairs"] for reading in finding["readings"])
    assert near["log10_lr"] > 0 and far["no_lr"]["code"] == "unmeasured_bias"
    assert finding["log10_lr"] is None


def test_a_stretch_that_is_too_short_keeps_its_place_without_an_lr(closedset, call, tmp_path):
    labels = relabelled(call, tmp_path, "0.2\t0.7\tQ1\n")
    short, whole = closedset(f"{TWO} --questioned Q1", labels=labels)["results"]
    assert (short["log10_lr"], short["no_lr"]["code"]) == (None, "too_short")
    assert whole["log10_lr"] > 0


def test_a_candidate_may_be_heard_in_another_recording_only(closedset, call, tmp_path):
    other, lines = tmp_path / "other.wav", call[1].read_text().splitlines(keepends=True)
    other.write_bytes(call[0].read_bytes()[:-2] + b"\1\2")
    here, there = tmp_path / "here.txt", tmp_path / "there.txt"
    here.write_text("".join(line for line in lines if "B" not in line))
    there.write_text("".join(line for line in lines if "B" in line))
    outcome = closedset(f"{TWO} --questioned Q2 --also", other, there, labels=here)
    assert outcome["results"][0]["log10_lr"] < 0 and "other_recording" in codes(outcome["caveats"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (f"{TWO} --questioned Q9", "No stretch is labelled"),
        ("--a A --b B --far A-far --questioned Q1", "nobody's speech"),
        ("--a A-far --b B --far A-far --questioned Q1", "A has no undisputed near speech"),
        (f"{TWO} --questioned Q1 --shouted Q1", "turns in a shouted voice"),
        (f"{TWO} --questioned Q1 --where sex=M", "Give --population"),
        (f"{TWO} --questioned Q1 --channel 2", "no channel 2"),
    ],
)
def test_a_refusal_names_its_cause(closedset, options, cause):
    with pytest.raises(CommandError, match=cause):
        closedset(options)
