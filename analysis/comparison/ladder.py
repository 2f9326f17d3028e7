"""The fixed steps to which durations and bands are rounded, so that work is reused.

They are set before any case, so no result can have influenced what was cut.
"""

from collections.abc import Sequence

import numpy as np

Band = tuple[float, float]

DURATIONS_S = (1, 1.5, 2, 3, 4, 6, 8, 11, 16, 24, 40, 70, 120)
LOW_EDGES_HZ = (60, 300, 500)
HIGH_EDGES_HZ = (1500, 2000, 2500, 3000, 3400, 5000, 7000)
FULL_BAND_HZ = (LOW_EDGES_HZ[0], HIGH_EDGES_HZ[-1])
# A filter's measured edge depends on the voice and the noise behind it.
EDGE_TOLERANCE = 1.08


def duration_rung_s(net_s: float) -> float:
    return max(rung for rung in DURATIONS_S if rung <= max(net_s, DURATIONS_S[0]))


def band_rung_hz(bands_hz: Sequence[Band]) -> Band:
    """The step nearest the recordings' median low edge, and the step below their high edge."""
    low_hz, high_hz = np.median(bands_hz, axis=0)
    fitting = [edge for edge in HIGH_EDGES_HZ if edge <= high_hz * EDGE_TOLERANCE]
    return (
        min(LOW_EDGES_HZ, key=lambda edge: abs(edge - low_hz)),
        max(fitting, default=HIGH_EDGES_HZ[0]),
    )


def common_band_hz(*bands_hz: Band) -> Band:
    return max(low for low, _ in bands_hz), min(high for _, high in bands_hz)
