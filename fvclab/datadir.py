"""The private folder that holds an installation's database, files and secret key."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

from analysis.files import sync


def open_data_dir() -> Path:
    folder = Path(os.environ.get("FVCLAB_DATA_DIR") or platformdirs.user_data_dir("fvclab"))
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / "tmp").mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder}: {error.strerror}. Set FVCLAB_DATA_DIR to a writable folder."
        ) from error
    return folder.resolve()


def secret_key(data_dir: Path) -> str:
    """The installation's key, made on first use. Processes that race to make it agree on one."""
    path = data_dir / "secret-key"
    if not path.exists():
        candidate = data_dir / "tmp" / secrets.token_hex(8)
        candidate.touch(mode=0o600)
        candidate.write_text(secrets.token_urlsafe(50))
        sync(candidate)
        with suppress(FileExistsError):
            path.hardlink_to(candidate)
        candidate.unlink()
    return path.read_text()
