"""The paths of routes and static files, remembered: a page asks for dozens, and none changes."""

from functools import lru_cache

from django.templatetags.static import static
from django.urls import reverse

static_address = lru_cache(maxsize=256)(static)


@lru_cache(maxsize=16384)
def address(route: str, *numbers: int) -> str:
    return reverse(route, args=numbers)
