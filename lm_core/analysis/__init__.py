"""Each module or folder here answers one question about a corpus or a model."""

from lm_core.analysis.embeddings import (
    continuations,
    is_too_small,
    neighbours,
    unseen_examples,
    vector_map,
)

__all__ = ["continuations", "is_too_small", "neighbours", "unseen_examples", "vector_map"]
