"""Golden-section search and EM both find the parameters that best predict held-out text."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from lm_core.base.arrays import Floats
from lm_core.models.ngram.parameters import Parameter
from lm_core.models.ngram.recursion import Step, recurse

EM_START, EM_ROUNDS, EM_TOLERANCE = 0.5, 150, 2e-5
Cost = tuple[int, float]  # the tokens of probability 0, and the bits of the others


class Estimates(NamedTuple):
    """These are one order's estimates c(h,w) / c(h), for the tokens whose history it has seen."""

    positions: slice
    estimate: Floats


class HeldOut(Protocol):
    """A search needs a model's counts, and a text that they have not seen."""

    @property
    def steps(self) -> int:
        """Return how many times to narrow a range down. Each time leaves 62% of it."""

    def cost(self, values: Sequence[float]) -> Cost: ...

    def estimates(self) -> tuple[Floats, list[Estimates]]:
        """Return each token's uniform probability, and what each order estimates.

        The tokens with the longest seen histories come first, so each order has a leading slice.
        """


def golden_section(
    text: HeldOut, parameters: Sequence[Parameter], start: Sequence[float], fixed: int
) -> list[float]:
    """Search for one value at a time. The first `fixed` values stay as they are."""
    values = list(start)

    def cost(which: int, value: float) -> Cost:
        return text.cost([*values[:which], value, *values[which + 1 :]])

    for which in range(fixed, len(values)):
        values[which] = _narrow_down(partial(cost, which), parameters[which], text.steps)
    return values


def _narrow_down(cost: Callable[[float], Cost], parameter: Parameter, steps: int) -> float:
    low, high = parameter.searched or parameter.allowed
    if parameter.logarithmic:
        low, high = math.log10(low), math.log10(high)

    def value(place: float) -> float:
        return math.pow(10, place) if parameter.logarithmic else place

    best = low + (math.sqrt(5) - 1) / 2 * (high - low)
    best_cost = cost(value(best))
    for _ in range(steps):
        mirrored = low + high - best
        if (mirrored_cost := cost(value(mirrored))) < best_cost:
            best, best_cost, mirrored = mirrored, mirrored_cost, best
        low, high = (mirrored, high) if mirrored < best else (low, mirrored)
    return value(best)


def expectation_maximisation(
    text: HeldOut, parameters: Sequence[Parameter], start: Sequence[float], fixed: int
) -> list[float]:
    """Fit a λ per order by EM (Jelinek and Mercer, 1980). The first `fixed` stay as they are.

    Each round asks which order each token came from, and sets λ to the share of the tokens that
    reached an order and were explained by its own counts.
    """
    floor, orders = text.estimates()
    highest = np.array([(each.searched or each.allowed)[1] for each in parameters])

    def improved(lambdas: Floats) -> Floats:
        steps = [
            Step(positions, weight * estimate, 1 - weight)
            for weight, (positions, estimate) in zip(lambdas, orders, strict=True)
        ]
        probabilities = floor.copy()
        mixed = recurse(probabilities, steps)
        reaching, updated = (probabilities > 0).astype(float), lambdas.copy()
        for order in reversed(range(fixed, len(steps))):
            positions, own, _ = steps[order]
            if reached := reaching[positions].sum():
                explained = reaching[positions] * own / (mixed[order] + np.finfo(float).tiny)
                reaching[positions] -= explained
                updated[order] = min(explained.sum() / reached, highest[order])
        return updated

    lambdas = np.array([*start[:fixed], *[EM_START] * (len(start) - fixed)])
    for _ in range(EM_ROUNDS):
        once = improved(lambdas)
        if np.abs(once - lambdas).max() < EM_TOLERANCE:
            return list(once.tolist())
        lambdas = improved(_extrapolated(lambdas, once, improved(once)))
    return list(lambdas.tolist())


def _extrapolated(start: Floats, once: Floats, twice: Floats) -> Floats:
    """EM creeps, so leap along the path of two rounds (SQUAREM: Varadhan and Roland, 2008)."""
    move, bend = once - start, twice - 2 * once + start
    leap = max(np.linalg.norm(move) / (np.linalg.norm(bend) or np.inf), 1)
    # A λ that came too near 0 or 1 would take many rounds to come back.
    return np.clip(start + 2 * leap * move + leap**2 * bend, twice / 4, 1 - (1 - twice) / 4)
