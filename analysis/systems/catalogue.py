"""The one list of systems. Their modules import heavy libraries only inside functions."""

from analysis.systems.base import System
from analysis.systems.cepstral import Dynamics, Lpcc, Mfcc
from analysis.systems.counts import Counts
from analysis.systems.embedding import Embedding
from analysis.systems.f0 import F0
from analysis.systems.long_term_formants import LongTermFormants
from analysis.systems.tempo import Tempo
from analysis.systems.tokens import FilledPauses, Vowels

SYSTEMS: dict[str, System] = {
    system.name: system
    for system in (
        Embedding(),
        Mfcc(),
        Lpcc(),
        Dynamics(),
        F0(),
        LongTermFormants(),
        Tempo(),
        Vowels(),
        FilledPauses(),
        Counts(),
    )
}
