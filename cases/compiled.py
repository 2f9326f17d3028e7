"""Querysets that are turned into SQL once, for the look-ups that most requests make.

Building a queryset and its SQL costs several times what the database takes to answer it. Only
the SQL is kept: every call asks the database.
"""

from collections.abc import Callable, Iterator
from datetime import date
from functools import wraps
from itertools import count
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import QuerySet, Value

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")
_MOST_SLOTS = 64


def compiled(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Makes a function that returns a queryset return its rows instead.

    The function runs once, on placeholders, so it may only hand its arguments to filters and must
    read nothing else that changes, such as the time. It gets None as it is. With any argument but
    None, an integer, text, a time or a short tuple of those, it runs every time instead.
    `prefetch_related` is not supported.
    """

    @wraps(build)
    def rows(*arguments: Any) -> list[Row]:
        run: Any = build
        values = [value for each in arguments for value in _values(each)]
        if () in arguments or len(values) > _MOST_SLOTS or not all(map(_fits_a_slot, values)):
            return list(run(*arguments))
        # A connection belongs to one thread, and so then does each of its statements.
        statements = vars(connections[DEFAULT_DB_ALIAS]).setdefault("compiled_statements", {})
        key = (build, *(tuple(map(type, _values(each))) for each in arguments))
        if key not in statements:
            places = count()
            statements[key] = _Statement(run(*(_slots(each, places) for each in arguments)))
        return statements[key].rows(values)

    return rows  # type: ignore[return-value]


def first(rows: list[Row]) -> Row | None:
    return rows[0] if rows else None


def _values(argument: object) -> tuple[object, ...]:
    return argument if isinstance(argument, tuple) else (argument,)


def _fits_a_slot(value: object) -> bool:
    if type(value) is int:
        return abs(value) < 2**63
    return value is None or isinstance(value, str | date)


def _slots(argument: object, places: Iterator[int]) -> object:
    if isinstance(argument, tuple):
        return tuple(_slots(value, places) for value in argument)
    place = next(places)
    return None if argument is None else _Slot(argument, place)


class _Slot(Value):
    """Stands among a statement's parameters for the value at `place`."""

    def __init__(self, example: object, place: int) -> None:
        super().__init__(example)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


class _Statement:
    """Django writes the SQL, once, and makes objects of the rows that each run of it gives."""

    def __init__(self, queryset: Any) -> None:
        self._queryset = queryset.all()
        self._compiler = self._queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = self._compiler.as_sql()
        self._queryset.query.get_compiler = lambda *_, **__: self._compiler
        converters = self._compiler.get_converters([part[0] for part in self._compiler.select])
        self._compiler.get_converters = lambda _: converters
        self._kept: Any = None
        if self._compiler.connection.vendor == "postgresql":
            self._spell_out_constants()

    def _spell_out_constants(self) -> None:
        """So that the plan that is kept can allow for how rare each is, such as a failed job."""
        spell = self._compiler.connection.ops.compose_sql
        self._sql = self._sql.replace("%%", "%%%%") % tuple(
            "%s" if isinstance(p, _Slot) else spell("%s", [p]).replace("%", "%%")
            for p in self._parameters
        )
        self._parameters = [p for p in self._parameters if isinstance(p, _Slot)]

    def rows(self, values: list[object]) -> list[Any]:
        connection = self._compiler.connection
        filled = [
            p.output_field.get_db_prep_value(values[p.place], connection)
            if isinstance(p, _Slot)
            else p
            for p in self._parameters
        ]
        cursor = self._cursor(connection)
        cursor.execute(self._sql, filled)
        batches = iter([cursor.fetchall()])
        self._compiler.execute_sql = lambda *_, **__: batches
        return list(self._queryset._iterable_class(self._queryset))

    def _cursor(self, connection: Any) -> Any:
        if connection.vendor != "postgresql":
            return connection.cursor()
        connection.close_if_health_check_failed()
        connection.ensure_connection()
        if self._kept is None or self._kept.connection is not connection.connection:
            self._kept = connection.preparing_cursor()
        return connection._prepare_cursor(self._kept)
