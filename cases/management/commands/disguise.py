from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from analysis.errors import Refusal
from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Write a copy of a recording with the voice disguised, and with none of its metadata."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("original", metavar="IN", type=Path)
        parser.add_argument("copy", metavar="OUT", type=Path, help="a .wav, .flac, .ogg or .mp3")
        parser.add_argument("--pitch", type=float, metavar="RATIO", help="0.4 to 2.5")
        parser.add_argument(
            "--size",
            type=float,
            metavar="RATIO",
            help="of the vocal tract, 0.5 to 2; below 1 raises the formants",
        )
        parser.add_argument(
            "--tilt",
            dest="tilt_db_per_octave",
            type=float,
            metavar="DB",
            help="dB an octave, -6 to 6",
        )
        parser.add_argument("--roughness", type=float, help="-1 creaky to 1 breathy")
        parser.add_argument(
            "--channel", type=int, metavar="N", help="keep only this channel, counted from 1"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        from analysis.disguise.copies import write_copy
        from analysis.disguise.voice import LIMITS, Disguise
        from analysis.sources import Source, file_sha256

        given = {name: options[name] for name in LIMITS if options[name] is not None}
        if not given:
            raise Refusal("Give --pitch and --size, such as --pitch 1.3 --size 0.85.")
        settings = Disguise(**given)
        channel = None if options["channel"] is None else options["channel"] - 1
        source = Source.of(options["original"], channel)
        caveats = write_copy(source, options["copy"], settings, self.progress)
        return {
            "file": str(options["copy"]),
            "sha256": file_sha256(options["copy"]),
            "settings": asdict(settings),
            "caveats": [asdict(caveat) for caveat in caveats],
        }

    def describe(self, result: dict[str, Any]) -> str:
        notes = [caveat["text"] for caveat in result["caveats"]]
        return "\n".join([f"Wrote {result['file']}", *notes])
