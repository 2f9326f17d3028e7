"""The largest inputs that are taken. Each lies well above real use; docs/files.md lists them."""

from pathlib import Path

from analysis.errors import Refusal

MAX_FILE_BYTES = 8 * 2**30
MAX_DURATION_S = 12 * 3600
MAX_CHANNELS = 16
MIN_RATE_HZ = 4_000
MAX_RATE_HZ = 384_000
MAX_ZIP_BYTES = 32 * 2**30  # once unpacked
MAX_ZIP_ENTRIES = 200_000
MAX_ZIP_RATIO = 200  # speech packs about 2 to 1
MAX_TABLE_BYTES = 128 * 2**20  # a workbook counts once unpacked
MAX_TABLE_ROWS = 1_000_000
MAX_TABLE_COLUMNS = 1_000
MAX_TABLE_CELLS = 10_000_000
MAX_LABEL_BYTES = 32 * 2**20


def size_text(size_bytes: int) -> str:
    return f"{size_bytes / 2**30:.3g} GB" if size_bytes >= 2**30 else f"{size_bytes >> 20} MB"


def checked_size(path: Path, name: str, limit_bytes: int) -> int:
    """The size of a file that exists, is not empty and is within the limit."""
    try:
        if not path.is_file():
            raise Refusal(f"There is no file {name}. Check the path.")
        with path.open("rb") as file:
            size = file.seek(0, 2)
    except OSError as error:
        raise Refusal(f"Cannot read {name}: {error.strerror}. Check the path.") from error
    if size == 0:
        raise Refusal(f"{name} is empty. Get the file again from its source.")
    if size > limit_bytes:
        raise Refusal(f"{name} is over the limit of {size_text(limit_bytes)}. Split it into parts.")
    return size
