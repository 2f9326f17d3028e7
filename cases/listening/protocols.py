"""The lab's protocols: the built-in ones, and a manager's own copies."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction
from django.db.models import QuerySet

from analysis.auditory.protocols import Protocol, Setting
from analysis.auditory.vpa import BUILT_IN
from analysis.errors import Refusal
from cases import access, audit
from cases.compiled import compiled
from cases.models.listening import ProtocolVersion
from cases.models.user import User


def current() -> list[Protocol]:
    """The newest version of each."""
    own = {row.key: row for row in _labs_own()}
    return [*BUILT_IN.values(), *(row.protocol for row in own.values())]


@compiled
def _labs_own() -> QuerySet[ProtocolVersion]:
    return ProtocolVersion.objects.exclude(key__in=BUILT_IN)


def newest(key: str) -> Protocol:
    for protocol in current():
        if protocol.key == key:
            return protocol
    raise Refusal(f"The lab has no protocol “{key[:40]}”. Choose one from its list.")


def stored(key: str) -> ProtocolVersion:
    """The row for a form to refer to. A built-in protocol gets its row when first used."""
    protocol = newest(key)
    return ProtocolVersion.objects.get_or_create(
        key=key, version=protocol.version, defaults={"content": asdict(protocol)}
    )[0]


@transaction.atomic
def save(
    actor: User | None,
    original: Protocol,
    *,
    copy: bool,
    name: str,
    source: str,
    scale: Sequence[tuple[int, str]],
    settings: Sequence[Setting],
) -> Protocol:
    """A changed copy of a protocol, or the next version of one of the lab's own."""
    access.require_manager(actor)
    audit.lock_chain()
    if not copy and original.key in BUILT_IN:
        raise Refusal("A built-in protocol cannot be changed. Copy it, and change the copy.")
    if not copy and newest(original.key).version != original.version:
        raise Refusal("Someone has changed this protocol meanwhile. Open it again.")
    key, version = (
        (f"lab-{secrets.token_hex(4)}", 1) if copy else (original.key, original.version + 1)
    )
    if any(p.name.casefold() == name.casefold() and p.key != key for p in current()):
        raise Refusal(f"There is a protocol called “{name}” already. Choose another name.")
    # Settings of one group stand together, wherever a new one was typed.
    groups = list(dict.fromkeys(setting.group for setting in settings))
    ordered = tuple(sorted(settings, key=lambda setting: groups.index(setting.group)))
    protocol = Protocol(key, version, name, source, tuple(scale), ordered)
    before, after = _described(original), _described(protocol)
    changes = {
        part: (before.get(part), after.get(part))
        for part in before | after
        if before.get(part) != after.get(part)
    }
    if not changes:
        return original
    ProtocolVersion.objects.create(
        key=key, version=version, content=asdict(protocol), created_by=actor
    )
    sentence = f"saved version {version} of protocol {key}"
    audit.record(actor, "protocol.save", sentence, changes=changes)
    return protocol


def _described(protocol: Protocol) -> dict[str, object]:
    head = {"name": protocol.name, "source": protocol.source, "scale": protocol.scale}
    return head | {f"setting {setting.key}": asdict(setting) for setting in protocol.settings}
