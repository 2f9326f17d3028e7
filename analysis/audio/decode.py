"""One channel of a file, cut to a source's stretches. Channels are chosen, never mixed."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import soxr

from analysis.audio.sound import Sound
from analysis.errors import Refusal
from analysis.sources import Source
from analysis.spans import Span, merge

if TYPE_CHECKING:
    from analysis.audio.stream import AudioStream, Format

SAME_CHANNEL_DB = -40  # lossy codecs leave less difference than this between two equal channels


class ChannelDifference:
    """Whether any channel departs from the first, over all the blocks seen."""

    def __init__(self) -> None:
        self._energy = self._difference = 0.0

    def add(self, block: np.ndarray) -> None:
        if block.shape[1] > 1:
            self._energy += float(np.square(block[:, 0]).sum())
            self._difference += float(np.square(block[:, 1:] - block[:, :1]).sum())

    @property
    def differ(self) -> bool:
        return self._difference > self._energy * 10 ** (SAME_CHANNEL_DB / 10)


@contextmanager
def open_audio(path: Path, name: str | None = None) -> Iterator["AudioStream"]:
    # FFmpeg's libraries are large, and the web server seldom needs them.
    from analysis.audio.containers import open_media
    from analysis.audio.stream import AudioStream

    with open_media(path, name or path.name) as opened:
        yield AudioStream(opened, name or path.name)


def probe(path: Path, name: str | None = None) -> "Format":
    """What the header says, without decoding."""
    with open_audio(path, name) as stream:
        return stream.format


def read(source: Source, rate_hz: int | None = None) -> Sound:
    """At the file's own rate unless `rate_hz` is given."""
    with open_audio(source.path, source.name) as stream:
        samples = np.concatenate(list(_blocks(stream, source, rate_hz)))
        return Sound(samples, rate_hz or stream.format.sample_rate_hz, tuple(stream.damage))


def blocks(source: Source, rate_hz: int | None = None) -> Iterator[np.ndarray]:
    """The samples of `read`, a few seconds at a time."""
    with open_audio(source.path, source.name) as stream:
        yield from _blocks(stream, source, rate_hz)


def checked_channel(channel: int | None, channels: int, name: str) -> int:
    if channel is not None and not 0 <= channel < channels:
        choice = "channel 1" if channels == 1 else f"a channel from 1 to {channels}"
        raise Refusal(f"{name} has no channel {channel + 1}. Choose {choice}.")
    return channel or 0


def within(stream: "AudioStream", spans: Iterable[Span]) -> Iterator[np.ndarray]:
    """The stream's blocks cut to the spans, or all of them if there are none."""
    if not (spans := list(spans)):
        yield from stream
        return
    rate_hz, position, found = stream.format.sample_rate_hz, 0, False
    wanted = deque((round(a * rate_hz), round(b * rate_hz)) for a, b in merge(spans))
    for block in stream:
        end = position + len(block)
        while wanted and wanted[0][0] < end:
            first, last = wanted[0]
            if len(part := block[max(first - position, 0) : max(last - position, 0)]):
                found = True
                yield part
            if last > end:
                break
            wanted.popleft()
        if not wanted:
            break
        position = end
    if wanted and wanted[-1][0] > position:
        raise Refusal(
            f"A stretch starts at {wanted[-1][0] / rate_hz:.2f} s, but {stream.name} ends at "
            f"{stream.duration_s:.2f} s. Check that the labels belong to this recording."
        )
    if not found:
        raise Refusal(f"The stretches chosen in {stream.name} are empty. Mark longer ones.")


def resampled(parts: Iterable[np.ndarray], from_hz: int, to_hz: int) -> Iterator[np.ndarray]:
    if from_hz == to_hz:
        yield from parts
        return
    resampler = soxr.ResampleStream(from_hz, to_hz, 1)
    for part in parts:
        yield resampler.resample_chunk(part)
    yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)


def _blocks(stream: "AudioStream", source: Source, rate_hz: int | None) -> Iterator[np.ndarray]:
    native_hz = stream.format.sample_rate_hz
    return resampled(_channel(stream, source), native_hz, rate_hz or native_hz)


def _channel(stream: "AudioStream", source: Source) -> Iterator[np.ndarray]:
    channel = checked_channel(source.channel, stream.format.channels, source.name)
    difference = ChannelDifference()
    for block in within(stream, source.spans):
        if source.channel is None:
            difference.add(block)
        yield np.ascontiguousarray(block[:, channel])
    if difference.differ:
        raise Refusal(
            f"The {stream.format.channels} channels of {source.name} differ. "
            "Name the channel that carries the speaker."
        )
