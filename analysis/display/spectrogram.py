"""A spectrogram as Praat draws one: Gaussian window, 6 dB an octave of emphasis, black at the top
of a chosen dynamic range. Its cost depends on the picture's size, not on the time it covers."""

import io

import numpy as np

from analysis.audio.working_copy import WorkingCopy
from analysis.spans import Span

ROWS = 384
MOST_FRAMES_A_COLUMN = 4
BATCH_VALUES = 2**20


def power_db(
    copy: WorkingCopy, span: Span, columns: int, *, window_s: float, top_hz: float
) -> np.ndarray:
    """Shape (columns, ROWS), from 0 Hz up. `window_s` is Praat's effective window length."""
    length = max(8, round(2 * window_s * copy.rate_hz))
    window = np.exp(-48 * ((np.arange(length) + 0.5) / length - 0.5) ** 2) - np.exp(-12)
    size = 1 << max(length, round(0.5 * ROWS * copy.rate_hz / top_hz)).bit_length()
    bins = row_centres_hz(top_hz) * size / copy.rate_hz
    below = np.minimum(bins.astype(int), size // 2 - 1)
    share = bins - below
    # Zoomed out, a column averages several frames, so that it does not flicker with the pitch.
    each = int(np.clip(span.duration_s / columns / window_s, 1, MOST_FRAMES_A_COLUMN))
    times_s = span.start_s + (np.arange(columns * each) + 0.5) * span.duration_s / (columns * each)
    starts = np.round(times_s * copy.rate_hz - length / 2).astype(int)
    rows = []
    for batch in np.array_split(starts, min(len(starts), 1 + len(starts) * size // BATCH_VALUES)):
        index = batch[:, None] + np.arange(length)
        inside = index.clip(0, len(copy.stored) - 1)
        frames = copy.at(inside) * (index == inside) * window.astype(np.float32)
        power = np.abs(np.fft.rfft(frames, size)[:, : below[-1] + 2]) ** 2
        rows.append((power[:, below] * (1 - share) + power[:, below + 1] * share) * (share <= 1))
    return 10 * np.log10(np.concatenate(rows).reshape(columns, each, ROWS).mean(axis=1) + 1e-30)


def row_centres_hz(top_hz: float) -> np.ndarray:
    return (np.arange(ROWS) + 0.5) * top_hz / ROWS


def picture(level_db: np.ndarray, *, top_hz: float, range_db: float) -> bytes:
    """A greyscale PNG. Digital silence is white."""
    from PIL import Image

    emphasised = level_db + 6 * np.log2(row_centres_hz(top_hz) / 1000)
    lightness = np.clip((max(emphasised.max(), -100) - emphasised) / range_db, 0, 1)
    file = io.BytesIO()
    Image.fromarray((255 * lightness.T[::-1]).astype(np.uint8)).save(file, "PNG", compress_level=1)
    return file.getvalue()
