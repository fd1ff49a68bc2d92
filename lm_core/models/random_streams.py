"""Each text has its own random stream, so that it does not depend on the texts beside it."""

import numpy as np

from lm_core.base.arrays import Floats, Ints

# SplitMix64 (Steele, Lea and Flood, 2014). NumPy has no generator for many streams at once.
_STRIDES = np.array([[1], [2]], np.uint64) * np.uint64(0x9E3779B97F4A7C15)
_MIXING = (30, np.uint64(0xBF58476D1CE4E5B9)), (27, np.uint64(0x94D049BB133111EB))


class RandomStreams:
    def __init__(self, seed: int, texts: int) -> None:
        self.states = np.random.PCG64(seed).random_raw(texts)

    def uniform(self, texts: Ints) -> Floats:
        """Draw two rows of uniform numbers in [0, 1), with a column for each of these texts."""
        bits = self.states.take(texts) + _STRIDES
        self.states[texts] = bits[1]
        for shift, multiplier in _MIXING:
            bits ^= bits >> shift
            bits *= multiplier
        bits ^= bits >> 31
        return np.multiply((bits >> 11).view(np.int64), 2.0**-53, dtype=np.float64)

    def keep(self, texts: Ints) -> None:
        """Go on with only these texts, numbered anew from 0."""
        self.states = self.states.take(texts)
