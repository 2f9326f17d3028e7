"""The `fvclab` command."""

import os
import sys


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "fvclab.settings")
    # Work is spread over processes; library threads on top of those would only compete.
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ.setdefault(name, "1")
    from django.core.management import execute_from_command_line

    execute_from_command_line(["fvclab", *sys.argv[1:]])
