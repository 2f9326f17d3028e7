from rest_framework import pagination

from cases.paging import Paginator


class Pages(pagination.PageNumberPagination):
    django_paginator_class = Paginator
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500


class NewestFirst(pagination.CursorPagination):
    """For tables too long to count."""

    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500
    ordering = "-id"
