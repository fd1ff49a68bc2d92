"""This module locates the app's own files and its downloads."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries the app inside the package; in a checkout it lies beside it.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent


def cache_folder() -> Path:
    """Return the folder where downloads are kept."""
    from platformdirs import user_cache_path

    chosen = os.environ.get("LM_EXPLORER_CACHE")
    return Path(chosen).expanduser() if chosen else user_cache_path("lm-explorer", appauthor=False)
