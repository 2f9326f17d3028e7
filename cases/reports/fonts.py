"""Fonts for every script: the libraries' own first, then the system's. Never an empty box."""

import unicodedata
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from analysis.errors import Refusal
from cases.reports.document import Figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Plot


def bundled(pattern: str = "DejaVu*.ttf") -> list[Path]:
    """DejaVu, from matplotlib. Not its whole folder: one font there has a box for everything."""
    import matplotlib

    return sorted((Path(matplotlib.get_data_path()) / "fonts" / "ttf").glob(pattern))


def no_font_for(characters: str, where: str) -> Refusal:
    first = characters[0]
    name = unicodedata.name(first, "an unnamed character")
    return Refusal(
        f"No font on this server has “{characters}” (U+{ord(first):04X}, {name}), which is in "
        f"{where}. Ask a manager to install a font for that script, such as Noto, or reword it."
    )


@cache
def _coverage(path: str) -> tuple[str, frozenset[int]]:
    from matplotlib.ft2font import FT2Font

    try:
        font = FT2Font(path)
    except (OSError, RuntimeError):
        return "", frozenset()
    usable = font.scalable and "LastResort" not in font.family_name.replace(" ", "")
    return font.family_name, frozenset(font.get_charmap() if usable else ())


def drawn(figure: Figure, section_title: str) -> bytes:
    """A figure as a PNG."""
    from analysis.plots.style import render

    plot = figure.draw()
    _cover(plot, f"a figure of the section “{section_title}”")
    return render(plot, "png")


def _cover(plot: "Plot", where: str) -> None:
    """Give each label of a plot the system fonts that DejaVu needs beside it."""
    from matplotlib import font_manager
    from matplotlib.text import Text

    own_family, own = _coverage(str(bundled("DejaVuSans.ttf")[0]))
    for label in plot.findobj(Text):
        lacking = {ord(c) for c in label.get_text() if not c.isspace()} - own
        families = [own_family]
        for path in sorted(font_manager.findSystemFonts()) if lacking else ():
            family, covered = _coverage(path)
            if lacking & covered:
                font_manager.fontManager.addfont(path)
                families.append(family)
                label.set_fontfamily(families)
                lacking -= covered
            if not lacking:
                break
        if lacking:
            raise no_font_for(chr(min(lacking)), where)
