"""This installation's cache, speaker model and cores, as the science takes them."""

from django.conf import settings

from analysis.cache import FeatureCache
from analysis.features.hub import ModelStatus, locate, obtain
from analysis.runtime import Progress, Runtime, quiet


def feature_cache() -> FeatureCache:
    return FeatureCache(settings.DATA_DIR / "features")


def model_status() -> ModelStatus:
    """For pages: it never touches the network."""
    return locate(str(settings.SPEAKER_MODEL), settings.DATA_DIR / "models")


def runtime(progress: Progress = quiet, *, with_model: bool = True) -> Runtime:
    """With `with_model`, this may fetch the speaker model, the first time only."""
    name = str(settings.SPEAKER_MODEL) if with_model else "none"
    model = obtain(name, settings.DATA_DIR / "models")
    return Runtime(feature_cache(), model.folder, settings.CORES, progress, model.note)
