"""What a long computation needs from its caller: a cache, a model, cores and a progress line."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from analysis.cache import FeatureCache
from analysis.features.hub import HOW_TO_ADD

Item = TypeVar("Item")
Result = TypeVar("Result")
Progress = Callable[[str, float], None]


def quiet(stage: str, fraction: float) -> None:
    """Progress that nobody watches."""


@dataclass(frozen=True)
class Runtime:
    """`progress` takes a stage in words and the fraction of it done; it may raise to cancel.

    `speaker_model` is a folder with `model.onnx` and `model.json`, or None; `model_note` then
    says why there is none and how to add it.
    """

    cache: FeatureCache
    speaker_model: Path | None = None
    cores: int = 1
    progress: Progress = quiet
    model_note: str = f"No speaker model is in use. {HOW_TO_ADD}"

    def map(
        self, work: Callable[[Item], Result], items: Sequence[Item], *, stage: str
    ) -> list[Result]:
        """`work` on each item, in order, in single-threaded processes.

        It must be picklable, and from this package: those processes have not set Django up.
        """
        if not items:
            return []
        from joblib import Parallel, delayed, parallel_config
        from threadpoolctl import threadpool_limits

        self.progress(stage, 0.0)
        results: list[Result] = []
        with parallel_config("loky", inner_max_num_threads=1), threadpool_limits(1):
            pool = Parallel(max(1, min(self.cores, len(items))), return_as="generator")
            for result in pool(delayed(work)(item) for item in items):
                results.append(result)
                self.progress(stage, len(results) / len(items))
        return results
