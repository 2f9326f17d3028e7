"""A reference population's recordings, from a table or a speaker/session/file folder tree."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from analysis import limits
from analysis.errors import Refusal
from analysis.sources import Member, Side, Source, file_sha256
from analysis.tables import NUMBER, Row, Table, quoted, read_table
from analysis.text import decode_text

REQUIRED = ("file", "speaker", "session")
ALIASES = {
    "file": ("filename", "path", "file path", "audio", "audio file", "recording", "wav"),
    "speaker": ("speaker id", "spk", "spk id", "talker", "subject", "participant"),
    "session": ("session id", "recording session", "occasion"),
    "sex": ("gender",),
}
SEXES = dict.fromkeys(("m", "male", "man", "men"), "M") | dict.fromkeys(
    ("f", "female", "woman", "women", "w"), "F"
)
SIDES: dict[str, Side | None] = {
    "": None, "questioned": "questioned", "q": "questioned", "known": "known", "k": "known",
}  # fmt: skip
CHANNEL_NAMES = {"left": "1", "l": "1", "right": "2", "r": "2"}
AUDIO_SUFFIXES = {
    ".3g2", ".3gp", ".aac", ".aif", ".aiff", ".amr", ".au", ".awb", ".bwf", ".caf", ".dss",
    ".flac", ".gsm", ".m4a", ".mka", ".mkv", ".mov", ".mp3", ".mp4", ".oga", ".ogg", ".opus",
    ".sph", ".w64", ".wav", ".webm", ".wma",
}  # fmt: skip


@dataclass(frozen=True)
class Problem:
    """`line` is the table's row, or 0 in a folder tree. `text` names the place itself."""

    line: int
    text: str


@dataclass(frozen=True)
class Manifest:
    members: list[Member]
    problems: list[Problem]

    def checked(self) -> list[Member]:
        """All the members, or none."""
        if self.problems:
            more = len(self.problems) - 1
            raise Refusal(
                self.problems[0].text + (f" Problems in other rows: {more}." * bool(more))
            )
        return self.members


def normal_sex(text: str) -> str:
    """M or F however it was spelled; anything else as it stands."""
    return SEXES.get(text.strip().lower(), text.strip())


def read_manifest(path: Path, *, confine_to: Path | None = None) -> Manifest:
    """With `confine_to`, a file outside that folder is a problem and is never opened."""
    if path.is_dir():
        table = _tree(path, confine_to)
    else:
        table = read_table(path, REQUIRED, aliases=ALIASES)
    members, problems = [], []
    first_use: dict[tuple[Path, int | None], Row] = {}
    first_sex: dict[str, tuple[str, int]] = {}
    first_spelling: dict[str, str] = {}
    for row in table.rows:
        try:
            member = _member(row, confine_to)
            earlier = first_use.setdefault((member.source.path, member.source.channel), row)
            if earlier is not row:
                raise row.refusal(f"this file is also in row {earlier.line}. List it once.")
            spelling = first_spelling.setdefault(member.speaker.casefold(), member.speaker)
            if spelling != member.speaker:
                raise row.refusal(
                    f"speaker {quoted(member.speaker)} differs from {quoted(spelling)} only in "
                    "capitals. Spell one speaker one way."
                )
            if sex := member.metadata.get("sex"):
                other, line = first_sex.setdefault(member.speaker, (sex, row.line))
                if other != sex:
                    raise row.refusal(
                        f"speaker {quoted(member.speaker)} has sex {quoted(sex)} here and "
                        f"{quoted(other)} in row {line}. Correct one of them."
                    )
            members.append(member)
        except Refusal as refusal:
            problems.append(Problem(row.line, str(refusal)))
    return Manifest(members, problems)


def audio_path(row: Row, column: str, *, confine_to: Path | None = None) -> Path:
    """The existing file that a cell names, also when it was typed on Windows or a Mac."""
    typed = row.path(column)
    candidates = [typed, Path(unicodedata.normalize("NFD", str(typed)))]
    if (windows := PureWindowsPath(row[column])).drive:
        # The drive and the first folders were another computer's; the rest may lie by the table.
        parts = windows.parts
        candidates += [row.table.folder.joinpath(*parts[at:]) for at in range(1, len(parts))]
    for candidate in candidates:
        try:
            path = candidate.resolve()
            if confine_to and not path.is_relative_to(confine_to.resolve()):
                raise row.refusal(
                    f"{quoted(row[column])} lies outside the upload. "
                    "Give paths relative to the table."
                )
            if path.is_file():
                return path
        except (OSError, RuntimeError, ValueError):
            continue
    raise row.refusal(f"there is no file {quoted(row[column])}. Give its path from the table.")


def channel_index(row: Row, column: str = "channel") -> int | None:
    """From 0, for a cell that counts from 1. A word such as "landline" chooses nothing."""
    text = CHANNEL_NAMES.get(row[column].lower(), row[column])
    if not NUMBER.fullmatch(text):
        return None
    if float(text) not in range(1, limits.MAX_CHANNELS + 1):
        raise row.refusal(f"{column} is {quoted(text)}. Count channels from 1.")
    return int(float(text)) - 1


def _member(row: Row, confine_to: Path | None) -> Member:
    for column in REQUIRED:
        if not row[column]:
            raise row.refusal(f"{column} is empty. Fill it in.")
    if row["condition"].lower() not in SIDES:
        raise row.refusal(
            f"condition is {quoted(row['condition'])}. Give questioned or known, or leave it empty."
        )
    channel, path = channel_index(row), audio_path(row, "file", confine_to=confine_to)
    try:
        limits.checked_size(path, row["file"], limits.MAX_FILE_BYTES)
    except Refusal as refusal:
        raise row.refusal(str(refusal)) from refusal
    metadata = {c: text for c, text in row.cells.items() if c not in (*REQUIRED, "condition")}
    if "sex" in metadata:
        metadata["sex"] = normal_sex(metadata["sex"])
    source = Source(path, file_sha256(path), row["file"], channel)
    return Member(source, row["speaker"], row["session"], SIDES[row["condition"].lower()], metadata)


def audio_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
        if path.suffix.lower() in AUDIO_SUFFIXES and not hidden and path.is_file():
            yield path


def _tree(folder: Path, confine_to: Path | None) -> Table:
    """A folder of speaker/session/file, at any depth, as the table that would list it."""
    sexes = _librispeech_sexes(folder, confine_to)
    columns = (*REQUIRED, "sex") if sexes else REQUIRED
    table = Table(folder.name, folder, ",", columns, columns)
    files = [path.relative_to(folder) for path in audio_files(folder)]
    for number, relative in enumerate(files, 1):
        if len(relative.parts) < 3 or len(relative.parts) != len(files[0].parts):
            raise Refusal(
                f"{relative} breaks the pattern speaker/session/file. Separate files need not be "
                "separate occasions, so arrange them all that way or add a manifest."
            )
        speaker, session = relative.parts[-3:-1]
        values = (relative.as_posix(), speaker, session, sexes.get(speaker, ""))
        table.rows.append(Row(table, number, values[: len(columns)]))
    if not table.rows:
        raise Refusal(f"{folder.name} holds no audio files. Give a manifest or a corpus folder.")
    return table


def _librispeech_sexes(folder: Path, confine_to: Path | None) -> dict[str, str]:
    """LibriSpeech keeps SPEAKERS.TXT beside its subsets, in lines of "id | sex | ..."."""
    for path in (*folder.glob("SPEAKERS.TXT"), *folder.glob("*/SPEAKERS.TXT"),
                 *folder.resolve().parent.glob("SPEAKERS.TXT")):  # fmt: skip
        if not confine_to or path.resolve().is_relative_to(confine_to.resolve()):
            limits.checked_size(path, path.name, limits.MAX_TABLE_BYTES)
            text = decode_text(path.read_bytes(), path.name)
            return dict(re.findall(r"^(\d+) *\| *([MF]) *\|", text, re.MULTILINE))
    return {}
