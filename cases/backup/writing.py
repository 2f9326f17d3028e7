"""Making a backup while the lab works."""

import hashlib
import json
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.db import connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from analysis.errors import Refusal
from analysis.files import atomic_path
from analysis.runtime import Progress, quiet
from cases import audit, storage
from cases.backup import layout

_SNAPSHOT = "snapshot"


def write_backup(target: Path, progress: Progress = quiet) -> dict[str, Any]:
    """A damaged lab is still copied as far as it goes, and the damage is listed."""
    if target.exists():
        raise Refusal(f"{target} already exists. Choose another name.")
    try:
        with atomic_path(target) as partial:
            with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                files, problems = _fill(archive, progress)
            progress("Reading the backup back", 0)
            with zipfile.ZipFile(partial) as archive:
                if archive.testzip():
                    raise Refusal("The backup did not read back as written. Check that disk.")
    except OSError as error:
        raise Refusal(f"Cannot write {target}: {error.strerror}. Nothing was kept.") from error
    problems += audit.chain_damage()
    audit.record(None, "lab.backup", f"wrote a backup with {files} files")
    return {"ok": not problems, "files": files, "problems": problems}


def _fill(archive: zipfile.ZipFile, progress: Progress) -> tuple[int, list[str]]:
    progress("Copying the database", 0)
    with _snapshot() as alias:
        hashes = {
            name: _write(archive, name, _lines(model, alias))
            for name, model in layout.tables(apps).items()
        }
        files = sorted(storage.referenced(alias))
    problems = []
    archive.compression = zipfile.ZIP_STORED
    for index, sha256 in enumerate(files):
        progress("Copying the files", index / len(files))
        name = f"files/{sha256}"
        try:
            with storage.path(sha256).open("rb") as file:
                hashes[name] = _write(archive, name, iter(lambda: file.read(1 << 20), b""))
        except FileNotFoundError:
            if not storage.in_use(sha256):
                raise Refusal("A case was disposed of meanwhile. Back up again.") from None
        if hashes.get(name) != sha256:
            problems.append(f"The stored file {sha256} is missing or altered.")
    manifest = {
        "format": layout.FORMAT,
        "made_at": timezone.now().isoformat(),
        "migrations": MigrationLoader(None).graph.leaf_nodes(),
        "sha256": hashes,
    }
    archive.writestr(layout.MANIFEST, json.dumps(manifest, indent=1))
    return len(files), problems


@contextmanager
def _snapshot() -> Iterator[str]:
    """The alias of a database that stands still, without holding up the lab's writers."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield connection.alias
        return
    with storage.scratch_folder() as folder:
        connection.ensure_connection()
        with closing(sqlite3.connect(folder / "copy")) as copy:
            connection.connection.backup(copy)
        connections[_SNAPSHOT] = connection.copy(_SNAPSHOT)
        connections[_SNAPSHOT].settings_dict["NAME"] = folder / "copy"
        with closing(connections[_SNAPSHOT]):
            yield _SNAPSHOT
        del connections[_SNAPSHOT]


def _lines(model: type[Model], alias: str) -> Iterator[bytes]:
    """The column names, then a row a line. `str` keeps a time's microseconds."""
    columns = [field.attname for field in model._meta.fields]
    yield json.dumps(columns).encode() + b"\n"
    for row in (
        model._default_manager.using(alias).order_by("pk").values_list(*columns).iterator(200)
    ):
        yield json.dumps(row, default=str).encode() + b"\n"


def _write(archive: zipfile.ZipFile, name: str, blocks: Iterable[bytes]) -> str:
    hasher = hashlib.sha256()
    with archive.open(name, "w", force_zip64=True) as entry:
        for block in blocks:
            hasher.update(block)
            entry.write(block)
    return hasher.hexdigest()
