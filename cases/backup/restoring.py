"""Loading a backup into an empty installation, on SQLite or PostgreSQL."""

import hashlib
import json
import zipfile
import zlib
from itertools import islice
from pathlib import Path
from typing import IO, Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from analysis.errors import Refusal
from analysis.runtime import Progress, quiet
from cases import audit, audit_guard, integrity, storage
from cases.backup import layout
from cases.database import prepare_database, reaching_database
from cases.models.case import Case
from cases.models.corpus import Corpus
from cases.models.user import User


def restore(source: Path, progress: Progress = quiet) -> dict[str, Any]:
    """Nothing is touched until the whole backup has matched its hashes."""
    with reaching_database():
        present = connection.introspection.table_names()
    if any(m._meta.db_table in present and m.objects.exists() for m in (User, Case, Corpus)):
        raise Refusal(
            "This installation is in use, and a restore would overwrite it. Point "
            "FVCLAB_DATA_DIR, and DATABASE_URL if you set it, at an empty one."
        )
    try:
        with zipfile.ZipFile(source) as archive:
            manifest = _checked_manifest(archive, progress)
            files = [name for name in manifest["sha256"] if name.startswith("files/")]
            for index, name in enumerate(files):
                progress("Restoring the files", index / len(files))
                with archive.open(name) as file:
                    storage.copy_in(file)
            progress("Restoring the database", 0)
            _load_tables(archive, [tuple(node) for node in manifest["migrations"]])
    except OSError as error:
        raise Refusal(f"Cannot restore {source}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, NotImplementedError) as error:
        raise Refusal(f"{source} is damaged, or is not an fvclab backup. Use another.") from error
    prepare_database()
    audit_guard.install()
    problems = integrity.check(progress).problems
    audit.record(None, "lab.restore", f"restored the backup made at {manifest['made_at']}")
    return {"ok": not problems, "files": len(files), "problems": problems}


def _checked_manifest(archive: zipfile.ZipFile, progress: Progress) -> dict[str, Any]:
    manifest = json.loads(archive.read(layout.MANIFEST))
    known = MigrationExecutor(connection).loader.graph.nodes
    if manifest["format"] != layout.FORMAT or any(
        tuple(n) not in known for n in manifest["migrations"]
    ):
        raise Refusal("A later release of fvclab made this backup. Upgrade, then restore it.")
    for index, (name, sha256) in enumerate(manifest["sha256"].items()):
        progress("Checking the backup", index / len(manifest["sha256"]))
        with archive.open(name) as entry:
            if hashlib.file_digest(entry, "sha256").hexdigest() != sha256:  # type: ignore[call-overload]
                raise Refusal(f"The backup is damaged at {name}. Nothing was restored.")
    return manifest


def _load_tables(archive: zipfile.ZipFile, migrations: list[Any]) -> None:
    ours = {*connection.introspection.django_table_names(), "django_migrations"}
    with connection.schema_editor() as editor:
        for table in sorted(ours.intersection(connection.introspection.table_names())):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    tables = layout.tables(MigrationExecutor(connection).migrate(migrations).apps)
    with transaction.atomic(), connection.cursor() as cursor:
        for name, model in tables.items():
            with archive.open(name) as lines:
                _insert(cursor, model, lines)
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _insert(cursor: Any, model: type[Model], lines: IO[bytes]) -> None:
    """Plain SQL, since saving a model would stamp it with today's date."""
    by_name = {field.attname: field for field in model._meta.fields}
    fields, quote = [by_name[name] for name in json.loads(next(lines))], connection.ops.quote_name
    columns, slots = (
        ", ".join(quote(str(f.column)) for f in fields),
        ", ".join(["%s"] * len(fields)),
    )
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({slots})"
    while batch := list(islice(lines, 200)):
        rows = (zip(fields, json.loads(line), strict=True) for line in batch)
        values = [[f.get_db_prep_save(f.to_python(v), connection) for f, v in row] for row in rows]
        cursor.executemany(statement, values)
