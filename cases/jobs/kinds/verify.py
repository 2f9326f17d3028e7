from cases import integrity
from cases.jobs.runner import Work


def run(work: Work) -> None:
    verification = integrity.check(work.progress)
    with work.commit():
        integrity.keep(None, verification)
