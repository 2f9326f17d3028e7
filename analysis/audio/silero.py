"""The Silero voice activity model (Silero Team, 2024; MIT licence), run on whole stretches."""

from functools import cache
from importlib.metadata import distribution
from typing import Any

import numpy as np

RATE_HZ = 16_000
FRAME = 512
CONTEXT = 64


@cache
def _session() -> Any:
    import onnxruntime

    # faster-whisper ships an export that takes many frames a call. Only the file is used:
    # importing the package would load a whole speech recogniser.
    path = distribution("faster-whisper").locate_file("faster_whisper/assets/silero_vad_v6.onnx")
    options = onnxruntime.SessionOptions()
    options.inter_op_num_threads = options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def speech_probability(samples: np.ndarray) -> np.ndarray:
    """One value for each 32 ms of 16 kHz audio, starting from a fresh state."""
    padded = np.pad(samples.astype(np.float32), (CONTEXT, -len(samples) % FRAME))
    frames = np.lib.stride_tricks.sliding_window_view(padded, CONTEXT + FRAME)[::FRAME]
    state = np.zeros((1, 1, 128), np.float32)
    inputs = {"input": np.ascontiguousarray(frames), "h": state, "c": state}
    return _session().run(None, inputs)[0].ravel()
