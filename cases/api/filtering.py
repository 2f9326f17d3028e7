from typing import Any

from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.request import Request


class Filters(DjangoFilterBackend):
    """Builds the filters, which is slow, only for a request that may use one."""

    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: Any) -> Any:
        if request.query_params.keys() <= {"page", "page_size", "cursor"}:
            return queryset
        return super().filter_queryset(request, queryset, view)
