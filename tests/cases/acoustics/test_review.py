import pytest
from django.core.exceptions import PermissionDenied

from analysis.errors import Refusal
from analysis.labels.tiers import Item, Tier
from cases.acoustics import measuring, reading, reviewing
from cases.models.audit import AuditEvent
from tests.cases.acoustics.conftest import add_tier
from tests.fixtures.lab import run_jobs


def review(user, measurement, recording, number, state, **options):
    tokens = reviewing.open_tokens(user, measurement.pk, recording.pk)
    return reviewing.review(user, tokens, number, state, **{"reason": "Heard it."} | options)


def vowels(measurement):
    return reading.pairs(None, measurement)[0].groups["vowels"].measures[0].values


def test_reviews_change_the_statistics_stay_on_record_and_can_be_undone(
    analyst, measurement, exhibits
):
    first = vowels(measurement)
    for number in (1, 2, 3, 4):
        review(analyst, measurement, exhibits[0], number, "rejected")
    track_hz = [[hz] * 9 for hz in (333, 1111, 2222)]
    review(analyst, measurement, exhibits[0], 5, "corrected", track_hz=track_hz)
    assert (vowels(measurement)["a:tokens"], vowels(measurement)["a:f2_hz"]) == (1, 1111)
    assert "changed or rejected 5 of the 5" in " ".join(
        c.text for c in reading.pairs(None, measurement)[0].caveats
    )
    for number in range(1, 6):
        review(analyst, measurement, exhibits[0], number, "measured")
    assert vowels(measurement) == first
    assert AuditEvent.objects.filter(action="acoustics.token_review").count() == 10


def test_other_settings_measure_the_audio_again(analyst, measurement, exhibits):
    right, wrong = (
        review(analyst, measurement, exhibits[0], 3, "remeasured", ceiling_hz=hz, window_ms=50)
        for hz in (5000, 8000)
    )
    assert [formant[4] for formant in right.track_hz] == pytest.approx([500, 1500, 2500], rel=0.05)
    assert wrong.track_hz[2][4] > 2700


def test_a_review_outlasts_a_new_measurement(analyst, case, measurement, exhibits):
    review(analyst, measurement, exhibits[0], 2, "rejected")
    measuring.start_measurement(analyst, case)
    run_jobs()
    assert vowels(measuring.newest(case))["a:tokens"] == 4


def test_a_bad_review_changes_nothing(analyst, reviewer, measurement, exhibits):
    crossed = [[hz] * 9 for hz in (900, 800, 2500)]
    with pytest.raises(Refusal, match="must rise"):
        review(analyst, measurement, exhibits[0], 1, "corrected", track_hz=crossed)
    with pytest.raises(Refusal, match="Say why"):
        review(analyst, measurement, exhibits[0], 1, "rejected", reason=" ")
    with pytest.raises(PermissionDenied):
        review(reviewer, measurement, exhibits[0], 1, "rejected")
    assert not exhibits[0].token_reviews.exists()


def test_a_new_transcript_makes_it_stale_and_a_note_does_not(analyst, measurement, exhibits):
    add_tier(analyst, exhibits[0], Tier("remarks", (Item(0, 1, "a door slams just here"),)))
    assert measuring.stale_reasons(measurement) == []
    add_tier(analyst, exhibits[0], Tier("transcript", (Item(0, 1, "ah"),)))
    assert measuring.stale_reasons(measurement) == ["A transcript or phone tier has changed."]


def test_the_listening_forms_are_offered_the_tokens(measurement, exhibits):
    assert [c.start_s for c in measuring.candidates(exhibits[0])] == [0, 0.2, 0.4, 0.6, 0.8]
