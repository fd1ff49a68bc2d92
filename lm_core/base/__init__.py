"""Every stage builds on these arrays, strings, threads, errors and number formats."""

from lm_core.base import formatting
from lm_core.base.errors import (
    MAX_NUMBER,
    CorpusError,
    SettingsError,
    VocabularySizeError,
    check_choice,
    check_number,
)
from lm_core.base.paths import APP_FOLDER
from lm_core.base.threads import Progress, no_progress

__all__ = [
    "APP_FOLDER",
    "MAX_NUMBER",
    "CorpusError",
    "Progress",
    "SettingsError",
    "VocabularySizeError",
    "check_choice",
    "check_number",
    "formatting",
    "no_progress",
]
