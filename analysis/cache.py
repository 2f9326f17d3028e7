"""Arrays computed from audio, kept by content so that no work is done twice."""

import hashlib
import json
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from analysis.files import atomic_path
from analysis.sources import Source

Arrays = dict[str, np.ndarray]


def digest(value: object) -> str:
    """The SHA-256 of a JSON value, whatever the order of its keys."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


@dataclass(frozen=True)
class FeatureCache:
    """One folder a recording, so that disposing of a recording can remove all that came of it."""

    folder: Path

    def get(self, source: Source, key: object, compute: Callable[[], Arrays]) -> Arrays:
        """`key` is JSON that names the extractor, its version and every parameter."""
        path = self.path(source, key)
        # Entries are not synced to disk, which would cost more than many take to compute. One
        # that a power cut left damaged fails its checksum and is made again.
        with suppress(OSError, EOFError, ValueError, BadZipFile), path.open("rb") as file:
            return dict(np.load(file, allow_pickle=False))
        arrays = compute()
        with atomic_path(path, durable=False) as partial:
            np.savez(partial, allow_pickle=False, **arrays)
        return arrays

    def get_json(self, source: Source, key: object, compute: Callable[[], object]) -> Any:
        """As `get`, for a JSON value. It is read back even when new, so tuples are always lists."""
        stored = self.get(source, key, lambda: {"json": np.array(json.dumps(compute()))})
        return json.loads(str(stored["json"]))

    def has(self, source: Source, key: object) -> bool:
        return self.path(source, key).exists()

    def path(self, source: Source, key: object) -> Path:
        return self.folder / source.sha256 / f"{digest([source.channel, source.spans, key])}.npz"

    def forget(self, sha256: str) -> None:
        shutil.rmtree(self.folder / sha256, ignore_errors=True)
