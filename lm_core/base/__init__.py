"""What every stage needs: arrays, strings, threads, errors, the cache and number formats."""

from lm_core.base import cache, formatting, jobs
from lm_core.base.apart import apart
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
from lm_core.base.waiting import Status, watcher, watching

__all__ = [
    "APP_FOLDER",
    "MAX_NUMBER",
    "CorpusError",
    "Progress",
    "SettingsError",
    "Status",
    "VocabularySizeError",
    "apart",
    "cache",
    "check_choice",
    "check_number",
    "formatting",
    "jobs",
    "no_progress",
    "watcher",
    "watching",
]
