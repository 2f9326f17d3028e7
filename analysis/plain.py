"""Results as the dictionaries and lists that JSON holds."""

from dataclasses import is_dataclass
from typing import Any

_SIMPLE = (float, str, int, type(None))


def as_plain(value: Any) -> Any:
    """As `dataclasses.asdict`, which takes seconds to copy a million numbers one at a time."""
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {k: v if isinstance(v, _SIMPLE) else as_plain(v) for k, v in value.items()}
    if isinstance(value, list | tuple):
        return [item if isinstance(item, _SIMPLE) else as_plain(item) for item in value]
    return value
