"""Django's PostgreSQL backend, with prepared statements for `cases.compiled`."""

import select
import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg.pq import Format

_TRUSTED_S = 1


class DatabaseWrapper(base.DatabaseWrapper):
    _answered_s = -float("inf")

    def get_connection_params(self) -> dict[str, Any]:
        # It bears only on `preparing_cursor`: Django binds all other values in the client.
        return super().get_connection_params() | {"prepare_threshold": 0}

    def init_connection_state(self) -> None:
        super().init_connection_state()
        # Planning a small look-up takes longer than running it.
        self.connection.execute("SET plan_cache_mode = force_generic_plan")

    def preparing_cursor(self) -> Any:
        """Not for every query, since the server binds at most 65,535 values in one."""
        cursor: Any = base.ServerBindingCursor(self.connection)  # type: ignore[call-arg]
        # psycopg's own reader of times is in C, and gives the same on a connection in UTC.
        oid = psycopg.adapters.types["timestamptz"].oid
        cursor.adapters.register_loader(oid, psycopg.adapters.get_loader(oid, Format.TEXT))
        return cursor

    def is_usable(self) -> bool:
        """Asks the server at most once a second, unless it has spoken unasked or hung up."""
        recent = self.connection and time.monotonic() - self._answered_s < _TRUSTED_S
        if recent and not (self.errors_occurred or self.connection.closed):
            watch = select.poll()
            watch.register(self.connection.fileno(), select.POLLIN)
            if not watch.poll(0):
                return True
        self._answered_s = time.monotonic()
        return super().is_usable()
