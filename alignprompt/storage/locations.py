"""Where bundled files and the cache live."""

import os
from pathlib import Path

from platformdirs import user_cache_path, user_data_path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_BUNDLE = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

TEMPLATES = _BUNDLE / "templates"
DATASETS = _BUNDLE / "datasets"


def data_folder() -> Path:
    """Return the folder of fetched data sets, which `ALIGNPROMPT_DATA` moves."""
    return Path(os.environ.get("ALIGNPROMPT_DATA") or user_data_path("alignprompt")).expanduser()


def cache_folder() -> Path:
    """Return the folder of cached replies and vectors, which `ALIGNPROMPT_CACHE` moves."""
    return Path(os.environ.get("ALIGNPROMPT_CACHE") or user_cache_path("alignprompt")).expanduser()
