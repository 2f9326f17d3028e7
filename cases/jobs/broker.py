"""The Celery app. A message holds only a job's number, so losing or repeating one is harmless."""

from celery import Celery
from django.conf import settings
from django.db import close_old_connections
from kombu.transport import TRANSPORT_ALIASES

TRANSPORT_ALIASES["sqla"] = "cases.jobs.embedded:Transport"

app = Celery("fvclab", broker=settings.CELERY_BROKER_URL, fixups=[])
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    # A busy worker must not hold a second message that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_connection_timeout=2,
)
if settings.CELERY_BROKER_URL.startswith("redis"):
    app.conf.broker_transport_options = {"socket_connect_timeout": 2, "socket_timeout": 5}


@app.task(name="wake")
def wake(job_id: int) -> None:
    from cases.jobs.runner import run_job

    close_old_connections()
    run_job(job_id)


def publish(job_id: int, queue: str) -> None:
    with app.connection_for_write() as connection:
        connection.ensure_connection(max_retries=0)
        wake.apply_async((job_id,), queue=queue, connection=connection)
