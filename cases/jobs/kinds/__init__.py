"""One module a kind of job, named as `Job.kind`, each with `run(work: Work) -> None`."""
