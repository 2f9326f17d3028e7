import zipfile

import pytest

from analysis import archives, limits
from analysis.archives import extract_zip
from analysis.errors import Refusal


def unpacked(entries, folder, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(folder / "a.zip", "w", method) as packed:
        for name, content in entries.items():
            packed.writestr(name, content)
    return extract_zip(folder / "a.zip", folder / "out")


def test_the_manifest_is_found_under_a_top_folder(tmp_path):
    names = ["lab/Manifest.csv", "lab/notes.csv", "lab\\audio\\é.wav", "__MACOSX/lab/._a"]
    manifest = unpacked(dict.fromkeys(names, "x"), tmp_path)
    assert manifest == tmp_path / "out" / "lab" / "Manifest.csv"
    assert (manifest.parent / "audio" / "é.wav").read_text() == "x"


def test_with_no_table_the_tree_is_the_listing(tmp_path):
    assert (
        unpacked({"a/1/x.wav": "x", "a/1/x.csv": "x", "b/1/x.wav": "x"}, tmp_path)
        == tmp_path / "out"
    )


@pytest.mark.parametrize("name", ["../x.wav", "a\\..\\..\\x.wav", "{}/x.wav", "C:\\x.wav"])
def test_a_name_that_leads_outside_unpacks_nothing(tmp_path, name):
    with pytest.raises(Refusal, match="outside"):
        unpacked({"fine.wav": "x", name.format(tmp_path): "x"}, tmp_path)
    assert not list(tmp_path.rglob("*.wav"))


def test_a_link_is_refused(tmp_path):
    link = zipfile.ZipInfo("x.wav")
    link.external_attr = 0o120777 << 16
    with pytest.raises(Refusal, match="link"):
        unpacked({link: "../a.zip"}, tmp_path)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (limits, "MAX_ZIP_ENTRIES", "entries"),
        (limits, "MAX_ZIP_BYTES", "limit"),
        (archives, "SMALL_BYTES", "times its size"),
    ],
)
def test_a_zip_past_a_limit_unpacks_nothing(tmp_path, monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(Refusal, match=message):
        unpacked({"a.wav": bytes(10**6), "b.wav": "x"}, tmp_path)
    assert not list(tmp_path.rglob("*.wav"))


def test_a_cut_off_zip_is_refused(tmp_path):
    (tmp_path / "a.zip").write_bytes(b"PK\x03\x04" + bytes(50))
    with pytest.raises(Refusal, match="damaged"):
        extract_zip(tmp_path / "a.zip", tmp_path / "out")
