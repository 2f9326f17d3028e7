"""The file store: each file once, under its SHA-256, never changed."""

import errno
import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from django.apps import apps
from django.conf import settings
from django.db import models

from analysis import limits
from analysis.errors import Refusal
from analysis.files import sync


class Stored(NamedTuple):
    sha256: str
    size_bytes: int


class DiskFull(Refusal):
    def __init__(self) -> None:
        super().__init__("The server's disk is full, so nothing was stored. Tell a manager.")


def is_disk_full(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)


class StoredFileField(models.CharField):
    """The SHA-256 of a file in the store. Verifying and disposal find files by these fields."""

    def __init__(self, **options: Any) -> None:
        options.update(max_length=64, db_index=True)
        super().__init__(**options)


def references() -> Iterator[tuple[type[models.Model], str]]:
    """Each table and column that names a stored file."""
    for model in apps.get_app_config("cases").get_models():
        for field in model._meta.fields:
            if isinstance(field, StoredFileField):
                yield model, field.name


def referenced(using: str = "default") -> set[str]:
    found: set[str] = set()
    for model, column in references():
        found.update(model._default_manager.using(using).values_list(column, flat=True))
    return found - {"", None}


def in_use(sha256: str) -> bool:
    return any(m._default_manager.filter(**{c: sha256}).exists() for m, c in references())


def path(sha256: str) -> Path:
    return settings.DATA_DIR / "files" / sha256[:2] / sha256


def derived_folder(sha256: str) -> Path:
    """For what can be made again from that file, such as its working copy."""
    return settings.DATA_DIR / "derived" / sha256


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder on the store's own disk, removed afterwards."""
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        yield Path(folder)


def store(
    file: IO[bytes], *, expected_sha256: str = "", limit_bytes: int = limits.MAX_FILE_BYTES
) -> Stored:
    """Keep a whole seekable file, refusing one that is too large before reading it."""
    if file.seek(0, 2) > limit_bytes:
        raise Refusal(f"The file is over the limit of {limits.size_text(limit_bytes)}. Split it.")
    file.seek(0)
    return copy_in(file, expected_sha256)


def copy_in(file: IO[bytes], expected_sha256: str = "") -> Stored:
    """Stream a file in. It is on the disk when this returns; on an error nothing is kept."""
    try:
        with scratch_folder() as folder:
            stored = _copy(file, folder / "part")
            if expected_sha256 and expected_sha256.strip().lower() != stored.sha256:
                raise Refusal(
                    f"The file that arrived has SHA-256 {stored.sha256}, not the one stated. "
                    "Nothing was stored: check the file and send it again."
                )
            target = path(stored.sha256)
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder / "part").chmod(0o400)
            (folder / "part").replace(target)
            for changed in target.parents[:3]:
                sync(changed)
    except OSError as error:
        if is_disk_full(error):
            raise DiskFull from error
        raise
    return stored


def _copy(file: IO[bytes], target: Path) -> Stored:
    hasher = hashlib.sha256()
    with target.open("wb") as out:
        while block := file.read(1 << 20):
            hasher.update(block)
            out.write(block)
    sync(target)
    return Stored(hasher.hexdigest(), target.stat().st_size)
