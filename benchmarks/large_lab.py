"""Filling an empty installation with the rows of a large lab. It runs inside that installation."""

from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from benchmarks.lab_site import PASSWORD
from cases import audit
from cases.models.audit import AuditEvent
from cases.models.case import Assignment, Case, Propositions
from cases.models.job import Job
from cases.models.recording import Recording, Sample
from cases.models.user import User

USERS, MANAGERS = 20, 4
RECORDINGS_A_CASE, EVENTS_A_CASE = 10, 100
_ACTIONS = ("case.read", "recording.play", "sample.mark", "form.edit", "comparison.read")
_SHEET = {"duration_s": 60, "net_speech_s": 40, "bandwidth_hz": 3400, "suitability": "good"}


@transaction.atomic
def fill(case_count: int) -> None:
    """Case n is user (n - 1) mod 20's. The recordings are rows only, with no audio behind them."""
    password, now = make_password(PASSWORD), timezone.now()
    users = User.objects.bulk_create(
        User(username=f"user{n}", password=password, role="manager" if n < MANAGERS else "analyst")
        for n in range(USERS)
    )
    last_id, last_sha256 = audit.head()
    for n in range(case_count):
        user, age = users[n % USERS], timedelta(hours=case_count - n)
        state = "open" if n % 7 == 0 else "closed"
        case = Case.objects.create(reference=f"FVC-{n}", state=state, due_on=(now - age).date())
        Assignment.objects.create(case=case, user=user, role="analyst")
        Propositions.objects.create(case=case, version=1, same_speaker="A", different_speaker="B")
        jobs = Job.objects.bulk_create(
            Job(kind="triage", queue="short", state="done", case=case, finished_at=now)
            for _ in range(RECORDINGS_A_CASE)
        )
        recordings = Recording.objects.bulk_create(
            Recording(
                case=case,
                role="known" if job.pk % 2 else "questioned",
                filename=f"{job.pk}.wav",
                sha256=f"{job.pk:064x}",
                size_bytes=1,
                triage=[_SHEET],
                triage_job=job,
            )
            for job in jobs
        )
        Sample.objects.bulk_create(
            Sample(recording=recording, revision=1, channel=0, rate_hz=8000)
            for recording in recordings
        )
        events = []
        for index in range(EVENTS_A_CASE):
            event = AuditEvent(
                id=last_id + 1,
                at=now - age + timedelta(seconds=index),
                actor_id=user.pk,
                actor_name=user.username,
                case_id=case.pk,
                action=_ACTIONS[index % len(_ACTIONS)],
                sentence="worked on the case",
                previous_sha256=last_sha256,
            )
            event.sha256 = audit.event_sha256(event)
            last_id, last_sha256 = event.id, event.sha256
            events.append(event)
        AuditEvent.objects.bulk_create(events)
