"""Softmax is the last step of every neural model here, and the heart of attention."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def softmax[Float: np.floating[Any]](scores: NDArray[Float]) -> NDArray[Float]:
    """Turn scores into probabilities that sum to 1 along the last axis. Overwrites `scores`."""
    scores -= scores.max(axis=-1, keepdims=True)  # the same result, with no overflow
    np.exp(scores, out=scores)
    scores /= scores.sum(axis=-1, keepdims=True)
    return scores
