"""Unpacking a corpus from a zip, within the limits and never outside the folder given."""

import shutil
import stat
import unicodedata
import zipfile
import zlib
from pathlib import Path, PurePosixPath, PureWindowsPath

from analysis import limits
from analysis.errors import Refusal
from analysis.tables import quoted

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
UTF8_NAMES = 0x800
ENCRYPTED = 0x1
SMALL_BYTES = 64 * 2**20
DIRECTORY_ENTRY_BYTES = 400


def extract_zip(archive: Path, folder: Path) -> Path:
    """The manifest in the zip or, if it has none, the folder, for `read_manifest`."""
    limits.checked_size(archive, "The zip", limits.MAX_FILE_BYTES)
    try:
        _check_directory(archive)
        with zipfile.ZipFile(archive) as packed:
            for relative, entry in _checked_entries(packed.infolist(), archive, folder).items():
                (folder / relative).parent.mkdir(parents=True, exist_ok=True)
                with packed.open(entry) as source, (folder / relative).open("xb") as target:
                    shutil.copyfileobj(source, target, 1 << 20)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
        raise Refusal("That is not a zip, or it is damaged. Pack it again and resend.") from error
    except OSError as error:
        raise Refusal(f"The zip cannot be unpacked: {error.strerror}. Pack it again.") from error
    return _listing(folder)


def _too_many() -> Refusal:
    return Refusal(f"The zip has over {limits.MAX_ZIP_ENTRIES:,} entries. Split it into parts.")


def _check_directory(archive: Path) -> None:
    """ZipFile loads every entry before any can be counted, so look at the end record first."""
    with archive.open("rb") as file:
        record = zipfile._EndRecData(file)  # type: ignore[attr-defined]
    entries, size_bytes = record[4:6] if record else (0, 0)
    if max(entries, size_bytes / DIRECTORY_ENTRY_BYTES) > limits.MAX_ZIP_ENTRIES:
        raise _too_many()


def _checked_entries(
    entries: list[zipfile.ZipInfo], archive: Path, folder: Path
) -> dict[PurePosixPath, zipfile.ZipInfo]:
    if len(entries) > limits.MAX_ZIP_ENTRIES:
        raise _too_many()
    # ZipFile never yields more of an entry than its stated size.
    unpacked = sum(entry.file_size for entry in entries)
    if unpacked > limits.MAX_ZIP_BYTES:
        limit = limits.size_text(limits.MAX_ZIP_BYTES)
        raise Refusal(f"The zip unpacks to more than the limit of {limit}. Split it into parts.")
    if unpacked > max(SMALL_BYTES, limits.MAX_ZIP_RATIO * archive.stat().st_size):
        raise Refusal(
            f"The zip unpacks to over {limits.MAX_ZIP_RATIO} times its size, which recordings "
            "never do. Check what is in it."
        )
    folder.mkdir(parents=True, exist_ok=True)
    if unpacked > shutil.disk_usage(folder).free:
        raise Refusal("The server's disk has no room to unpack this zip. Tell a manager.")
    files: dict[PurePosixPath, zipfile.ZipInfo] = {}
    for entry in entries:
        name = _name(entry)
        path, shown = PurePosixPath(name), quoted(name)
        link = stat.S_ISLNK(entry.external_attr >> 16)
        if link or PureWindowsPath(name).anchor or ".." in path.parts:
            raise Refusal(f"{shown} in the zip is a link or leads outside it. Pack plain files.")
        if name.endswith("/") or any(part.startswith((".", "__MACOSX")) for part in path.parts):
            continue
        if entry.flag_bits & ENCRYPTED:
            raise Refusal("The zip has a password. Pack it again without one.")
        # The other methods unpack in steps that have no bound on memory.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(f"{shown} is packed by an unusual method. Pack it again with Deflate.")
        if files.setdefault(path, entry) is not entry:
            raise Refusal(f"{shown} is in the zip twice. Pack it again with one copy.")
    return files


def _name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & UTF8_NAMES:  # macOS writes UTF-8 names without saying so
        unflagged = name.encode("cp437").decode("utf-8", "replace")
        name = name if "\ufffd" in unflagged else unflagged
    return unicodedata.normalize("NFC", name.replace("\\", "/"))


def _listing(folder: Path) -> Path:
    """Tables deeper than the top folder belong to speakers, not to the corpus."""
    top = folder
    while len(inside := sorted(top.iterdir())) == 1 and inside[0].is_dir():
        top = inside[0]
    tables = [p for p in inside if p.suffix.lower() in TABLE_SUFFIXES and p.name[0] != "~"]
    tables = [path for path in tables if path.stem.lower() == "manifest"] or tables
    if len(tables) > 1:
        names = quoted(", ".join(path.name for path in tables))
        raise Refusal(f"The zip has several tables: {names}. Name just one of them “manifest”.")
    return tables[0] if tables else folder
