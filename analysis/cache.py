"""Arrays computed from audio, kept by content so that no work is done twice."""

import hashlib
import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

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
        if not path.exists():
            arrays = compute()
            with atomic_path(path) as partial:
                np.savez(partial, allow_pickle=False, **arrays)
            return arrays
        with np.load(path, allow_pickle=False) as stored:
            return dict(stored)

    def has(self, source: Source, key: object) -> bool:
        return self.path(source, key).exists()

    def path(self, source: Source, key: object) -> Path:
        return self.folder / source.sha256 / f"{digest([source.channel, source.spans, key])}.npz"

    def forget(self, sha256: str) -> None:
        shutil.rmtree(self.folder / sha256, ignore_errors=True)
