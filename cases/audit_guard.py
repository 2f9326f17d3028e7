"""Database triggers that refuse to change or delete an audit event.

They are installed after every migration, since altering a SQLite table silently drops them.
"""

from typing import Any

from django.db import connections

TABLE = "cases_auditevent"
_REFUSAL = "'the audit trail is append-only'"
_VERBS = ("UPDATE", "DELETE")


def install(using: str = "default", **_: Any) -> None:
    connection = connections[using]
    if TABLE not in connection.introspection.table_names():
        return
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "CREATE OR REPLACE FUNCTION refuse_audit_change() RETURNS trigger LANGUAGE plpgsql"
                f" AS $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {_REFUSAL};"
                " END $$"
            )
            cursor.execute(
                "CREATE OR REPLACE TRIGGER audit_guard BEFORE UPDATE OR DELETE OR TRUNCATE"
                f" ON {TABLE} EXECUTE FUNCTION refuse_audit_change()"
            )
        else:
            for verb in _VERBS:
                cursor.execute(
                    f"CREATE TRIGGER IF NOT EXISTS audit_guard_{verb} BEFORE {verb} ON {TABLE}"
                    f" BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
                )
