"""Whether an unpacked bundle is as it was exported. It needs no database."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from analysis.cache import digest
from analysis.errors import Refusal
from analysis.runtime import Progress
from analysis.sources import file_sha256
from cases.audit import content_sha256
from cases.disclosure import layout

# What a file manager leaves in a folder that someone has looked at.
_LITTER = (".", "__MACOSX", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Unpacked:
    """`hashes` are of the files that are really there, by their names in the bundle."""

    folder: Path
    hashes: dict[str, str]

    @classmethod
    def at(cls, place: Path, progress: Progress) -> "Unpacked":
        """The bundle may lie one folder down, as it does once unpacked and packed again."""
        found = [*place.glob(layout.MANIFEST), *place.glob(f"*/{layout.MANIFEST}")]
        if not found:
            raise Refusal(f"That is not a disclosure bundle: it has no {layout.MANIFEST}.")
        folder, hashes = found[0].parent, {}
        paths = sorted(path for path in folder.rglob("*") if path.is_file() and path != found[0])
        for done, path in enumerate(paths):
            progress("Hashing the files", done / len(paths))
            name = path.relative_to(folder)
            if not any(part.startswith(_LITTER) for part in name.parts):
                hashes[name.as_posix()] = file_sha256(path)
        return cls(folder, hashes)

    def read(self, name: str) -> Any:
        try:
            return json.loads((self.folder / name).read_bytes())
        except (OSError, ValueError) as error:
            raise Refusal(f"The bundle's {name} cannot be read. Ask for a new copy.") from error

    @cached_property
    def manifest(self) -> dict[str, Any]:
        manifest = self.read(layout.MANIFEST)
        if not isinstance(manifest, dict) or manifest.get("format") != layout.FORMAT:
            raise Refusal("That is not a disclosure bundle in a format that this version reads.")
        return manifest

    @cached_property
    def runs(self) -> list[dict[str, Any]]:
        names = [n for n in self.hashes if n.startswith(layout.RUNS) and n.endswith(".json")]
        return sorted(map(self.read, names), key=lambda run: run["number"])

    @cached_property
    def events(self) -> list[dict[str, Any]]:
        return self.read(layout.AUDIT)

    @property
    def files(self) -> dict[str, Path]:
        return {sha256: self.folder / name for name, sha256 in self.hashes.items()}


def damage(bundle: Unpacked) -> list[str]:
    return list(_against_manifest(bundle)) or list(_against_audit(bundle))


def _against_manifest(bundle: Unpacked) -> Iterator[str]:
    listed = bundle.manifest["files"]
    for name in sorted(listed.keys() | bundle.hashes.keys()):
        if name not in bundle.hashes:
            yield f"{name} is missing."
        elif name not in listed:
            yield f"{name} has been added: the manifest does not list it."
        elif listed[name] != bundle.hashes[name]:
            yield f"{name} has been altered."


def _against_audit(bundle: Unpacked) -> Iterator[str]:
    """The events hold hashes taken at the time, so a manifest made anew does not hide a change."""
    results = {content_sha256(run["result"]) for run in bundle.runs}
    files, hashes = (
        set(bundle.hashes.values()),
        {e["event"]["id"]: e["sha256"] for e in bundle.events},
    )
    for entry in bundle.events:
        event, facts = entry["event"], entry["event"]["facts"]
        detail = content_sha256(entry["detail"]) if entry["detail"] else ""
        follows = hashes.get(event["id"] - 1, event["previous_sha256"]) == event["previous_sha256"]
        if digest(event) != entry["sha256"] or detail != event["detail_sha256"] or not follows:
            yield f"Audit event {event['id']} has been altered."
        elif event["action"] == "recording.upload" and facts["sha256"] not in files:
            yield f"Recording {facts['recording']} is not here as it was uploaded."
        elif event["action"] in layout.RESULT_ACTIONS and facts["sha256"] not in results:
            yield f"The result of audit event {event['id']} is not here as it was stored."
        elif (
            event["action"] == "report.issue"
            and {facts["pdf_sha256"], facts["docx_sha256"]} - files
        ):
            yield f"Version {facts['number']} of the report is not here as it was issued."
