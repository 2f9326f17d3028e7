"""The `fvclab` command."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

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
    if sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        print(_overview())
    else:
        execute_from_command_line(["fvclab", *sys.argv[1:]])


def _overview() -> str:
    """Our own commands with what each does, in place of Django's list of every library's."""
    django.setup()
    lines = [
        f"  {name:15}{load_command_class(app, name).help}"
        for name, app in sorted(get_commands().items())
        if app in ("cases", "fvclab")
    ]
    return "\n".join(["usage: fvclab COMMAND [--help]", "", *lines])
