"""What the product says when it will not go on, or goes on with a reservation."""

from dataclasses import dataclass


class Refusal(Exception):
    """The input cannot be used. The message is one plain line: the cause, then what to do."""


@dataclass(frozen=True)
class Caveat:
    """A reservation that travels with a result to every page, command and report."""

    code: str
    text: str
