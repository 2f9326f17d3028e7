from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Triage a recording: its format, true bandwidth, net speech, noise, clipping and damage."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--channel", type=int, default=1, help="counted from 1 (default 1)")

    def run(self, **options: Any) -> dict[str, Any]:
        from analysis import limits
        from analysis.audio.triage import triage
        from analysis.sources import Source

        path, channel = options["file"], options["channel"]
        limits.checked_size(path, str(path), limits.MAX_FILE_BYTES)
        sheet = triage(Source.of(path, channel - 1), self.progress)
        return {"file": str(path), **asdict(sheet), "channel": channel}

    def describe(self, result: dict[str, Any]) -> str:
        def figure(key: str, unit: str, form: str = ".0f") -> str:
            return "not measurable" if result[key] is None else f"{result[key]:{form}} {unit}"

        rows = {
            "File": result["file"],
            "SHA-256": result["sha256"],
            "Format": f"{result['codec']} in {result['container']}, {result['sample_rate_hz']} Hz",
            "Channel": f"{result['channel']} of {result['channels']}",
            "Duration": figure("duration_s", "s", ".2f"),
            "Net speech": figure("net_speech_s", "s", ".1f"),
            "Bandwidth": figure("bandwidth_hz", "Hz"),
            "Lower edge": figure("low_edge_hz", "Hz"),
            "SNR": figure("snr_db", "dB"),
            "Clipping": figure("clipped_fraction", "of samples", ".2%"),
            "Suitability": result["suitability"],
        }
        findings = [f"{found['level']:<12}{found['text']}" for found in result["findings"]]
        return "\n".join([*(f"{name:<12}{text}" for name, text in rows.items()), "", *findings])
