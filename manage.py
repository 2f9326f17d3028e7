#!/usr/bin/env python3
"""Run an fvclab command from a checkout, making `.venv` and installing into it on first use."""

import compileall
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install() -> None:
    """Bring `.venv` up to `requirements.txt`, from `wheelhouse/` alone where that folder exists."""
    requirements, stamp = ROOT / "requirements.txt", VENV / "requirements.sha256"
    digest = hashlib.sha256(requirements.read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing fvclab's libraries into .venv (first use only).", file=sys.stderr)
    uv = shutil.which("uv")
    pip = [uv, "pip", "install", "--compile-bytecode", "--python", str(PYTHON)] if uv else []
    command = [*(pip or [str(PYTHON), "-m", "pip", "install"]), "-q", "-r", str(requirements)]
    if (ROOT / "wheelhouse").is_dir():
        command += ["--no-index", "--find-links", str(ROOT / "wheelhouse")]
    steps = [command] if stamp.exists() else [[sys.executable, "-m", "venv", str(VENV)], command]
    for step in steps:
        if subprocess.run(step, stdout=sys.stderr).returncode:
            sys.exit("Set-up failed for the reason above. With no network, see docs/deployment.md.")
    # Where Python is told to write no bytecode, every command would compile these afresh.
    for package in ("analysis", "cases", "frontend", "fvclab"):
        compileall.compile_dir(ROOT / package, quiet=2)
    stamp.write_text(digest)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before anything checks it
        sys.exit("fvclab needs Python 3.11 or later.")
    if Path(sys.prefix).resolve() != VENV.resolve():
        install()
        os.execv(PYTHON, [str(PYTHON), str(ROOT / "manage.py"), *sys.argv[1:]])
    from fvclab.cli import main as run

    run()


if __name__ == "__main__":
    main()
