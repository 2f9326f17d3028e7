"""Opening a media file safely, and what its framing says about whether it is whole."""

import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import av
from av.container import InputContainer

from analysis import limits
from analysis.errors import Refusal

# Only formats that hold their own audio: a playlist would make FFmpeg open other files.
FORMATS = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dss,eac3,flac,flv,gsm,matroska,mov,mp3,mpeg,mpegts,"
    "nistsphere,ogg,qcp,voc,w64,wav,wv"
)
CUT_OFF = "The file is cut off: it ends before the end that its own framing announces."
UNFINISHED = "The header does not cover all the audio, as when a recorder stops without closing."
LARGEST_OGG_PAGE = 65_307
STRAY_BYTES = 16_384  # padding and tags after a WAV's last chunk stay below this


@dataclass(frozen=True)
class Opened:
    container: InputContainer
    big_endian: bool
    damage: tuple[str, ...]


@contextmanager
def open_media(path: Path, name: str) -> Iterator[Opened]:
    size = limits.checked_size(path, name, limits.MAX_FILE_BYTES)
    # By descriptor, so that content alone decides the format: stored files have no extension.
    with os.fdopen(os.open(path, os.O_RDONLY), "rb") as file:
        magic = file.read(4)
        damage = None
        if magic in (b"RIFF", b"RIFX", b"RF64", b"FORM"):
            damage = _chunk_damage(file, magic, size)
        elif magic in (b"caff", b"riff"):
            damage = CUT_OFF if _long_form_size(file, magic, size) > size + 8 else None
        elif magic == b"OggS":
            damage = _ogg_damage(file, size)
        file.seek(0)
        options = {"format_whitelist": FORMATS, "protocol_whitelist": "none"}
        if damage == UNFINISHED:
            options["ignore_length"] = "1"
        try:
            container = av.open(file, "r", container_options=options, metadata_errors="ignore")
        except (av.FFmpegError, OSError, ValueError) as error:
            raise Refusal(
                f"{name} is not audio in a known format, or its header is damaged. "
                "Get it again from its source, or export it as WAV."
            ) from error
        with container:
            yield Opened(container, magic == b"RIFX", (damage,) if damage else ())


def _chunk_damage(file: BinaryIO, magic: bytes, size: int) -> str | None:
    """FFmpeg quietly takes the smaller of the audio chunk's stated and real lengths."""
    order = "<" if magic in (b"RIFF", b"RF64") else ">"
    offset, long_length = 12, None
    for _ in range(1000):
        file.seek(offset)
        header = file.read(24).ljust(24, b"\0")
        chunk, length = struct.unpack_from(f"{order}4sI", header)
        if chunk == b"ds64":
            (long_length,) = struct.unpack_from("<Q", header, 16)
        if chunk in (b"data", b"SSND"):
            break
        offset += 8 + length + length % 2
    else:
        return None
    length = length if long_length is None else long_length
    if length >= 0x7FFF0000 and long_length is None and length > size:
        return None  # written to a pipe, which marks the length as unknown
    end = offset + 8 + length
    if end > size + 1:
        return CUT_OFF
    file.seek(end + length % 2)
    following = file.read(3)
    tagged = following.replace(b"_", b"A").isalnum()
    return UNFINISHED if size - end > (STRAY_BYTES if length else 0) and not tagged else None


def _long_form_size(file: BinaryIO, magic: bytes, size: int) -> int:
    """Where a Wave64 file, or a CAF file's audio, says that it ends."""
    if magic == b"riff":
        file.seek(16)
        return int.from_bytes(file.read(8), "little", signed=True) % (2**63 - 1)
    offset, chunk = 8, b""
    while chunk != b"data" and offset < min(size, 2**20):
        file.seek(offset)
        chunk = file.read(4)
        offset += 12 + max(0, int.from_bytes(file.read(8), "big", signed=True))
    return offset


def _ogg_damage(file: BinaryIO, size: int) -> str | None:
    """Ogg states no length, but its last page is whole and marked as the last."""
    file.seek(max(0, size - LARGEST_OGG_PAGE))
    tail = file.read()
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27 or not page[5] & 4:
        return CUT_OFF
    body = 27 + page[26]
    return CUT_OFF if len(page) < body + sum(page[27:body]) else None
