"""Every channel of a file as blocks of samples on one unbroken timeline, with its damage noted."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import av
import numpy as np

from analysis import limits
from analysis.audio.containers import CUT_OFF, Opened
from analysis.errors import Refusal

BLOCK_SAMPLES = 2**17
JITTER_S = 0.15  # sound files' timestamps and stated lengths stray by less than this
LENGTH_IS_A_GUESS = {"aac", "ac3", "amr", "eac3", "gsm", "mpeg", "mpegts", "wav"}
TAGS = (b"TAG", b"ID3", b"APETAGEX", b"LYRICS")
AMR_PAUSE_BYTES = 7  # a no-data or comfort-noise frame, which FFmpeg's decoder rejects


@dataclass(frozen=True)
class Format:
    container: str
    codec: str
    channels: int
    sample_rate_hz: int


class AudioStream:
    """Iterate once for float32 blocks of shape (samples, channels); `damage` is then complete."""

    def __init__(self, opened: Opened, name: str) -> None:
        self.name, self.damage, self._container = name, list(opened.damage), opened.container
        tracks = [track for track in self._container.streams.audio if track.codec_context]
        if not tracks:
            raise Refusal(f"{name} has no sound track that can be decoded. Export it as WAV.")
        self.tracks, self._track = len(self._container.streams.audio), tracks[0]
        self._decoder = self._track.codec_context
        if opened.big_endian and self._decoder.name.endswith("le"):
            # FFmpeg reads a RIFX header rightly and then picks the little-endian decoder.
            self._change_decoder(self._decoder.name[:-2] + "be")
        elif self._decoder.name == "opus":
            # FFmpeg's own decoder mirrors the top of the speech band into the empty band above.
            self._change_decoder("libopus", request_sample_fmt="flt")
        self.format = Format(
            self._container.format.name.split(",")[0],
            self._decoder.codec.canonical_name,
            self._decoder.channels,
            self._decoder.sample_rate,
        )
        self.is_16_bit = bool(self._decoder.format and self._decoder.format.bits <= 16)
        self.samples = 0
        self._lost: list[tuple[float, float]] = []
        self._check_limits()

    @property
    def duration_s(self) -> float:
        """Of what has been decoded so far."""
        return self.samples / self.format.sample_rate_hz

    @property
    def stated_s(self) -> float | None:
        if self._track.duration and self._track.time_base:
            return float(self._track.duration * self._track.time_base)
        alone = len(self._container.streams) == 1
        return self._container.duration / 1e6 if alone and self._container.duration else None

    @property
    def fraction_done(self) -> float:
        return min(1.0, self.duration_s / self.stated_s) if self.stated_s else 0.0

    def __iter__(self) -> Iterator[np.ndarray]:
        pieces: list[np.ndarray] = []
        start = 0
        for piece in self._pieces():
            pieces.append(piece)
            self.samples += len(piece)
            if self.samples - start >= BLOCK_SAMPLES:
                self._check_duration(self.duration_s)
                yield self._joined(pieces)
                pieces, start = [], self.samples
        if not self.samples:
            raise Refusal(f"{self.name} holds no audio samples. Get it again from its source.")
        self._note_losses()
        if pieces:
            yield self._joined(pieces)

    def _change_decoder(self, name: str, **options: str) -> None:
        old, new = self._decoder, cast(av.AudioCodecContext, av.CodecContext.create(name, "r"))
        new.sample_rate, new.layout, new.extradata = old.sample_rate, old.layout, old.extradata
        new.options = options
        try:
            new.open()
        except av.FFmpegError as error:
            raise Refusal(f"{self.name} has a damaged header. Get it again.") from error
        self._decoder = new

    def _check_limits(self) -> None:
        channels, rate_hz = self.format.channels, self.format.sample_rate_hz
        if not channels or not rate_hz:
            raise Refusal(f"{self.name} holds no audio that decodes. Get it again from its source.")
        if channels > limits.MAX_CHANNELS:
            raise Refusal(
                f"{self.name} has {channels} channels and the limit is {limits.MAX_CHANNELS}. "
                "Export the channels that matter."
            )
        if not limits.MIN_RATE_HZ <= rate_hz <= limits.MAX_RATE_HZ:
            raise Refusal(
                f"{self.name} is sampled at {rate_hz:,} Hz, outside the limits of "
                f"{limits.MIN_RATE_HZ:,} to {limits.MAX_RATE_HZ:,} Hz. Check its header."
            )
        self._check_duration(self.stated_s or 0)

    def _check_duration(self, duration_s: float) -> None:
        if duration_s > limits.MAX_DURATION_S:
            raise Refusal(
                f"{self.name} is longer than the limit of {limits.MAX_DURATION_S / 3600:g} hours. "
                "Split it into parts."
            )

    def _packets(self) -> Iterator[av.Packet]:
        try:
            yield from self._container.demux(self._track)
        except (av.FFmpegError, OSError, IndexError):
            self._note(f"The file cannot be read beyond {self.duration_s:.2f} s.")

    def _decoded(self, packet: av.Packet) -> list[av.AudioFrame] | None:
        try:
            return self._decoder.decode(packet if packet.size else None)
        except av.FFmpegError:
            if not self.format.codec.startswith("pcm_"):
                return None
        # PCM that stops in the middle of a sample: keep the whole ones.
        bits = "".join(filter(str.isdigit, self.format.codec)) or "8"
        whole = packet.size - packet.size % (int(bits) // 8 * self.format.channels)
        try:
            return self._decoder.decode(av.Packet(bytes(packet)[:whole])) if whole else []
        except av.FFmpegError:
            return None

    def _pieces(self) -> Iterator[np.ndarray]:
        """What does not decode becomes silence, so that every later time stays where it was."""
        origin_s, owed_s, converter = None, 0.0, _Converter(self.format)
        for packet in self._packets():
            frames = self._decoded(packet)
            if frames is None:
                if self.format.codec.startswith("amr") and 0 < packet.size <= AMR_PAUSE_BYTES:
                    yield from self._silence(0.02)
                elif packet.size > 4 and not bytes(packet).startswith(TAGS):
                    owed_s += float((packet.duration or 0) * (packet.time_base or 0)) or 1e-6
                continue
            if owed_s and not packet.size:
                break  # what the decoder still holds would be the echo of a broken packet
            for frame in frames:
                if frame.time is not None:
                    if origin_s is None:
                        origin_s = frame.time - self.duration_s - owed_s
                    late_s = frame.time - origin_s - self.duration_s
                    owed_s = late_s if late_s > JITTER_S else owed_s
                if owed_s:
                    self._lost.append((self.duration_s, owed_s))
                    yield from self._silence(owed_s)
                    owed_s = 0.0
                yield from converter.convert(frame)
        yield from converter.flush()
        if owed_s:
            self._note(f"The file's end, after {self.duration_s:.2f} s, is cut off or damaged.")
        if converter.changed:
            self._note("The sample rate or the channels change part-way, as in joined files.")

    def _silence(self, duration_s: float) -> Iterator[np.ndarray]:
        self._check_duration(self.duration_s + duration_s)
        count = round(duration_s * self.format.sample_rate_hz)
        for start in range(0, count, BLOCK_SAMPLES):
            yield np.zeros((min(BLOCK_SAMPLES, count - start), self.format.channels), np.float32)

    def _joined(self, pieces: list[np.ndarray]) -> np.ndarray:
        block = np.concatenate(pieces)
        # Some programs write floats on the scale of 16- or 32-bit integers; beyond that is junk.
        if not self.is_16_bit and not (valid := np.abs(block) <= 2.0**31).all():
            self._note("Some samples are not valid numbers and were set to zero.")
            block[~valid] = 0
        return block

    def _note(self, damage: str) -> None:
        if damage not in self.damage:
            self.damage.append(damage)

    def _note_losses(self) -> None:
        if self._lost:
            self._note(
                f"{sum(length_s for _, length_s in self._lost):.2f} s is missing or cannot be "
                f"decoded, first at {self._lost[0][0]:.2f} s, and was replaced by silence."
            )
        # An MP3 states its length only in the encoder's header, which also sets a start time.
        guessed = self.format.container in LENGTH_IS_A_GUESS or (
            self.format.container == "mp3" and not self._track.start_time
        )
        stated_s = self.stated_s or 0
        if not guessed and stated_s > self.duration_s + JITTER_S and CUT_OFF not in self.damage:
            self._note(
                f"The file is cut off or damaged: its header gives {stated_s:.2f} s and "
                f"{self.duration_s:.2f} s could be read."
            )


class _Converter:
    """Frames of any sample format to interleaved floats at the file's first rate."""

    def __init__(self, format: Format) -> None:
        self.format, self.changed = format, False
        self._setup: tuple[str, int, int] | None = None
        self._resampler = av.AudioResampler("flt")

    def convert(self, frame: av.AudioFrame) -> Iterator[np.ndarray]:
        setup = (frame.format.name, frame.layout.nb_channels, frame.rate)
        if setup != self._setup:
            yield from self.flush()
            self.changed |= setup[1:] != (self.format.channels, self.format.sample_rate_hz)
            self._setup = setup
            self._resampler = av.AudioResampler("flt", rate=self.format.sample_rate_hz)
        if setup == ("s16", self.format.channels, self.format.sample_rate_hz):
            yield self._array(frame, np.int16) * np.float32(2**-15)
            return
        for converted in self._resampler.resample(frame):
            yield self._array(converted, np.float32)

    def flush(self) -> Iterator[np.ndarray]:
        for converted in self._resampler.resample(None):
            if converted is not None:
                yield self._array(converted, np.float32)

    def _array(self, frame: av.AudioFrame, dtype: type) -> np.ndarray:
        channels = frame.layout.nb_channels
        flat: np.ndarray = np.frombuffer(
            cast(bytes, frame.planes[0]), dtype, frame.samples * channels
        )
        samples = flat.reshape(-1, channels)
        if channels == self.format.channels:
            return samples
        return samples[:, np.arange(self.format.channels) % channels]
