"""The one list of systems. Their modules import heavy libraries only inside functions."""

from analysis.systems.base import System
from analysis.systems.embedding import Embedding

SYSTEMS: dict[str, System] = {system.name: system for system in (Embedding(),)}
