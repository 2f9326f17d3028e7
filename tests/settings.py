from fvclab.settings import *  # noqa: F403
