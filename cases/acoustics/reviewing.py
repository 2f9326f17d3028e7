"""The analyst's review of a token: measuring it again, correcting it or rejecting it, on record."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from analysis.errors import Refusal
from analysis.phonetics.results import Voice
from analysis.phonetics.tokens import FORMANTS, POINTS, Token, Track, as_track, reviewed
from analysis.spans import Span
from cases import access, audit, blinding
from cases.acoustics import labels, reading
from cases.models.acoustics import Measurement, TokenReview
from cases.models.recording import Sample
from cases.models.user import User
from cases.working_copies import working_copy

if TYPE_CHECKING:
    from analysis.phonetics.formants import Analyser

USUAL_WINDOW_MS = 25
MARGIN_S = 0.1


@dataclass(frozen=True)
class Tokens:
    """One exhibit's tokens in one measurement. They are numbered from 1, in time order."""

    measurement: Measurement
    sample: Sample

    @cached_property
    def voice(self) -> Voice:
        return Voice.from_json(self.measurement.result["voices"][str(self.sample.recording_id)])

    @cached_property
    def current(self) -> list[Token]:
        tier = labels.review_tier(self.sample.recording, self.sample.channel)
        return reviewed(self.voice.tokens, [tier])

    def history(self, token: Token) -> QuerySet[TokenReview]:
        place = {"channel": self.sample.channel, "start_s": token.start_s, "end_s": token.end_s}
        return self.sample.recording.token_reviews.filter(**place).select_related("created_by")

    def remeasured(self, token: Token, ceiling_hz: float, window_ms: float) -> Track:
        analyser, shift_s = self._analyser(token)
        times_s = token.start_s - shift_s + POINTS * token.span.duration_s
        tracks = replace(analyser, window_s=window_ms / 1000).analyse(times_s, [ceiling_hz])
        return as_track(tracks[0, 0])

    def _analyser(self, token: Token) -> tuple["Analyser", float]:
        from analysis.phonetics.formants import Analyser

        around = Span(max(0.0, token.start_s - MARGIN_S), token.end_s + MARGIN_S)
        sound = working_copy(self.sample.recording, self.sample.channel).read(around)
        bandwidth_hz = self.voice.channel.bandwidth_hz
        return Analyser.of(sound.samples, sound.rate_hz, bandwidth_hz), around.start_s


def open_tokens(
    user: User, measurement_id: int, recording_id: int, right: access.Right = "read"
) -> Tokens:
    measurement = reading.open_measurement(user, measurement_id, right)
    sample = get_object_or_404(measurement.samples, recording=recording_id)
    blinding.require_recording(user, sample.recording)
    return Tokens(measurement, sample)


@transaction.atomic
def review(
    actor: User | None,
    tokens: Tokens,
    number: int,
    state: str,
    *,
    reason: str,
    ceiling_hz: float | None = None,
    window_ms: float | None = None,
    track_hz: Track | None = None,
) -> TokenReview:
    """`ceiling_hz` and `window_ms` are for measuring again, and `track_hz` for correcting."""
    case, recording = tokens.measurement.case, tokens.sample.recording
    access.begin_change(actor, case)
    blinding.require_recording(actor, recording)
    if not reason.strip():
        raise Refusal("Say why. The reason stays on record with the change.")
    before = after = tokens.current[number - 1]
    last = tokens.history(before).last()
    used_ms = last.window_ms if last else USUAL_WINDOW_MS
    if state == TokenReview.State.MEASURED:
        after, used_ms = tokens.voice.tokens[number - 1], USUAL_WINDOW_MS
    elif state == TokenReview.State.REMEASURED:
        ceiling_hz, used_ms = ceiling_hz or before.ceiling_hz, window_ms or used_ms
        track_hz = tokens.remeasured(before, ceiling_hz, used_ms)
        after = replace(before, ceiling_hz=ceiling_hz, track_hz=track_hz)
    elif state == TokenReview.State.CORRECTED:
        after = replace(before, track_hz=_checked(track_hz, before))
    row = recording.token_reviews.create(
        channel=tokens.sample.channel,
        start_s=before.start_s,
        end_s=before.end_s,
        state=TokenReview.State(state),
        ceiling_hz=after.ceiling_hz,
        window_ms=used_ms,
        track_hz=after.track_hz,
        reason=reason,
        created_by=actor,
    )
    changes = {
        "state": (before.state, state),
        "ceiling, Hz": (before.ceiling_hz, after.ceiling_hz),
        "F1 to F3, Hz": (before.track_hz, after.track_hz),
        "why": (None, reason),
    }
    audit.record(
        actor,
        "acoustics.token_review",
        f"reviewed the token at {before.start_s:.2f} s of recording {recording.pk}",
        case=case,
        changes={name: pair for name, pair in changes.items() if pair[0] != pair[1]},
        review=row.pk,
    )
    return row


def _checked(track_hz: Track | None, before: Token) -> Track:
    if track_hz is None or track_hz == before.track_hz:
        raise Refusal("No value was changed. Type the corrected values first.")
    hz = np.array(track_hz, float)
    if hz.shape != (len(FORMANTS), len(POINTS)):
        raise Refusal(f"A track has F1 to F3 at {len(POINTS)} points. Give them all.")
    if (np.diff(hz, axis=0) <= 0).any():
        raise Refusal("F1, F2 and F3 must rise in that order at every point. Check the values.")
    return track_hz
