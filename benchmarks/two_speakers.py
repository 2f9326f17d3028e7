"""Telephone calls in which one speaker stands far off, made without the product's simulator."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from benchmarks.channels import RATE_HZ, make_noise, room_response, transcode

TURNS, TURN_S, GAP_S = 10, 4.0, 0.8
DISPUTED_EACH = 6
COLOUR_HZ = (0, 300, 600, 1000, 1600, 2400, 3400, 8000)


@dataclass(frozen=True)
class Place:
    """Far speech is `quieter_db` below near speech, and the noise is the same throughout."""

    sides_m: tuple[float, float, float]
    rt60_s: float
    near_m: float
    far_m: float
    quieter_db: float
    noise: str
    near_snr_db: float
    codec: str
    bits_per_s: int = 0


PLACES = {
    "kitchen": Place((4, 3.2, 2.5), 0.35, 0.1, 1.8, 8, "fan", 32, "libopencore_amrnb", 7400),
    "office": Place((6, 4.5, 2.8), 0.5, 0.15, 2.5, 10, "hum", 35, "gsm"),
    "hall": Place((10, 7, 3.4), 0.8, 0.3, 4.0, 10, "traffic", 25, "g723_1", 6300),
    "garage": Place((7, 5, 2.4), 0.7, 0.2, 3.0, 12, "fan", 30, "libopus", 8000),
}


def responses(place: Place, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Near and far. The far speaker is also off the microphone's axis, which colours the sound."""
    near, far = (
        room_response((place.sides_m, place.rt60_s, metres), rng)
        for metres in (place.near_m, place.far_m)
    )
    gains_db = rng.normal(0, 2, len(COLOUR_HZ)) - np.linspace(0, 4, len(COLOUR_HZ))
    far = np.convolve(far, signal.firwin2(65, COLOUR_HZ, 10 ** (gains_db / 20), fs=RATE_HZ))
    return near / np.linalg.norm(near), far / np.linalg.norm(far) * 10 ** (-place.quieter_db / 20)


def write_call(
    path: Path,
    voices: tuple[list[Path], list[Path]],
    place: Place,
    heard: tuple[np.ndarray, np.ndarray],
    rng: np.random.Generator,
) -> list[tuple[bool, bool]]:
    """A call, with Audacity labels beside it: A, A-far, B and Q.

    For each disputed stretch, returns whether A spoke it and whether it comes from the recording
    session of the undisputed turns. Half do, as in a real call; half come from another day.
    """
    sessions = [[soundfile.read(file)[0] for file in files[:2]] for files in voices]
    script = []
    for turn in range(TURNS):
        script.append(("A" if turn == TURNS - 1 else "A-far", 0, 0, turn * TURN_S, TURN_S))
        script.append(("B", 1, 0, turn * TURN_S, TURN_S))
    for number in range(DISPUTED_EACH):
        start_s = TURNS * TURN_S + 3 * number
        for session in (0, 1):
            script += [("Q", who, session, start_s, rng.uniform(2, 3)) for who in (0, 1)]

    call, labels, truth, now_s = np.zeros(240 * RATE_HZ), [], [], GAP_S
    for label, who, session, start_s, length_s in script:
        whole = sessions[who][session]
        speech = whole[round(start_s * RATE_HZ) :][: round(length_s * RATE_HZ)] / whole.std()
        if len(speech) < 2 * RATE_HZ:
            continue
        sound, at = signal.fftconvolve(speech, heard[label == "A-far"]), round(now_s * RATE_HZ)
        call[at : at + len(sound)] += sound
        labels.append(f"{now_s:.3f}\t{now_s + len(speech) / RATE_HZ:.3f}\t{label}\n")
        truth += [(who == 0, session == 0)] if label == "Q" else []
        now_s += len(speech) / RATE_HZ + GAP_S
    call = call[: round(now_s * RATE_HZ)]
    noise = make_noise(place.noise, len(call), rng, ())
    call += noise / noise.std() * 10 ** (-place.near_snr_db / 20)
    band = signal.cheby1(4, 0.5, (300, 3400), "bandpass", fs=8000, output="sos")
    call = signal.sosfilt(band, signal.resample_poly(call, 1, 2))
    coded = transcode(0.8 * call / np.abs(call).max(), 8000, place.codec, place.bits_per_s)
    soundfile.write(path, coded, 8000)
    path.with_suffix(".txt").write_text("".join(labels))
    return truth
