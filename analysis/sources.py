"""References to audio: one speaker's part of a file, and its place in a population."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from analysis.errors import Refusal
from analysis.spans import Span

if TYPE_CHECKING:
    from analysis.labels.tiers import Tier

Side = Literal["questioned", "known"]
SIDES: tuple[Side, Side] = ("questioned", "known")


def file_sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}. Check the path.") from error


@dataclass(frozen=True)
class Source:
    """One speaker's stretches on one channel of a file.

    `channel` counts from 0 (people see it counted from 1); None means that nobody chose, which
    is refused for an LR where the channels differ. Empty `spans` mean the whole file. `name` is
    what messages call it, since a stored file's path is only its hash. `tiers` are its
    annotation, in the file's own time.
    """

    path: Path
    sha256: str
    name: str
    channel: int | None = None
    spans: tuple[Span, ...] = ()
    tiers: tuple["Tier", ...] = field(default=(), hash=False, repr=False)

    @classmethod
    def of(cls, path: Path, channel: int | None = None, spans: tuple[Span, ...] = ()) -> "Source":
        return cls(path, file_sha256(path), path.name, channel, spans)


@dataclass(frozen=True)
class Member:
    """A reference recording. `condition` names the side whose condition it is already in."""

    source: Source
    speaker: str
    session: str
    condition: Side | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
