"""The memory budget says how large a model may be."""

import os

from lm_core.base.errors import SettingsError

DEFAULT_BUDGET_MB = 3000


def memory_budget() -> int:
    """Return the bytes that one model may take, as set by `LM_EXPLORER_MEMORY_MB`."""
    setting = os.environ.get("LM_EXPLORER_MEMORY_MB", str(DEFAULT_BUDGET_MB))
    if not setting.isdecimal():
        raise SettingsError("LM_EXPLORER_MEMORY_MB must be a whole number of megabytes.")
    return int(setting) * 1_000_000
