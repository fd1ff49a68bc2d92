"""Temperature, top-k and top-p (nucleus) sampling reshape the next token's probabilities."""

from dataclasses import dataclass

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import MAX_NUMBER, check_number


@dataclass(frozen=True)
class SamplingParams:
    """Temperature applies first, then top-k, then top-p. Equally likely tokens rank by their id."""

    temperature: float = 1.0
    top_k: int | None = None
    top_p: float = 1.0

    def __post_init__(self) -> None:
        check_number("The temperature", self.temperature, 0, 1000)
        check_number("top-p", self.top_p, 1e-15, 1)
        if self.top_k is not None:
            check_number("top-k", self.top_k, 1, MAX_NUMBER, whole=True)

    def apply(self, probabilities: Floats, sizes: Ints) -> tuple[Floats, Ints]:
        """Return a token's weight and how many stay, for each group of ties, likeliest first."""
        top_k = 1 if self.temperature == 0 else self.top_k
        weights = (probabilities / probabilities[0]) ** (1 / (self.temperature or 1))
        if top_k is not None:
            sizes = np.minimum(sizes, np.maximum(top_k - (sizes.cumsum() - sizes), 0))
        if self.top_p < 1:
            mass = (weights * sizes).cumsum()
            # The margin keeps rounding from adding a token when the sum is exactly top-p.
            wanted = self.top_p * mass[-1] * (1 - 1e-12)
            last = int(mass.searchsorted(wanted))
            surplus = int((mass[last] - wanted) / weights[last])
            sizes = sizes.copy()
            sizes[last] = max(sizes[last] - surplus, 1)
            sizes[last + 1 :] = 0
        return weights, sizes
