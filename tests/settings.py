"""The product's settings, on a throwaway folder, so that tests never touch a lab's own data."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="fvclab-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("FVCLAB_") and "TEST" not in name]:
    del os.environ[_name]
os.environ.update(
    FVCLAB_DATA_DIR=_folder,
    FVCLAB_SPEAKER_MODEL="none",
    FVCLAB_CORES="1",
    DATABASE_URL=os.environ.get("FVCLAB_TEST_DATABASE_URL", ""),
    CELERY_BROKER_URL=os.environ.get("FVCLAB_TEST_BROKER_URL", ""),
    # Playwright's synchronous API keeps an event loop running in the test's own thread.
    DJANGO_ALLOW_ASYNC_UNSAFE="1",
)

from fvclab.settings import *  # noqa: E402, F403
from fvclab.settings import DATA_DIR, DATABASES, MIDDLEWARE  # noqa: E402

MIDDLEWARE.insert(0, "tests.fixtures.audit_watch.audit_watch")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, not memory, since server and worker threads have connections of their own.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
