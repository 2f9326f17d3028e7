import csv
import json
from io import StringIO

import numpy as np
import pytest
import soundfile
from django.core.management import CommandError, call_command

from analysis.synthetic import RATE_HZ, record_all, voice

QUICK = ("--systems", "f0,mfcc", "--where", "sex=M")


@pytest.fixture(autouse=True)
def one_cache(monkeypatch, runtime):
    monkeypatch.setattr("cases.runtime.feature_cache", lambda: runtime.cache)


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A call with the speaker on channel 2, his interview, and another man's."""
    folder = tmp_path_factory.mktemp("exhibits")
    call, own, other = record_all([(voice(22), 1), (voice(22), 2), (voice(23), 2)], seconds=10)
    stereo = np.c_[np.zeros_like(call.samples), call.samples]
    soundfile.write(folder / "call.wav", stereo, RATE_HZ)
    return folder / "call.wav", own.write(folder / "own.wav"), other.write(folder / "other.wav")


def command(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output, stderr=StringIO())
    return output.getvalue()


def test_compare(files, synthetic_manifest):
    call, own, other = files
    arguments = ["compare", call, other, "--population", synthetic_manifest, *QUICK]
    arguments += ["--suspect", own, "--no-simulation"]
    with pytest.raises(CommandError, match="Name the channel"):
        command(*arguments)
    arguments += ["--questioned-channel", 2]
    with pytest.raises(CommandError, match="sex declared"):
        command(*arguments, "--questioned-sex", "F")
    with pytest.raises(CommandError, match="at least 1 s"):
        command(*arguments, "--questioned-times", "1-1.5")

    result = json.loads(command(*arguments, "--json"))
    assert result["known"] == [str(own)]
    assert result["log10_lr"] > 0 > result["findings"][1]["log10_lr"]
    assert result["validation"]["cllr"] < 1
    assert [system["name"] for system in result["systems"]] == ["mfcc", "f0"]
    assert result["verbal"].capitalize() in command(*arguments)


def test_validate_writes_trials_that_give_its_figures(synthetic_manifest, tmp_path):
    trials = tmp_path / "trials.csv"
    result = json.loads(
        command("validate", synthetic_manifest, *QUICK, "--trials", trials, "--json")
    )
    assert json.loads(command("metrics", trials, "--json"))["cllr"] == pytest.approx(result["cllr"])
    assert (result["same_trials"], result["different_trials"]) == (22, 44 * 42 / 2)
    assert "MFCC GMM-UBM" in command("validate", synthetic_manifest, *QUICK)


def test_validate_pairs_one_recording_of_each_condition(synthetic_manifest, tmp_path):
    with synthetic_manifest.open() as file:
        rows = list(csv.DictReader(file))
    folder, sides = synthetic_manifest.parent, {"1": "questioned", "2": "known"}
    lines = [
        f"{folder / r['file']},{r['speaker']},{r['session']},{sides[r['session']]}" for r in rows
    ]
    (tmp_path / "broken.wav").write_text("not audio")
    lines = ["file,speaker,session,condition", *lines, "broken.wav,extra,1,questioned"]
    (tmp_path / "marked.csv").write_text("\n".join(lines))
    result = json.loads(command("validate", tmp_path / "marked.csv", "--systems", "f0", "--json"))
    counts = result["same_trials"], result["different_trials"], result["unscored_trials"]
    assert counts == (22, 22 * 21 + 22, 22)


def test_batch_adds_a_column_to_every_row(files, synthetic_manifest, tmp_path):
    pairs, out = files[0].parent / "pairs.csv", tmp_path / "out.csv"
    rows = [f"call.wav,{known},2,{known[0]}" for known in ("own.wav", "lost.wav", "other.wav")]
    pairs.write_text("\n".join(["questioned,known,questioned_channel,note", *rows]))
    arguments = ["batch", pairs, "--population", synthetic_manifest, *QUICK, "--no-simulation"]
    with pytest.raises(CommandError, match="also the input"):
        command(*arguments, "--out", pairs)
    assert "3 pairs" in command(*arguments, "--out", out)
    with out.open(encoding="utf-8-sig") as file:
        own, lost, other = csv.DictReader(file)
    assert float(own["log10_lr"]) > float(lost["log10_lr"]) == 0 > float(other["log10_lr"])
    assert (lost["note"], "lost.wav" in lost["flag"]) == ("l", True)
