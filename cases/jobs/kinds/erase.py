import shutil

from cases import storage
from cases.jobs.runner import Work
from cases.runtime import feature_cache


def run(work: Work) -> None:
    for sha256 in work.arguments["files"]:
        path = storage.path(sha256)
        # A newer file is the same bytes being uploaded again, perhaps not yet on record.
        renewed = path.exists() and path.stat().st_mtime > work.job.created_at.timestamp()
        if not (renewed or storage.in_use(sha256)):
            path.unlink(missing_ok=True)
            shutil.rmtree(storage.derived_folder(sha256), ignore_errors=True)
            feature_cache().forget(sha256)
