from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.verbal import format_lr, verbal
from cases import comparisons, lab
from cases.demo import build_demo
from cases.management.base import LabCommand


class Command(LabCommand):
    help = "Build a worked case in this installation and print its result."
    needs_database = True

    def arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--corpus", type=Path, metavar="MANIFEST", help="real speech; default: synthetic voices"
        )

    def run(self, **options: Any) -> dict[str, Any]:
        comparison = build_demo(options["corpus"], self.progress)
        result, scale = comparison.result or {}, lab.verbal_scale()
        finding = result["findings"][0]
        log10_lr, validation = finding["log10_lr"], comparisons.validation_of(result, finding) or {}
        return {
            "case": comparison.case.reference,
            "synthetic": comparison.case.synthetic,
            "log10_lr": log10_lr,
            "verbal": finding["no_lr"]["text"] if log10_lr is None else verbal(log10_lr, scale),
            "systems": result["provenance"]["systems"],
            "model_note": result["provenance"]["model_note"],
            "validation": {name: validation.get(name) for name in ("cllr", "cllr_min", "eer")},
        }

    def describe(self, result: dict[str, Any]) -> str:
        voices = "synthetic voices" if result["synthetic"] else "real speech"
        lines = [f"Case {result['case']}, on {voices}: {result['verbal']}"]
        if result["log10_lr"] is not None:
            lines.append(
                f"LR {format_lr(result['log10_lr'])}, Cllr {result['validation']['cllr']:.3f}, "
                f"from {', '.join(result['systems'])}."
            )
        lines += [result["model_note"], "Log in to the site as a manager to open it."]
        return "\n".join(filter(None, lines))
