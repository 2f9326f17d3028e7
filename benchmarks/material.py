"""Files for timing, at a usual size or a multiple of it. No two hold the same bytes."""

import shutil
from collections import defaultdict
from pathlib import Path

import numpy as np
import soundfile

from analysis.criteria import select
from analysis.manifest import read_manifest
from benchmarks.commands import CORPUS

RATE_HZ, EXHIBIT_S, REFERENCE_S, SPEAKERS, PAIRS, ROWS = 16000, 30, 20, 21, 4, 2000


class Material:
    """Speech of men: two to be the case's speakers, and the rest to be the corpus."""

    def __init__(self, folder: Path) -> None:
        files = defaultdict(list)
        for member in select(read_manifest(CORPUS).checked(), ["sex=M"]):
            files[member.speaker].append(member.source.path)
        voices = list(files.values())[: SPEAKERS + 2]
        self.sounds = [[soundfile.read(path)[0] for path in own[:2]] for own in voices]
        self.folder, self.dither = folder, np.random.default_rng(0)

    def _write(self, path: Path, samples: np.ndarray) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, samples + self.dither.normal(0, 5e-5, len(samples)), RATE_HZ)
        return path

    def _name(self, suffix: str) -> Path:
        return self.folder / f"{self.dither.integers(1 << 60):x}{suffix}"

    def exhibit(self, size: int, session: int = 0) -> Path:
        sound = np.resize(self.sounds[0][session], size * EXHIBIT_S * RATE_HZ)
        return self._write(self._name(".wav"), sound)

    def corpus(self, size: int) -> Path:
        """Ten times the size is ten times the speakers, who are the same voices again."""
        folder = self._name("")
        for copy, voice, session in np.ndindex(size, SPEAKERS, 2):
            sound = self.sounds[2 + voice][session][copy * 4 * RATE_HZ :][: REFERENCE_S * RATE_HZ]
            self._write(folder / f"{voice}-{copy}" / str(session) / "speech.wav", sound)
        return folder

    def zipped(self, size: int) -> Path:
        folder = self.corpus(size)
        return Path(shutil.make_archive(str(folder), "zip", folder))

    def pairs(self, size: int) -> Path:
        rows = [f"{self.exhibit(1, 0)},{self.exhibit(1, 1)}\n" for _ in range(size * PAIRS)]
        path = self._name(".csv")
        path.write_text("questioned,known\n" + "".join(rows))
        return path

    def conversation(self, size: int) -> tuple[Path, Path]:
        """Turns of 5 s, and their labels; the last turn is disputed."""
        turns = 16 * size + 1
        parts = [
            np.resize(self.sounds[n % 2][0], 5 * RATE_HZ * turns)[n // 2 * 5 * RATE_HZ :][
                : 5 * RATE_HZ
            ]
            for n in range(turns)
        ]
        labels = self._name(".txt")
        names = ["AB"[n % 2] for n in range(turns - 1)] + ["Disputed"]
        labels.write_text("".join(f"{5 * n}\t{5 * n + 5}\t{x}\n" for n, x in enumerate(names)))
        return self._write(self._name(".wav"), np.concatenate(parts)), labels

    def trials(self, size: int) -> Path:
        pairs = self.dither.integers(40, size=(size * ROWS, 2))
        rows = [f"{a},{b},{int(a == b)},{self.dither.normal(4 * (a == b) - 2)}\n" for a, b in pairs]
        path = self._name(".csv")
        path.write_text("questioned_speaker,known_speaker,same_speaker,log10_lr\n" + "".join(rows))
        return path
