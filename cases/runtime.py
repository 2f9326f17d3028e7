"""This installation's cache, speaker model and cores, as the science takes them."""

from pathlib import Path

from django.conf import settings

from analysis.cache import FeatureCache
from analysis.runtime import Progress, Runtime, quiet


def feature_cache() -> FeatureCache:
    return FeatureCache(settings.DATA_DIR / "features")


def runtime(progress: Progress = quiet, *, with_model: bool = True) -> Runtime:
    folder = Path(settings.SPEAKER_MODEL)
    model = folder if with_model and folder.is_dir() else None
    return Runtime(feature_cache(), model, settings.CORES, progress)
