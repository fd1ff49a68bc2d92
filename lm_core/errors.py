"""The two errors that users can cause. Each message gives the cause and the remedy."""


class CorpusError(ValueError):
    """A file or text cannot be used as a corpus."""


class SettingsError(ValueError):
    """A setting is impossible, or impossible for this corpus."""
