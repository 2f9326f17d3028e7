"""Running the product's commands, and the baseline script, as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("FVCLAB_TEST_DATA") or ROOT.parent / "shared").resolve()
MODEL = SHARED / "models" / "campplus-zh-en"
CORPUS = SHARED / "speech" / "manifest.csv"


def fvclab(data: Path, *arguments: object, model: Path | str = MODEL) -> dict[str, Any]:
    """A command's JSON result, with `data` as the data folder."""
    settings = {"FVCLAB_DATA_DIR": str(data), "FVCLAB_SPEAKER_MODEL": str(model)}
    return _json(["-m", "fvclab", *arguments, "--json"], settings)


def baseline(manifest: Path, *systems: str) -> dict[str, Any]:
    return _json([SHARED / "bench" / "baseline.py", manifest, MODEL / "model.onnx", *systems], {})


def _json(arguments: list[object], settings: dict[str, str]) -> dict[str, Any]:
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | settings, cwd=ROOT, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode()[-2000:])
    return json.loads(done.stdout)
