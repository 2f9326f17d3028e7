"""Every feature through page, REST and command, at a usual size and at ten times that.

A time runs until the feature's jobs have ended. Each door gets audio of its own, so that none
finds another's work in the cache.

usage: python -m benchmarks.features [SIZE ...]
"""

import io
import re
import sys
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import requests

from analysis.cache import digest
from benchmarks.commands import MODEL
from benchmarks.lab_site import installation, logged_in, seconds, started, submit
from benchmarks.material import Material
from tests.fixtures.site import Site, wait_for

DOORS, SIZES = ("page", "REST", "command"), tuple(map(int, sys.argv[1:])) or (1, 10)


class Bench:
    def __init__(self, site: Site) -> None:
        self.site, self.api, self.made = site, started(site), Material(site.folder / "material")
        self.session = logged_in(site)
        self.taken: dict[str, dict[tuple[str, int], float]] = defaultdict(dict)
        self.size, self.population = 1, self.made.corpus(1)
        self.command("import_corpus", self.population)
        self.settle()

    def settle(self) -> None:
        def idle() -> bool:
            text = requests.get(f"{self.site.url}/metrics/").text
            return not re.search(r"unfinished\S+ [1-9]", text)

        wait_for(idle, patience_s=900)
        if failed := self.api.get("jobs/?state=failed")["results"]:
            raise SystemExit(self.api.get(f"jobs/{failed[0]['id']}/"))

    def time(self, feature: str, door: str, work: Callable[..., object], *given: object) -> None:
        self.settle()
        taken = seconds(lambda: work(*given)) + seconds(self.settle) * (door != "command")
        self.taken[feature][door, self.size] = taken
        print(f"{feature}, {door}, size {self.size}: {taken:.1f} s", file=sys.stderr, flush=True)

    def command(self, *arguments: object) -> None:
        if (done := self.site.command(*arguments)).returncode:
            raise SystemExit(f"{arguments[0]}: {done.stderr[-500:]}")

    def post(self, path: str, fields: dict[str, object] | None = None) -> str:
        sent = {
            k: (v.name, v.read_bytes()) if isinstance(v, Path) else v
            for k, v in (fields or {}).items()
        }
        reply = submit(self.session, self.site.url + path, **sent)
        if refusal := re.search(r'(?:"errorlist"[^>]*><li>|role="alert">)([^<]+)', reply.text):
            raise SystemExit(f"{path}: {refusal[1]}")
        return reply.headers.get("Location", reply.url.removeprefix(self.site.url))

    def get(self, path: str) -> None:
        self.session.get(self.site.url + path).raise_for_status()

    def view(self, path: str) -> None:
        """A page with all its plots."""
        page = self.session.get(self.site.url + path)
        page.raise_for_status()
        for image in re.findall(r'<img src="(/[^"]+)"', page.text):
            self.get(image.replace("&amp;", "&"))

    def new_case(self) -> tuple[int, int]:
        exhibits = (self.made.exhibit(self.size, session) for session in (0, 1))
        return self.api.prepare_case(1, *exhibits)

    def intake(self) -> None:
        made, size = self.made, self.size
        case, name = self.api.post("cases/", reference="Intake")["id"], "Take in a recording"
        upload = {"role": "known", "file": made.exhibit(size)}
        self.time(name, "page", self.post, f"/cases/{case}/recordings/upload/", upload)
        self.time(name, "REST", self.api.upload, case, made.exhibit(size).read_bytes(), "known")
        self.time(name, "command", self.command, "inspect", made.exhibit(size))
        name, words = "Check a corpus", {"name": "Timed", "licence": "CC BY 4.0"}
        self.time(name, "page", self.post, "/corpora/", {**words, "file": made.zipped(size)})
        sent = {"data": words, "files": {"file": io.BytesIO(made.zipped(size).read_bytes())}}
        self.time(name, "REST", lambda: self.api.call("POST", "corpora/", **sent))
        self.time(name, "command", self.command, "import_corpus", made.corpus(size), "--check")
        corpus = self.api.get("corpora/")["results"][0]["id"]
        self.time(
            "Import it and check its labels", "REST", self.api.post, f"corpora/{corpus}/import/"
        )
        self.time(
            "Explore it, and validate its fusions",
            "page",
            self.post,
            f"/corpora/{corpus}/explore/",
            {"components": 64},
        )
        self.time("Validate", "command", self.command, "validate", made.corpus(size))
        name = "Metrics of a table of trials"
        table = {"name": "Other", "calibration": "logistic", "file": made.trials(size)}
        self.time(name, "page", self.post, f"/cases/{case}/validations/new/", table)
        self.time(name, "command", self.command, "metrics", made.trials(size))

    def casework(self) -> None:
        api, made, size, name = self.api, self.made, self.size, "Compare"
        case, population = self.new_case()
        self.time(
            name, "REST", lambda: api.post(f"cases/{case}/comparisons/", population=population)
        )
        exhibits = [made.exhibit(size, session) for session in (0, 1)]
        self.time(
            name, "command", self.command, "compare", *exhibits, "--population", self.population
        )
        other, (case, population) = case, self.new_case()
        at, run = (
            f"/cases/{case}",
            {"population": population, "calibration": "bigaussian", "simulate": "on"},
        )
        self.time("Estimate the conditions", "page", self.post, f"{at}/conditions/estimate/")
        self.time(name, "page", self.post, f"{at}/comparisons/", run)
        number = api.get(f"cases/{case}/comparisons/")["results"][0]["id"]
        self.time("Read its result", "page", self.view, f"/comparisons/{number}/")
        self.time("Read its result", "REST", api.get, f"comparisons/{number}/")
        pairs = made.pairs(size), "--population", self.population, "--out", made.folder / "out.csv"
        self.time("Compare a batch", "command", self.command, "batch", *pairs)
        self.time("Acoustic measures", "page", self.post, f"{at}/acoustics/", run)
        self.time("Acoustic measures", "command", self.command, "measure", made.exhibit(size))
        self.time("Draft the report", "page", self.post, f"{at}/report/draft/")
        self.time("Draft the report", "REST", api.post, f"cases/{other}/reports/")
        report = api.get(f"cases/{case}/reports/")["results"][0]["id"]
        self.time("Print it as PDF", "page", self.get, f"/reports/{report}/report.pdf")
        self.time("Print it as PDF", "REST", api.call, "GET", f"reports/{report}/pdf/")
        self.time("Export it for Word", "page", self.get, f"/reports/{report}/report.docx")
        self.time("Pack a disclosure bundle", "page", self.post, f"{at}/report/disclosure/")
        self.time("Pack a disclosure bundle", "REST", api.post, f"cases/{other}/bundles/")
        bundle, packed = made.folder / "bundle.zip", api.get(f"cases/{other}/bundles/")["results"]
        bundle.write_bytes(api.call("GET", f"bundles/{packed[0]['id']}/file/").content)
        self.time("Reproduce it from its scores", "command", self.command, "reproduce", bundle)
        self.tools(case)

    def tools(self, case: int) -> None:
        at, known = f"/cases/{case}", self.api.get(f"cases/{case}/recordings/")["results"][1]["id"]
        chosen = {
            "sample": self.api.get(f"recordings/{known}/samples/")["results"][0]["id"],
            "corpus": 1,
        }
        self.time("Start a listening form", "page", self.post, f"/recordings/{known}/forms/")
        self.time("Search for a speaker", "page", self.post, f"{at}/searches/", chosen)
        lineup = {
            "suspect": chosen["sample"],
            "description": "A man",
            "foil_count": 8,
            "seconds": 15,
        }
        self.time("Propose foils", "page", self.post, f"{at}/lineups/", chosen | lineup)
        shift = {"sample": chosen["sample"], "size": 0.85, "pitch": 1.3}
        shift |= {"tilt_db_per_octave": 0, "roughness": 0}
        self.time("Disguise", "page", self.post, f"{at}/disguises/", shift)
        files = self.made.exhibit(self.size), self.site.folder / f"disguised-{self.size}.wav"
        self.time(
            "Disguise", "command", self.command, "disguise", *files, "--pitch", 1.3, "--size", 0.85
        )

    def conversations(self) -> None:
        audio, labels = self.made.conversation(self.size)
        case = self.api.post("cases/", reference="Turns", kind="disputed")["id"]
        self.api.post(f"cases/{case}/propositions/", same_speaker="A", different_speaker="B")
        at = f"/recordings/{self.api.upload(case, audio.read_bytes(), 'questioned')['id']}/markup"
        self.time(
            "Read a label file",
            "page",
            self.post,
            f"{at}/import/",
            {"file": labels, "version": 0, "kind": "by_label"},
        )
        self.time("Read a label file", "command", self.command, "labels", labels)
        self.time(
            "Propose who speaks", "page", self.post, f"{at}/propose/", {"speakers": 2, "channel": 1}
        )
        run: dict[str, object] = {"reason": "Only two were there"}
        for tier, role in (("A", "candidate"), ("B", "candidate"), ("Disputed", "disputed")):
            row = {"role": role, "speaker": tier[:1] * (role == "candidate")}
            row |= {"distance": "near", "effort": "normal"}
            run |= {f"{column}_{digest(tier)[:12]}": value for column, value in row.items()}
        self.time("A disputed utterance", "page", self.post, f"/cases/{case}/disputed/", run)
        marks = ("--labels", labels, "--a", "A", "--b", "B", "--questioned", "Disputed")
        self.time("A disputed utterance", "command", self.command, "closedset", audio, *marks)

    def upkeep(self) -> None:
        self.time("Verify", "page", self.post, "/audit/verify/")
        self.time("Verify", "command", self.command, "verify")
        self.time("Export the audit trail", "page", self.get, "/audit/events.csv")
        backup = self.site.folder / f"{self.size}.zip"
        self.time("Back up", "command", self.command, "backup", backup)
        with installation() as empty:
            self.time(
                "Restore", "command", lambda: empty.command("restore", backup).check_returncode()
            )

    def table(self) -> str:
        def cell(times: dict[tuple[str, int], float], door: str) -> str:
            return " / ".join(f"{times[door, size]:.1f}" for size in SIZES if (door, size) in times)

        rows = [
            [name, *(cell(times, door) or "–" for door in DOORS)]
            for name, times in self.taken.items()
        ]
        head = [["Seconds, usual / ten times", "Page", "REST", "Command"], ["---"] * 4]
        return "\n".join(f"| {' | '.join(row)} |" for row in head + rows)


def main() -> None:
    with installation(FVCLAB_SPEAKER_MODEL=str(MODEL)) as site:
        bench = Bench(site)
        try:
            for size in SIZES:
                bench.size = size
                for part in (bench.intake, bench.casework, bench.conversations, bench.upkeep):
                    part()
        finally:
            print(bench.table())


if __name__ == "__main__":
    main()
