"""One channel decoded once to disk, so that any stretch can be read or played without loss.

It has the samples and the timeline of `decode.read`, which a seek in an MP3 would not.
"""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import numpy as np
from filelock import FileLock

from analysis.audio.decode import checked_channel, open_audio
from analysis.audio.sound import Sound
from analysis.audio.wav import wav_header
from analysis.files import atomic_path
from analysis.runtime import Progress, quiet
from analysis.sources import Source
from analysis.spans import Span

PEAK_STEP = 256


@dataclass(frozen=True, eq=False)
class WorkingCopy:
    """`stored` and `peaks` are mapped from disk. `peaks` has the least and the greatest sample
    of every PEAK_STEP."""

    rate_hz: int
    stored: np.memmap
    peaks: np.ndarray

    @property
    def duration_s(self) -> float:
        return len(self.stored) / self.rate_hz

    def offsets(self, span: Span) -> tuple[int, int]:
        first, last = (round(min(max(t, 0), self.duration_s) * self.rate_hz) for t in span)
        return first, max(first, last)

    def at(self, index: slice | np.ndarray) -> np.ndarray:
        return _floats(self.stored[index])

    def read(self, span: Span) -> Sound:
        return Sound(self.at(slice(*self.offsets(span))), self.rate_hz)

    def open_wav(self, span: Span) -> IO[bytes]:
        """Exactly that stretch, as a seekable WAV file that is never held in memory."""
        first, last = self.offsets(span)
        header = wav_header(last - first, self.rate_hz, self.stored.dtype)
        width = self.stored.itemsize
        part = _Excerpt(header, Path(str(self.stored.filename)), first * width, last * width)
        return io.BufferedReader(part)


def open_working_copy(source: Source, folder: Path, progress: Progress = quiet) -> WorkingCopy:
    """Of the source's whole channel, made in `folder` if it is not there yet."""
    about, samples, peaks = (folder / name for name in ("about.npz", "samples.raw", "peaks.raw"))

    def missing() -> bool:
        return not all(path.exists() for path in (about, samples, peaks))

    if missing():
        # A viewer asks for several things at once, and only the first request should decode.
        with FileLock(folder / "lock", mode=0o600):
            if missing():
                with atomic_path(about) as a, atomic_path(samples) as s, atomic_path(peaks) as p:
                    _decode(source, a, s, p, progress)
    with np.load(about) as stored:
        rate_hz, dtype = int(stored["rate_hz"]), str(stored["dtype"])
    extremes = np.memmap(peaks, "<f4", "r").reshape(-1, 2)
    return WorkingCopy(rate_hz, np.memmap(samples, dtype, "r"), extremes)


def _floats(stored: np.ndarray) -> np.ndarray:
    return np.asarray(stored, np.float32) * np.float32(2**-15 if stored.itemsize == 2 else 1)


def _decode(source: Source, about: Path, samples: Path, peaks: Path, progress: Progress) -> None:
    with open_audio(source.path, source.name) as stream, samples.open("wb") as file:
        channel = checked_channel(source.channel, stream.format.channels, source.name)
        dtype, scale = ("<i2", 32768) if stream.is_16_bit else ("<f4", 1)
        extremes, rest = [], np.zeros(0, np.float32)
        for block in stream:
            file.write((block[:, channel] * scale).astype(dtype).data)
            rest = np.concatenate([rest, block[:, channel]])
            steps = rest[: len(rest) - len(rest) % PEAK_STEP].reshape(-1, PEAK_STEP)
            extremes.append(np.c_[steps.min(axis=1), steps.max(axis=1)])
            rest = rest[steps.size :]
            progress("Making the copy for listening", stream.fraction_done)
        if len(rest):
            extremes.append(np.array([[rest.min(), rest.max()]]))
    np.concatenate(extremes, dtype="<f4").tofile(peaks)
    np.savez(about, rate_hz=stream.format.sample_rate_hz, dtype=dtype)


class _Excerpt(io.RawIOBase):
    """A header followed by a range of a file's bytes."""

    def __init__(self, header: bytes, path: Path, start: int, end: int) -> None:
        self._header, self._file, self._start = header, path.open("rb"), start
        self._size, self._position = len(header) + end - start, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        wanted = max(0, min(len(buffer), self._size - self._position))
        data = self._header[self._position : self._position + wanted]
        self._file.seek(self._start + max(0, self._position - len(self._header)))
        data += self._file.read(wanted - len(data))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def close(self) -> None:
        self._file.close()
        super().close()
