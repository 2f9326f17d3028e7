import os
import sys
from pathlib import Path

import fvclab
from cases.management.base import PlainCommand


class Command(PlainCommand):
    help = "Run the test suite. Any arguments go to pytest."

    def run_from_argv(self, argv: list[str]) -> None:
        package = Path(fvclab.__file__).parent
        installed = package / "suite"
        if data := os.environ.get("FVCLAB_TEST_DATA"):
            os.environ["FVCLAB_TEST_DATA"] = str(Path(data).resolve())
        os.chdir(installed if installed.is_dir() else package.parent)
        os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
        options = ["-p", "no:cacheprovider", "--numprocesses=auto", "--dist=loadfile"]
        options.append("--no-loadscope-reorder")
        os.execv(sys.executable, [sys.executable, "-m", "pytest", *options, *argv[2:]])
