"""A job's result is stored exactly once, whatever happens to its messages and workers."""

import sys
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from analysis.errors import Refusal
from cases import casework, recordings
from cases.jobs import ledger, runner, sweeper
from cases.models.audit import AuditEvent
from cases.models.case import Case
from cases.models.job import Job

pytestmark = pytest.mark.django_db


@pytest.fixture
def job_that(monkeypatch):
    def make(run, **options):
        monkeypatch.setitem(sys.modules, "cases.jobs.kinds.trial", SimpleNamespace(run=run))
        return ledger.enqueue("trial", "Trial", actor=None, queue="short", **options)

    return make


@pytest.fixture
def announced(monkeypatch):
    numbers = []
    monkeypatch.setattr(sweeper, "announce", lambda job: numbers.append(job.pk))
    return numbers


def store_a_result(work):
    with work.commit():
        casework.open_case(None, reference=f"attempt {work.job.attempt}")


def results():
    return list(Case.objects.values_list("reference", flat=True))


def let_time_pass():
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))


def test_a_repeated_message_does_not_repeat_the_job(job_that):
    job = job_that(store_a_result)
    runner.run_job(job.pk)
    runner.run_job(job.pk)
    assert results() == ["attempt 1"]


def test_a_lost_message_is_published_again(job_that, announced):
    job = job_that(store_a_result)
    sweeper.sweep()
    assert announced == []
    let_time_pass()
    sweeper.sweep()
    assert announced == [job.pk]


def test_a_worker_that_lost_its_lease_cannot_store_its_result(job_that, announced):
    job = job_that(store_a_result)
    slow = runner.Work(runner.claim(job.pk))
    let_time_pass()
    sweeper.sweep()
    second = runner.Work(runner.claim(job.pk))
    with pytest.raises(runner.Superseded):
        store_a_result(slow)
    store_a_result(second)
    assert results() == ["attempt 2"]


def test_a_job_that_keeps_killing_its_worker_is_given_up(job_that, announced):
    job = job_that(store_a_result)
    while runner.claim(job.pk):
        let_time_pass()
        sweeper.sweep()
    job.refresh_from_db()
    assert (job.state, job.attempt) == ("failed", sweeper.MAX_ATTEMPTS)
    assert "worker stopped" in job.message


def test_cancelling_stops_the_work_at_its_next_step(job_that):
    def run(work):
        ledger.cancel(None, work.job)
        work.progress("Going on", 0.5)
        casework.open_case(None, reference="went on")

    job = job_that(run)
    runner.run_job(job.pk)
    job.refresh_from_db()
    assert job.state == "cancelled"
    assert results() == []


def test_a_failure_while_storing_keeps_nothing_and_says_why(job_that):
    def run(work):
        with work.commit():
            casework.open_case(None, reference="half made")
            raise Refusal("Too few speakers.")

    job = job_that(run)
    runner.run_job(job.pk)
    job.refresh_from_db()
    assert (job.state, job.message, results()) == ("failed", "Too few speakers.", [])
    assert AuditEvent.objects.first().action == "job.fail"


def test_a_fault_is_logged_without_its_text(job_that, caplog):
    secret = "the suspect's name"

    def run(work):
        raise KeyError(secret)

    runner.run_job(job_that(run).pk)
    assert "KeyError" in caplog.text
    assert secret not in caplog.text


def test_a_job_waits_for_the_one_before_it(job_that):
    first = job_that(store_a_result)
    second = job_that(store_a_result, after=first)
    assert runner.claim(second.pk) is None
    runner.run_job(first.pk)
    assert runner.claim(second.pk) is not None


def test_the_page_says_when_no_worker_is_alive(job_that, client, manager):
    client.force_login(manager)
    assert "No worker is running" in client.get(f"/jobs/{job_that(store_a_result).pk}/").text


def test_a_page_drawn_as_its_job_ends_shows_the_result(
    client, analyst, case, voice_files, monkeypatch, settings
):
    # The job is run inside the request here, so its writes would be taken for the view's.
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if "audit_watch" not in name]
    with voice_files["known"].open("rb") as file:
        recording, _ = recordings.add_recording(analyst, case, file, filename="a.wav", role="known")
    case_of = recordings.case_of
    # This is called after the view has read the recording, and before it reads the job.
    monkeypatch.setattr(
        recordings, "case_of", lambda row: runner.run_job(row.triage_job_id) or case_of(row)
    )
    client.force_login(analyst)
    assert "True bandwidth" in client.get(f"/recordings/{recording.pk}/").text
