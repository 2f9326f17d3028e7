"""Settings, all from the environment."""

import os
from pathlib import Path

import platformdirs

DATA_DIR = Path(os.environ.get("FVCLAB_DATA_DIR") or platformdirs.user_data_dir("fvclab"))
SPEAKER_MODEL = os.environ.get("FVCLAB_SPEAKER_MODEL") or "Wespeaker/wespeaker-voxceleb-resnet34-LM"
CORES = int(os.environ.get("FVCLAB_CORES") or os.cpu_count() or 1)
INSTALLED_APPS = ["cases"]
