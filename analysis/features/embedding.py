"""Neural speaker embeddings, from an ONNX model that takes Kaldi filterbanks."""

import json
import tempfile
import threading
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from analysis.cache import Arrays, FeatureCache
from analysis.errors import Refusal
from analysis.features.spectra import FRAMES_PER_S, frames, mel_filters, power_spectra
from analysis.sources import Source, file_sha256

FRAME_S = 0.025
WINDOW_S = 40
SHORTEST_S = 0.5
NOISE_FLOOR_DB = -60
WINDOWS = {"povey": lambda length: np.hanning(length) ** 0.85, "hamming": np.hamming}


@dataclass(frozen=True)
class SpeakerModel:
    """A folder's `model.json`, and the hash of its `model.onnx`."""

    folder: Path
    sha256: str
    name: str
    licence: str
    sample_rate_hz: int
    mel_bins: int
    window: str
    input: str
    output: str


_sessions: dict[SpeakerModel, Any] = {}
_loading = threading.Lock()


@cache
def load_model(folder: Path) -> SpeakerModel:
    try:
        card = json.loads((folder / "model.json").read_bytes())
        model = SpeakerModel(
            folder,
            file_sha256(folder / "model.onnx"),
            card["name"],
            card.get("licence", ""),
            int(card["sample_rate_hz"]),
            int(card["mel_bins"]),
            card["window"],
            card["input"],
            card["output"],
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise Refusal(
            f"Cannot read model.json in {folder} ({error}). It must give name, sample_rate_hz, "
            "mel_bins, window, input and output."
        ) from error
    if model.window not in WINDOWS:
        raise Refusal(f"The window in {folder}/model.json must be {' or '.join(WINDOWS)}.")
    return model


def embed(
    samples: np.ndarray, rate_hz: int, folder: Path, kept: FeatureCache | None = None
) -> np.ndarray:
    """One speaker's speech as a vector of length 1. Cut out long pauses first.

    Long speech is taken in equal windows, so that memory does not grow with its length.
    With `kept`, the network is made ready once and not in every process, which saves a second.
    """
    import soxr

    model = load_model(folder)
    samples = samples.astype(np.float32)
    if rate_hz != model.sample_rate_hz:
        samples = soxr.resample(samples, rate_hz, model.sample_rate_hz)
    samples = np.resize(samples, max(len(samples), round(SHORTEST_S * model.sample_rate_hz)))
    # Above a telephone band there is only rounding error, which the logarithm would magnify into
    # a signal unlike any the model was trained on. A faint, fixed noise covers it.
    floor = np.random.default_rng(0).standard_normal(len(samples), np.float32)
    samples = 0.05 * (samples / (samples.std() + 1e-9) + floor * 10 ** (NOISE_FLOOR_DB / 20))
    windows = np.array_split(samples, -(-len(samples) // (WINDOW_S * model.sample_rate_hz)))
    with _loading:
        if model not in _sessions:
            _sessions[model] = _session(model, kept)
    vectors = [_run(model, filterbanks(window, model)) for window in windows]
    total = sum(vector / np.linalg.norm(vector) for vector in vectors)
    return total / np.linalg.norm(total)


def filterbanks(samples: np.ndarray, model: SpeakerModel) -> np.ndarray:
    """Kaldi's log mel filterbanks with no dither, of shape (frames, mel bins)."""
    rate_hz = model.sample_rate_hz
    framed = frames(samples * np.float32(32768), rate_hz, FRAME_S)
    framed = framed - framed.mean(1, keepdims=True)
    framed -= 0.97 * np.c_[framed[:, :1], framed[:, :-1]]
    length = framed.shape[1]
    framed *= WINDOWS[model.window](length).astype(np.float32)
    fft_size = 1 << (length - 1).bit_length()
    bank = mel_filters(model.mel_bins, fft_size, rate_hz, 20, rate_hz / 2)
    return np.log(np.maximum(power_spectra(framed, fft_size) @ bank, np.finfo(np.float32).eps))


def _run(model: SpeakerModel, banks: np.ndarray) -> np.ndarray:
    feed = {model.input: (banks - banks.mean(0))[None]}
    return _sessions[model].run([model.output], feed)[0][0]


def _session(model: SpeakerModel, kept: FeatureCache | None) -> Any:
    import onnxruntime

    home = Source(model.folder, model.sha256, model.name)
    key = ["network", model.output, onnxruntime.__version__]
    # ONNX Runtime's errors share no base class but Exception.
    try:
        ready = kept.get(home, key, partial(_made_ready, model)) if kept else _made_ready(model)
        session = _load(ready["network"].tobytes())
        silence = np.zeros((1, FRAMES_PER_S, model.mel_bins), np.float32)
        session.run([model.output], {model.input: silence})
    except OSError:
        raise
    except Exception as error:
        raise Refusal(
            f"The speaker model in {model.folder} does not run as its model.json describes. "
            "Copy it again, or set FVCLAB_SPEAKER_MODEL=none."
        ) from error
    return session


def _load(network: bytes, simplified: Path | None = None) -> Any:
    """`simplified` is where to write the network after the steps that suit any processor."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    if simplified:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(simplified)
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


def _made_ready(model: SpeakerModel) -> Arrays:
    """The network simplified, and without a last ReLU if it has one. Embeddings are read before
    that, as x-vectors are (Snyder et al., 2018): it zeroes about half of what tells speakers apart.
    """
    import onnx

    network = onnx.load(model.folder / "model.onnx", load_external_data=False)
    for node in network.graph.node:
        if node.op_type == "Relu" and model.output in node.output:
            node.op_type = "Identity"
    with tempfile.TemporaryDirectory() as folder:
        _load(network.SerializeToString(), path := Path(folder) / "model.onnx")
        return {"network": np.fromfile(path, np.uint8)}
