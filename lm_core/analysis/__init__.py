"""Each module or folder here answers one question about a corpus or a model."""
