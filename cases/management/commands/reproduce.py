from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cases.management.base import LabCommand

FROM_AUDIO = (
    "recomputed from the audio: features, scores, validation, calibration and bounds. The value "
    "before bounding must agree too"
)
FROM_SCORES = (
    "recomputed from the stored scores: calibration, fusion and bounds only. The audio was not "
    "analysed again, because {why}"
)


class Command(LabCommand):
    help = "Verify a disclosure bundle, and recompute its likelihood ratios to within 0.01 log10."

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("bundle", type=Path, help="the zip, or the folder it was unpacked to")
        parser.add_argument(
            "--scores-only",
            action="store_true",
            help="do not analyse the audio again, even if it is there",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        from cases.disclosure.reproducing import reproduce

        found = reproduce(options["bundle"], self.progress, scores_only=options["scores_only"])
        return asdict(found) | {"ok": found.passed}

    def describe(self, result: dict[str, Any]) -> str:
        from cases.reports.status import SYNTHETIC

        lines = [SYNTHETIC] * result["synthetic"] + [f"Case {result['reference']}"]
        if result["sha256"]:
            lines.append(f"SHA-256 {result['sha256']} (compare it with the one the lab gave you)")
        lines += result["problems"] or [
            f"All {result['files']:,} files match the manifest and the audit events."
        ]
        last_run = None
        for each in result["results"]:
            if each["run"] != last_run:
                how = FROM_AUDIO if each["basis"] == "audio" else FROM_SCORES.format(**each)
                lines.append(f"Run {(last_run := each['run'])}, {how}.")
            old, new = (
                "none" if each[k] is None else f"{each[k]:.4f}"
                for k in ("stored_log10_lr", "log10_lr")
            )
            verdict = "agrees" if each["agrees"] else "DIFFERS"
            lines.append(
                f"  {each['question']}: log10 LR stored {old}, recomputed {new}: {verdict}"
            )
        if not result["results"] and not result["problems"]:
            lines.append(
                "The case has no computed likelihood ratio, so there is none to recompute."
            )
        lines += [
            f"{name} was {old} there and is {new} here."
            for name, (old, new) in result["versions"].items()
        ]
        if not result["ok"]:
            why = "is not as it was exported" if result["problems"] else "gives another result"
            lines.append(f"FAILED: the bundle {why}.")
        return "\n".join(lines)
