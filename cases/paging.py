"""Pages of rows, for the site and the API."""

from typing import Any

from django.core import paginator


class Paginator(paginator.Paginator):
    """Does not count rows that all fit on the first page: a count repeats the whole search."""

    def get_page(self, number: Any) -> paginator.Page:
        return self.page(1) if number in (None, "1") else super().get_page(number)

    def page(self, number: Any) -> paginator.Page:
        if number not in (1, "1"):
            return super().page(number)
        rows = list(self.object_list[: self.per_page + 1])
        if len(rows) <= self.per_page:
            self.count = len(rows)
        return paginator.Page(rows[: self.per_page], 1, self)
