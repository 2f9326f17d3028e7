import hashlib
import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command

from analysis.runtime import quiet
from cases import casework, retention, storage
from cases.disclosure.reproducing import reproduce
from cases.listening import forms
from tests.fixtures.lab import add_exhibit, run_jobs
from tests.fixtures.reports import compared, exported, issued


def unpacked(bundle, folder):
    with zipfile.ZipFile(bundle) as packed:
        packed.extractall(folder)
    return folder


def rewrite(folder, name, content):
    """Change a file, and the manifest to suit."""
    (folder / name).write_bytes(content)
    manifest = json.loads((folder / "manifest.json").read_bytes())
    manifest["files"][name] = hashlib.sha256(content).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))


def test_another_installation_recomputes_the_lr_from_the_audio(expert, case, population, make_site):
    stored = compared(expert, case, population, ["f0"]).result["findings"][0]["log10_lr"]
    done = make_site().command("reproduce", exported(expert, case, with_population=True), "--json")
    assert done.returncode == 0, done.stderr
    [result] = json.loads(done.stdout)["results"]
    assert result["basis"] == "audio"
    assert result["log10_lr"] == pytest.approx(stored, abs=0.01)


def test_without_the_population_it_recomputes_from_scores_and_says_so(
    expert, case, population, tmp_path
):
    compared(expert, case, population, ["f0"])
    bundle, out = exported(expert, case), io.StringIO()
    folder = unpacked(bundle, tmp_path)
    assert not (folder / "populations" / "audio").exists()
    call_command("reproduce", bundle, stdout=out, stderr=io.StringIO())
    assert "from the stored scores" in out.getvalue()
    assert "does not hold the population's audio" in out.getvalue()

    run = json.loads((folder / "runs/run-1.json").read_bytes())
    run["result"]["findings"][0]["log10_lr"] += 0.02
    rewrite(folder, "runs/run-1.json", json.dumps(run).encode())
    assert "is not here as it was stored" in reproduce(folder, quiet).problems[0]
    rewrite(folder, "audit/events.json", b"[]")
    assert [result.agrees for result in reproduce(folder, quiet).results] == [False]
    with pytest.raises(SystemExit):
        call_command("reproduce", folder, stdout=out, stderr=io.StringIO())


def test_it_holds_the_case_and_nothing_of_another(
    by_ear, expert, reviewer, case, questioned, voice_files, tmp_path
):
    other = casework.open_case(expert, reference="OTHER-CASE", instructions="A secret.")
    foreign = add_exhibit(expert, other, voice_files["other"], "questioned")
    issued(by_ear, reviewer)
    forms.start(reviewer, questioned)
    exported(expert, case)
    run_jobs()
    retention.set_closed(None, case, True, reason="Done.")
    folder = unpacked(exported(expert, case), tmp_path)
    files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*.*")}
    assert (
        files[f"exhibits/{questioned.pk}-questioned-questioned.wav"] == questioned.path.read_bytes()
    )
    assert files["reports/version-1.pdf"] == storage.path(by_ear.pdf_sha256).read_bytes()
    assert {"records/sample.json", "records/review.json", "records/opinion.json"} < set(files)
    assert not {"records/assessment.json", "records/bundle.json"} & set(files)
    everything = b"".join(files.values())
    for secret in ("OTHER-CASE", "A secret.", foreign.sha256, expert.password):
        assert secret.encode() not in everything
    assert reproduce(folder, quiet).passed


def test_any_change_to_a_bundle_is_named(expert, case, questioned, tmp_path):
    folder = unpacked(exported(expert, case), tmp_path / "bundle")
    exhibit = f"exhibits/{questioned.pk}-questioned-questioned.wav"
    (folder / ".DS_Store").write_text("A file manager's litter.")
    assert reproduce(tmp_path, quiet).passed
    (folder / exhibit).write_bytes(b"RIFF")
    (folder / "README.txt").rename(folder / "extra.txt")
    assert reproduce(folder, quiet).problems == [
        "README.txt is missing.",
        f"{exhibit} has been altered.",
        "extra.txt has been added: the manifest does not list it.",
    ]
    (folder / "extra.txt").rename(folder / "README.txt")
    rewrite(folder, exhibit, b"RIFF")
    assert "is not here as it was uploaded" in reproduce(folder, quiet).problems[0]


def test_what_is_not_a_bundle_is_refused_in_a_line(tmp_path, voice_files):
    with pytest.raises(CommandError, match="not a zip"):
        call_command("reproduce", voice_files["known"])
    with pytest.raises(CommandError, match=r"no manifest\.json"):
        call_command("reproduce", tmp_path)
