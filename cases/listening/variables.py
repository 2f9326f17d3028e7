"""The variables that the lab counts: the English set, with the lab's additions and changes."""

import secrets
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction

from analysis.auditory.variables import ENGLISH, GROUPS, Variable
from analysis.errors import Refusal
from analysis.tables import column_name
from cases import access, audit
from cases.models.listening import Assessment, LabVariable, Token
from cases.models.user import User


def all_variables() -> dict[str, Variable]:
    """Retired ones too, since old forms hold their tokens."""
    own = (Variable.from_dict(row.content) for row in LabVariable.objects.all())
    return {variable.key: variable for variable in (*ENGLISH, *own)}


def in_order() -> list[Variable]:
    """By language and group. A lab's own languages come first, being the ones that it works in."""
    return sorted(
        all_variables().values(),
        key=lambda v: (v.language == "English", v.language, GROUPS.index(v.group)),
    )


def variable(key: str) -> Variable:
    if found := all_variables().get(key):
        return found
    raise Refusal(f"The lab has no variable “{key[:40]}”. A manager can add it.")


@transaction.atomic
def save(actor: User | None, key: str | None, **fields: Any) -> Variable:
    """Add a variable, or change the one with this key."""
    access.require_manager(actor)
    old = variable(key) if key else None
    new = replace(old, **fields) if old else Variable(f"lab-{secrets.token_hex(4)}", **fields)
    # Imported tables name a variable, so no two may read alike.
    others = (v for v in all_variables().values() if v.key != new.key)
    for other in others:
        if column_name(new.name) in (column_name(other.name), column_name(other.key)):
            raise Refusal(
                f"The name reads like that of {other.name} ({other.language}). "
                f"Add the language to it, as “{new.name} {new.language}”."
            )
    if old and _in_use(old):
        if dropped := set(old.variants) - set(new.variants):
            raise Refusal(f"{old.name} is in use, so {min(dropped)} must stay. Add to the list.")
        if (old.per_minute, old.group) != (new.per_minute, new.group):
            raise Refusal(
                f"{old.name} is in use, so its group and how it is compared must stay. "
                "Retire it and add another."
            )
    before, after = asdict(old) if old else {}, asdict(new)
    LabVariable.objects.update_or_create(key=new.key, defaults={"content": after})
    changes = {k: (before.get(k), v) for k, v in after.items() if before.get(k) != v}
    sentence = f"{'changed' if old else 'added'} listening variable {new.key}"
    audit.record(actor, "variable.save", sentence, changes=changes)
    return new


def _in_use(variable: Variable) -> bool:
    return (
        Token.objects.filter(variable=variable.key).exists()
        or Assessment.objects.filter(counts__has_key=variable.key).exists()
    )
