"""The distribution of the next token, and how temperature, top-k and top-p reshape it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.base.errors import check_number
from lm_core.models.ngram.counting.tables import NOT_FOUND
from lm_core.models.ngram.estimator import Estimator
from lm_core.models.ngram.settings import MAX_NUMBER
from lm_core.tokens.stream import START

# Several texts in progress: entry m holds, for each, the table row of its last m tokens.
Contexts = list[Ints]


def contexts_after(model: Estimator, ids: Ints) -> Contexts:
    """The context of one text that opens with these tokens."""
    contexts: Contexts = [np.zeros(1, np.int64)]
    for token in np.concatenate(([START], ids))[-model.order :]:
        contexts = advance(model, contexts, np.array([token]))
    return contexts


def advance(model: Estimator, contexts: Contexts, tokens: Ints) -> Contexts:
    """The contexts after one more token each."""
    longer = [
        table.find(table.key(histories, tokens))
        for table, histories in zip(
            model.counts.tables[1 : model.order - 1], contexts[1:], strict=False
        )
    ]
    return [contexts[0], tokens, *longer][: model.order]


def orders_used(model: Estimator, longest: int) -> range:
    return range(1 if model.smoothing.interpolates else longest, longest + 1)


class Distribution(NamedTuple):
    """Tokens seen after the history have their own probability; all others only back off."""

    followers: Ints
    probabilities: Floats
    leftover: float

    def of_all(self, model: Estimator) -> Floats:
        """The probability of every id."""
        probabilities = self.leftover * model.without_history
        probabilities[self.followers] = self.probabilities
        return probabilities


def distribution_after(model: Estimator, context: Sequence[int]) -> Distribution:
    followers: Ints = np.zeros(0, np.int64)
    probabilities, leftover = np.zeros(0), 1.0
    for order in orders_used(model, len(context)):
        table, row = model.table(order), context[order - 1]
        if order == 1 or row == NOT_FOUND:
            continue
        first, last = table.first[row : row + 2].tolist()
        if first == last:
            continue
        tokens, count = table.tokens(slice(first, last)), model.tally(order).counts(first, last)
        if len(followers):  # whatever follows a history also follows its shorter forms
            own_count, count = count, np.zeros(len(followers), np.int32)
            count[followers.searchsorted(tokens)] = own_count
        else:
            followers, probabilities = tokens, model.without_history.take(tokens)
        history = model.history(order, np.array(row))
        probabilities = model.smoothing.step(count, history, model.vocab_size, probabilities)
        leftover *= float(model.smoothing.leftover(history, model.vocab_size))
    return Distribution(followers, probabilities, leftover)


@dataclass(frozen=True)
class Shaping:
    """Temperature, then top-k, then top-p. Tokens of equal probability rank by their id."""

    temperature: float = 1.0
    top_k: int | None = None
    top_p: float = 1.0

    def __post_init__(self) -> None:
        check_number("The temperature", self.temperature, 0, 1000)
        check_number("top-p", self.top_p, 1e-15, 1)
        if self.top_k is not None:
            check_number("top-k", self.top_k, 1, MAX_NUMBER, whole=True)

    def apply(self, probabilities: Floats, sizes: Ints) -> tuple[Floats, Ints]:
        """For groups of tied tokens, likeliest first: a token's weight, and how many stay."""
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
