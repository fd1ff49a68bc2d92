"""The next token's distribution is sparse here: tokens that only back off are not listed."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.models.ngram.counting.tables import NOT_FOUND
from lm_core.models.ngram.estimator import Estimator

# Several texts in progress: entry m holds, for each, the table row of its last m tokens.
# After `<s> a b`, a trigram's are: the empty history, the row of `b`, and the row of `a b`.
Contexts = list[Ints]


def contexts_after(estimator: Estimator, history: Ints) -> Contexts:
    """Return the contexts of one text that has these ids so far."""
    contexts: Contexts = [np.zeros(1, np.int64)]
    for token in history[-estimator.order :]:
        contexts = advance(estimator, contexts, np.array([token]))
    return contexts


def advance(estimator: Estimator, contexts: Contexts, tokens: Ints) -> Contexts:
    """Return the contexts after each text gains one more token."""
    longer = [
        table.find(table.key(histories, tokens))
        for table, histories in zip(
            estimator.counts.tables[1 : estimator.order - 1], contexts[1:], strict=False
        )
    ]
    return [contexts[0], tokens, *longer][: estimator.order]


class Distribution(NamedTuple):
    """Tokens seen after the history have their own probability; all others only back off."""

    followers: Ints
    probabilities: Floats
    leftover: float

    def of_all(self, estimator: Estimator) -> Floats:
        """Return the probability of every id."""
        probabilities = self.leftover * estimator.without_history
        probabilities[self.followers] = self.probabilities
        return probabilities


def distribution_after(estimator: Estimator, context: Sequence[int]) -> Distribution:
    followers: Ints = np.zeros(0, np.int64)
    probabilities, leftover = np.zeros(0), 1.0
    for order in estimator.orders_used(len(context)):
        table, row = estimator.table(order), context[order - 1]
        if order == 1 or row == NOT_FOUND:
            continue
        first, last = table.first[row : row + 2].tolist()
        if first == last:
            continue
        tokens, count = table.tokens(slice(first, last)), estimator.tally(order).counts(first, last)
        if len(followers):  # whatever follows a history also follows its shorter forms
            own_count, count = count, np.zeros(len(followers), np.int32)
            count[followers.searchsorted(tokens)] = own_count
        else:
            followers, probabilities = tokens, estimator.without_history.take(tokens)
        step = estimator.step(count, estimator.history(order, np.array(row)))
        probabilities, leftover = step.after(probabilities), leftover * float(step.leftover)
    return Distribution(followers, probabilities, leftover)
