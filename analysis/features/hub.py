"""Finding the speaker model, and fetching a known one once: the product's only use of a network."""

import json
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from analysis.files import atomic_path

ANSWER_WITHIN_S = 4
RETRY_AFTER_S = 600
HOW_TO_ADD = (
    "To add the neural embedding, set FVCLAB_SPEAKER_MODEL to a folder with model.onnx and "
    "model.json."
)
HUB_MODELS = {
    "Wespeaker/wespeaker-voxceleb-resnet34-LM": {
        "file": "voxceleb_resnet34_LM.onnx",
        "name": "WeSpeaker ResNet34-LM (VoxCeleb)",
        "licence": "CC BY 4.0",
        "sample_rate_hz": 16000,
        "mel_bins": 80,
        "window": "hamming",
        "input": "feats",
        "output": "embs",
    }
}


@dataclass(frozen=True)
class ModelStatus:
    """With no `folder`, `note` says why there is no model and how to add one."""

    name: str
    folder: Path | None
    note: str = ""

    @property
    def available(self) -> bool:
        return self.folder is not None


def locate(name: str, models: Path) -> ModelStatus:
    """`name` is a folder, a hub name whose copy is kept under `models`, or "none"."""
    if name.lower() == "none":
        return _absent(name, "No speaker model is in use.")
    folder = _home(name, models) if name in HUB_MODELS else Path(name).expanduser().absolute()
    if (folder / "model.onnx").is_file() and (folder / "model.json").is_file():
        return ModelStatus(name, folder)
    if name not in HUB_MODELS:
        return _absent(name, f"There is no speaker model at {name}.")
    if (folder / "failure.txt").exists():
        cause = (folder / "failure.txt").read_text()
        return _absent(name, f"The speaker model {name} could not be fetched: {cause}.")
    return ModelStatus(name, None, f"The speaker model {name} is fetched when first needed.")


def obtain(name: str, models: Path) -> ModelStatus:
    """As `locate`, after fetching a hub model that is not here yet. A failure is remembered for a
    while, so that a lab with no network does not wait on every run."""
    failure = _home(name, models) / "failure.txt"
    due = name in HUB_MODELS and not locate(name, models).available
    if due and not (failure.exists() and time.time() - failure.stat().st_mtime < RETRY_AFTER_S):
        failure.parent.mkdir(parents=True, exist_ok=True)
        # The hub's client raises its own errors, its HTTP library's and the system's.
        try:
            _fetch(name, failure.parent)
            failure.unlink(missing_ok=True)
        except Exception as error:
            status = getattr(getattr(error, "response", None), "status_code", None)
            failure.write_text(
                f"the hub answered {status}"
                if status
                else "the hub is out of reach or cut it short"
            )
    return locate(name, models)


def _fetch(name: str, folder: Path) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    card = HUB_MODELS[name]
    file = str(card["file"])
    # The download retries for a long time; this one request fails at once.
    get_hf_file_metadata(hf_hub_url(name, file), token=False, timeout=ANSWER_WITHIN_S)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        fetched = Path(hf_hub_download(name, file, local_dir=scratch, token=False))
        with atomic_path(folder / "model.onnx") as partial:
            fetched.replace(partial)
    with atomic_path(folder / "model.json") as partial:
        partial.write_text(json.dumps(card))


def _home(name: str, models: Path) -> Path:
    return models / name.replace("/", "--")


def _absent(name: str, cause: str) -> ModelStatus:
    return ModelStatus(name, None, f"{cause} {HOW_TO_ADD}")
