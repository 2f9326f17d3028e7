import tempfile
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connections
from django.urls import reverse

from analysis import limits
from cases.management.base import PlainCommand


class Command(PlainCommand):
    help = "Serve the pages and the API. `start` runs this for you."
    needs_database = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--listen", default="127.0.0.1:8000", metavar="HOST:PORT")

    def handle(self, *args: str, **options: Any) -> None:
        from waitress.adjustments import Adjustments

        from fvclab.server import serve
        from fvclab.wsgi import application

        # Waitress spools request bodies there: evidence belongs on the private disk.
        tempfile.tempdir = str(settings.FILE_UPLOAD_TEMP_DIR)
        proxy = {}
        if settings.TRUSTED_PROXY:
            proxy = {
                "trusted_proxy": settings.TRUSTED_PROXY,
                "trusted_proxy_headers": "x-forwarded-for",
            }
        adjustments = Adjustments(
            listen=options["listen"],
            threads=8,
            max_request_body_size=limits.MAX_FILE_BYTES + (1 << 20),
            url_scheme="https" if settings.BEHIND_TLS else "http",
            ident="fvclab",
            **proxy,
        )
        # Loaded before the fork, so that the processes share one copy of the code.
        reverse("home")
        connections.close_all()
        try:
            serve(application, adjustments, settings.WEB_PROCESSES)
        except OSError as error:
            raise CommandError(f"Cannot serve on {options['listen']}: {error.strerror}.") from error
