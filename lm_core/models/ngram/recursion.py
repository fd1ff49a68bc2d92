"""Every smoothing method follows one recursion, from the shortest history to the longest:

    P(w | h) = own term + leftover × P(w | h without its first token)

It starts from the uniform 1/V. A history that was never seen takes no step, so it passes all of its
weight to the lower order. A method supplies the own term and the leftover, and nothing else.
"""

from collections.abc import Iterable
from typing import NamedTuple

from lm_core.base.arrays import Floats, Ints


class Step(NamedTuple):
    """A step holds one order's own terms and back-off weights for the tokens at `positions`."""

    positions: Ints | slice
    own: Floats
    leftover: Floats | float

    def after(self, lower: Floats) -> Floats:
        return self.own + self.leftover * lower


def recurse(probabilities: Floats, steps: Iterable[Step]) -> list[Floats]:
    """Apply the steps to `probabilities` in place, and return what each gave at its positions."""
    results = []
    for step in steps:
        results.append(step.after(probabilities[step.positions]))
        probabilities[step.positions] = results[-1]
    return results
