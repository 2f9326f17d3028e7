"""Validating this installation: known-answer checks, and a dated record of them."""

import json
import platform
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils import timezone

from analysis.cache import FeatureCache, digest
from analysis.files import atomic_path
from analysis.runtime import Progress
from analysis.sources import file_sha256
from cases import audit, storage
from cases.runtime import runtime

if TYPE_CHECKING:
    from analysis.known_answers import Check

LIBRARIES = (
    *("fvclab", "django", "numpy", "scipy", "scikit-learn", "soxr", "av", "soundfile"),
    *("onnxruntime", "praat-parselmouth", "matplotlib", "typst", "python-docx"),
)


def versions() -> dict[str, str]:
    """`science` is a hash of the analysis code, which tells builds apart that a number does not."""
    import analysis

    code = sorted(Path(analysis.__file__).parent.rglob("*.py"))
    found = {
        "science": digest([file_sha256(path) for path in code])[:12],
        "python": platform.python_version(),
    }
    for name in LIBRARIES:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            found[name] = "from a checkout" if name == "fvclab" else "absent"
    return found


def _folder() -> Path:
    return settings.DATA_DIR / "selftests"


def records() -> list[dict[str, Any]]:
    """Newest first."""
    return [
        json.loads(path.read_bytes()) for path in sorted(_folder().glob("2*.json"), reverse=True)
    ]


def run(progress: Progress) -> dict[str, Any]:
    from analysis import known_answers
    from analysis.features.embedding import load_model

    with storage.scratch_folder() as scratch:
        ours = replace(runtime(progress), cache=FeatureCache(scratch / "features"))
        groups: dict[str, Callable[[], Iterator[Check]]] = {
            "Likelihood ratios": known_answers.arithmetic,
            "Signals": lambda: known_answers.signals(scratch),
            "A whole comparison": lambda: known_answers.comparison(scratch, ours),
            "Reports and the audit trail": _site,
        }
        checks = []
        for done, (title, group) in enumerate(groups.items()):
            progress(title, done / len(groups))
            checks += [asdict(check) for check in known_answers.guarded(title, group)]
    model = load_model(ours.speaker_model) if ours.speaker_model else None
    return {
        "at": timezone.localtime().isoformat(timespec="seconds"),
        "passed": all(check["passed"] for check in checks),
        "machine": f"{platform.node()}, {platform.platform()}",
        "speaker_model": f"{model.name}, SHA-256 {model.sha256}" if model else "none",
        "versions": versions(),
        "checks": checks,
    }


def _site() -> Iterator["Check"]:
    import io

    import docx

    from analysis.known_answers import Check
    from cases.reports import frozen, issuing
    from cases.reports.document import Paragraph, Section

    sample = "[ʔɪŋ ðə ɫɔː] Σοφία Жуков"
    front = dict.fromkeys(("title", "reference", "author", "lab", "address", "logo", "footer"), "")
    sections = {"sample": Section("Sample", [Paragraph(sample)])}
    document = frozen.freeze(front | {"banners": [], "status": []}, sections, {"sample": []})
    pdf = issuing.render(document, timezone.now(), "pdf")
    yield Check.equal("IPA, Greek and Cyrillic print as PDF/A", True, b"pdfaid:part>2<" in pdf)
    opened = docx.Document(io.BytesIO(issuing.render(document, timezone.now(), "docx")))
    yield Check.equal(
        "They come back from a DOCX", sample, opened.paragraphs[-1].text.split("\t")[-1]
    )
    yield Check.equal("First break in the audit chain", "none", next(audit.chain_damage(), "none"))


def as_text(record: dict[str, Any]) -> str:
    checks = [
        ("pass  " if c["passed"] else "FAIL  ")
        + "{name}: expected {expected}, found {found}".format(**c)
        for c in record["checks"]
    ]
    passed = sum(check["passed"] for check in record["checks"])
    return "\n".join(
        [
            f"fvclab installation validation record, {record['at']}",
            f"Machine: {record['machine']}",
            f"Speaker model: {record['speaker_model']}",
            "Versions: " + ", ".join(f"{name} {v}" for name, v in record["versions"].items()),
            "",
            *checks,
            "",
            f"{'PASSED' if record['passed'] else 'FAILED'}: {passed} of {len(checks)} checks. "
            "This tests the installation; each case still needs its own validation.",
        ]
    )


def keep(record: dict[str, Any]) -> Path:
    """As text and as JSON, with the text's hash in the audit trail."""
    target = _folder() / f"{timezone.now():%Y-%m-%dT%H%M%SZ}.txt"
    for path, text in (
        (target, as_text(record)),
        (target.with_suffix(".json"), json.dumps(record)),
    ):
        with atomic_path(path) as partial:
            partial.write_text(text + "\n", encoding="utf-8")
    sentence = f"ran the self-test, which {'passed' if record['passed'] else 'failed'}"
    audit.record(None, "lab.selftest", sentence, sha256=file_sha256(target))
    return target
