from .base import *  # noqa: F403

API_ROOT = "api/"
