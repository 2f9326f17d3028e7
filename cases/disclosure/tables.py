"""A case's rows, found by the same foreign keys that its disposal follows.

So a table added later is disclosed without a word here, and another case's rows never are.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import CASCADE, Model, Q, QuerySet

from cases.models.case import Case
from cases.models.corpus import Corpus
from cases.models.listening import Assessment, Judgement, ProtocolVersion
from cases.models.report import Bundle
from cases.models.user import User

Tables = dict[type[Model], list[dict[str, Any]]]

# Raters work blind to each other until they lock, and a bundle does not hold earlier bundles.
WITHHELD: dict[type[Model], Q] = {
    Assessment: Q(state=Assessment.State.DRAFT),
    Judgement: Q(locked_at=None),
    Bundle: Q(pk__isnull=False),
}
# The lab's own rows that a case's rows point to, and all that is told of them.
SHARED: dict[type[Model], tuple[str, ...]] = {
    User: ("id", "username", "name", "qualifications"),
    Corpus: ("id", "name", "licence", "synthetic"),
    ProtocolVersion: ("id", "key", "version", "content"),
}


def case_tables(case: Case) -> Tables:
    found: dict[type[Model], dict[Any, dict[str, Any]]] = defaultdict(dict)
    for rows in _dependents(Case.objects.filter(pk=case.pk)):
        found[rows.model] |= _values(rows)
    tables = {model: [rows[pk] for pk in sorted(rows)] for model, rows in found.items() if rows}
    return tables | {model: _pointed_to(model, tables) for model in SHARED}


def _dependents(rows: QuerySet[Any], path: tuple[type[Model], ...] = ()) -> Iterator[QuerySet[Any]]:
    yield rows
    path = (*path, rows.model)
    for relation in rows.model._meta.get_fields(include_hidden=True):
        model = relation.related_model
        if getattr(relation, "on_delete", None) is CASCADE and model not in path:
            children = model._default_manager.filter(**{f"{relation.field.name}__in": rows})
            yield from _dependents(children.exclude(WITHHELD.get(model, Q())), path)


def _values(rows: QuerySet[Any]) -> dict[Any, dict[str, Any]]:
    meta, secret = rows.model._meta, getattr(rows.model, "undisclosed", ())
    columns = [field.attname for field in meta.concrete_fields if field.name not in secret]
    return {row[meta.pk.attname]: row for row in rows.values(*columns)}


def _pointed_to(shared: type[Model], tables: Tables) -> list[dict[str, Any]]:
    wanted = {
        row.get(field.attname)
        for model, rows in tables.items()
        for field in model._meta.concrete_fields
        if field.related_model is shared
        for row in rows
    }
    return list(shared._default_manager.filter(pk__in=wanted - {None}).values(*SHARED[shared]))
