"""The `fvclab` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from fvclab.supervisor import end_with_supervisor


def main() -> None:
    end_with_supervisor()
    os.umask(0o077)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fvclab.settings")
    # Work is spread over processes; library threads on top of those would only compete.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    try:
        import fvclab.settings  # noqa: F401 - Django would hide why they do not load
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    execute_from_command_line(["fvclab", *sys.argv[1:]])
