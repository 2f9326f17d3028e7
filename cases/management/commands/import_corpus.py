from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from cases import corpora, searches
from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Import a reference corpus from a manifest or a speaker/session/file folder tree."
    needs_database = True

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path, metavar="MANIFEST_OR_FOLDER")
        parser.add_argument("--name", help="default: the name of its folder")
        parser.add_argument("--licence", default="Not stated", help="the licence or the consent")
        parser.add_argument("--check", action="store_true", help="list problems; import nothing")

    def run(self, **options: Any) -> dict[str, Any]:
        path = options["path"].resolve()
        if options["check"]:
            return corpora.check(path, progress=self.progress)[1]
        name = options["name"] or (path if path.is_dir() else path.parent).name
        corpus = corpora.import_path(
            path, name=name[:200], licence=options["licence"], progress=self.progress
        )
        searches.request_label_check(None, corpus)
        return {"id": corpus.pk, "name": corpus.name, **corpus.preview}

    def describe(self, result: dict[str, Any]) -> str:
        found = (
            "{recordings} recordings of {speakers} speakers, "
            "{speakers_with_two_sessions} of them with two or more recording sessions."
        ).format(**result)
        if "id" in result:
            return f"Imported “{result['name']}”: {found}"
        return "\n".join([f"Found {found}", *(result["problems"] or ["No problems."])])
