"""Where one token's probability comes from."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lm_core.base.arrays import Ints
from lm_core.models.evaluation import surprise
from lm_core.models.ngram.counting.tables import History
from lm_core.models.ngram.model import Model
from lm_core.tokens import UNKNOWN


class WorkedOrder(NamedTuple):
    """One order's part in the recursion. `formula` is LaTeX, and empty for an unseen history."""

    order: int
    ngram: str
    seen: int
    total: int
    formula: str
    probability: float
    contribution: float


class Arithmetic(NamedTuple):
    probability: float
    floor: float  # what the uniform 1/N contributes
    steps: list[WorkedOrder]  # shortest first; the contributions and `floor` sum to `probability`
    matched: Ints  # the longest n-gram that was counted; empty if there is none
    rank: int | None  # among the known tokens
    expected: pd.DataFrame

    @property
    def bits(self) -> float:
        return float(surprise(np.array(self.probability)))


def token_arithmetic(model: Model, sentence: str, token: int) -> Arithmetic:
    """For the scored token at this place, counted from 0."""
    estimator, vocabulary = model.estimator, model.vocabulary
    encoded = model.encode(model.typed([sentence]))
    end = int(np.flatnonzero(encoded.scored)[token]) + 1
    window = slice(max(end - model.order, 0), end)
    ids, own_ids = encoded.ids[window], encoded.stream.ids[window]
    found = _counts_of_last(model, ids)
    sharing = max(vocabulary.unknown_tokens, 1) if ids[-1] == UNKNOWN else 1
    running = estimator.floor(ids[-1:])
    floor = float(running[0]) / sharing
    lower = rf"\frac{{1}}{{{vocabulary.size}}}" if floor else "0"
    steps: list[WorkedOrder] = []
    for order in estimator.orders_used(len(ids)):
        name = encoded.stream.ngram_label(own_ids[-order:])
        if order not in found:
            steps.append(WorkedOrder(order, name, 0, 0, "", float(running[0]) / sharing, 0.0))
            continue
        count, history = found[order]
        step = estimator.step(np.array(count), history)
        running, own, leftover = step.after(running), float(step.own), float(step.leftover)
        own_text, leftover_text = model.smoothing.worked(count, history, vocabulary.size)
        if sharing > 1 and count:
            own_text += rf" \times \frac{{1}}{{{sharing}}}"
        formula = rf"{own_text} + {leftover_text} \times {lower}" if lower != "0" else own_text
        floor, lower = floor * leftover, f"P_{{{order}}}"
        steps = [each._replace(contribution=each.contribution * leftover) for each in steps]
        shares = float(running[0]) / sharing, own / sharing
        steps.append(WorkedOrder(order, name, count, int(history.total), formula, *shares))

    probability = float(running[0]) / sharing
    matched = max((step.order for step in steps if step.seen), default=0)
    rivals = model.tokens_after(encoded.ids[: end - 1])
    likelier = int(np.count_nonzero(rivals.probability > probability * (1 + 1e-9)))
    expected = rivals.head(10)
    names = vocabulary.labels(expected.id.to_numpy()).to_pandas()
    return Arithmetic(
        probability,
        floor,
        steps,
        ids[len(ids) - matched :],
        None if ids[-1] == UNKNOWN else likelier + 1,
        pd.DataFrame({"token": names, "probability": expected.probability}),
    )


def _counts_of_last(model: Model, ids: Ints) -> dict[int, tuple[int, History]]:
    """By order, the count of the n-gram that ends `ids`, and the counts of its history."""
    found = {}
    for positions, count, history, _ in model.estimator.look_up(ids):
        for row in np.flatnonzero(np.arange(len(ids))[positions] == len(ids) - 1):
            own = {
                name: np.broadcast_to(getattr(history, name), count.shape)[row]
                for name in ("total", "distinct", "once", "twice")
            }
            found[history.order] = int(count[row]), history._replace(**own)
    return found
