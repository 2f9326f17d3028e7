"""The request that views receive, and replies that carry files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, TYPE_CHECKING, Any

from django.core.paginator import Page
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django_htmx.middleware import HtmxDetails

from cases.models.user import User
from cases.paging import Paginator

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RANGE = re.compile(r"bytes=([0-9]{0,18})-([0-9]{0,18})")


class Request(HttpRequest):
    """A request from someone who is logged in."""

    user: User
    htmx: HtmxDetails


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def download(content: bytes | str, filename: str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(True, filename)
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def csv_download(
    filename: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]
) -> HttpResponse:
    from analysis.tables import csv_text

    # The byte-order mark is what makes Excel read it as UTF-8.
    return download(csv_text(columns, rows).encode("utf-8-sig"), filename, "text/csv")


def svg(figure: "Figure") -> HttpResponse:
    from analysis.plots.style import render

    response = HttpResponse(render(figure, "svg"), "image/svg+xml")
    # A plot is styled inline; opened on its own it may do nothing else.
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'; sandbox"
    return response


def ranged(request: HttpRequest, file: IO[bytes], content_type: str) -> HttpResponseBase:
    """A seekable file, or the part that a Range header asks for. The reply closes the file."""
    size = file.seek(0, 2)
    asked = _RANGE.fullmatch(request.headers.get("Range", ""))
    start, end, headers = 0, size, {"Accept-Ranges": "bytes"}
    if asked and any(asked.groups()):
        first, last = asked.groups()
        start = int(first) if first else max(size - int(last), 0)
        end = min(int(last) + 1, size) if first and last else size
        if start >= end:
            file.close()
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
        headers["Content-Range"] = f"bytes {start}-{end - 1}/{size}"
    return StreamingHttpResponse(
        _blocks(file, start, end),
        content_type,
        status=206 if "Content-Range" in headers else 200,
        headers=headers | {"Content-Length": str(end - start)},
    )


def _blocks(file: IO[bytes], start: int, end: int) -> Iterator[bytes]:
    with file:
        file.seek(start)
        while block := file.read(min(end - file.tell(), 1 << 18)):
            yield block
