"""This module shows, order by order, where one token's probability comes from."""

from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Ints
from lm_core.models.ngram import Model
from lm_core.models.ngram.counting.tables import History
from lm_core.tokens import START, UNKNOWN


class WorkedOrder(NamedTuple):
    """This is one order's step in the recursion. `formula` is LaTeX, or "" for a new history."""

    order: int
    ngram: str  # as the model reads it, with ⟨unk⟩ for what it does not know
    seen: int = 0
    total: int = 0
    is_continuation_count: bool = False
    formula: str = ""
    probability: float = 0.0
    contribution: float = 0.0


class Arithmetic(NamedTuple):
    probability: float
    floor: float  # what the uniform 1/V contributes
    steps: list[WorkedOrder]  # shortest first; the contributions and `floor` sum to `probability`
    unknown: dict[str, int]  # the n-gram's unknown tokens, and how often training really saw each
    matched: Ints  # the longest n-gram that was counted; empty if there is none
    rank: int | None  # among the known tokens; None if it is unknown or impossible
    ties: int  # the other known tokens that are exactly as likely


def token_arithmetic(model: Model, sentence: str, token: int) -> Arithmetic:
    """Work out the probability of the sentence's scored token at this place, counted from 0."""
    encoded, stream = model.encode(model.typed([sentence])), model.counts.stream
    end = int(np.flatnonzero(encoded.scored)[token]) + 1
    window = slice(max(end - model.order, 0), end)
    ids = encoded.ids[window]
    steps, floor = _worked_orders(model, ids)
    probability = steps[-1].probability

    unknown = encoded.stream.ids[window][ids == UNKNOWN]
    real_counts = stream.frequencies[stream.find(encoded.stream.spell(unknown))]
    rivals = model.tokens_after(encoded.ids[: end - 1])
    tied = np.isclose(rivals.probability, probability, rtol=1e-9, atol=0)
    likelier = int(np.count_nonzero((rivals.probability > probability) & ~tied))
    return Arithmetic(
        probability,
        floor,
        steps,
        dict(zip(encoded.stream.labels(unknown).to_pylist(), real_counts.tolist(), strict=True)),
        matched=ids[len(ids) - max((step.order for step in steps if step.seen), default=0) :],
        rank=likelier + 1 if probability and ids[-1] != UNKNOWN else None,
        ties=max(int(np.count_nonzero(tied)) - 1, 0),
    )


def _worked_orders(model: Model, ids: Ints) -> tuple[list[WorkedOrder], float]:
    """Return the recursion's steps for the last id, and what is left of the uniform share."""
    estimator, vocabulary, found = model.estimator, model.vocabulary, _counts_of_last(model, ids)
    sharing = max(vocabulary.unknown_tokens, 1) if ids[-1] == UNKNOWN else 1
    running = estimator.floor(ids[-1:])
    floor = float(running[0]) / sharing
    lower = rf"\frac{{1}}{{{vocabulary.size}}}" if floor else ""
    steps: list[WorkedOrder] = []
    for order in estimator.orders_used(len(ids)):
        worked = WorkedOrder(order, vocabulary.ngram_label(ids[-order:]))
        if order in found:
            count, history = found[order]
            step = estimator.step(np.array(count), history)
            running, leftover = step.after(running), float(step.leftover)
            steps = [each._replace(contribution=each.contribution * leftover) for each in steps]
            is_raw = estimator.tally(order) is estimator.table(order).raw or ids[-order] == START
            worked = worked._replace(
                seen=count,
                total=int(history.total),
                is_continuation_count=not is_raw,
                formula=model.smoothing.formula(count, history, vocabulary.size, lower, sharing),
                contribution=float(step.own) / sharing,
            )
            floor, lower = floor * leftover, f"P_{{{order}}}"
        steps.append(worked._replace(probability=float(running[0]) / sharing))
    return steps, floor


def _counts_of_last(model: Model, ids: Ints) -> dict[int, tuple[int, History]]:
    """Return, by order, the count of the n-gram that ends `ids`, and the counts of its history."""
    found = {}
    for positions, count, history, _ in model.estimator.look_up(ids):
        for row in np.flatnonzero(np.arange(len(ids))[positions] == len(ids) - 1):
            own = {
                name: np.broadcast_to(getattr(history, name), count.shape)[row]
                for name in ("total", "distinct", "once", "twice")
            }
            found[history.order] = int(count[row]), history._replace(**own)
    return found
