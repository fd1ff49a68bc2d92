"""Where one token's probability comes from."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from lm_core.base.arrays import Ints
from lm_core.models.ngram.counting.tables import History
from lm_core.models.ngram.distribution import orders_used
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.scoring import encode, surprise
from lm_core.tokens.labels import labels, ngram_label
from lm_core.tokens.stream import UNKNOWN


class Step(NamedTuple):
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
    steps: list[
        Step
    ]  # shortest history first; their contributions and `floor` sum to `probability`
    matched: Ints  # the longest n-gram that was counted; empty if there is none
    rank: int | None  # among the known tokens
    expected: pd.DataFrame

    @property
    def bits(self) -> float:
        return float(surprise(np.array(self.probability)))


def arithmetic(model: Model, sentence: str, token: int) -> Arithmetic:
    """For the scored token at this place, counted from 0."""
    encoded = encode(model, model.typed([sentence]))
    end = int(np.flatnonzero(encoded.scored)[token]) + 1
    window = slice(max(end - model.order, 0), end)
    ids, own_ids = encoded.ids[window], encoded.stream.ids[window]
    found = _counts_of_last(model, ids)
    smoothing, size = model.smoothing, model.vocab_size
    sharing = max(model.unknown_tokens, 1) if ids[-1] == UNKNOWN else 1
    floor = probability = float(model.floor(ids)[-1]) / sharing
    lower = rf"\frac{{1}}{{{size}}}" if floor else "0"
    steps: list[Step] = []
    for order in orders_used(model, len(ids)):
        name = ngram_label(encoded.stream, own_ids[-order:])
        if order not in found:
            steps.append(Step(order, name, 0, 0, "", probability, 0.0))
            continue
        count, history = found[order]
        own = float(smoothing.own(np.array(count), history, size)) / sharing
        leftover = float(smoothing.leftover(history, size))
        own_text, leftover_text = smoothing.worked(count, history, size)
        if sharing > 1 and count:
            own_text += rf" \times \frac{{1}}{{{sharing}}}"
        formula = rf"{own_text} + {leftover_text} \times {lower}" if lower != "0" else own_text
        probability, floor, lower = own + leftover * probability, floor * leftover, f"P_{{{order}}}"
        steps = [step._replace(contribution=step.contribution * leftover) for step in steps]
        steps.append(Step(order, name, count, int(history.total), formula, probability, own))

    matched = max((step.order for step in steps if step.seen), default=0)
    rivals = model.tokens_after(encoded.ids[1 : end - 1]) if end > 1 else _first_rivals(model)
    likelier = int(np.count_nonzero(rivals.probability > probability * (1 + 1e-9)))
    expected = rivals.head(10)
    names = labels(model.counts.stream, expected.id.to_numpy()).to_pandas()
    return Arithmetic(
        probability,
        floor,
        steps,
        ids[len(ids) - matched :],
        None if ids[-1] == UNKNOWN else likelier + 1,
        pd.DataFrame({"token": names, "probability": expected.probability}),
    )


def _first_rivals(model: Model) -> pd.DataFrame:
    """A scored <s> has no history, so it competes with the unigrams."""
    table = model.with_order(1).next_tokens()
    table["probability"] = model.with_unigrams()[table.id]
    return table.sort_values("probability", ascending=False, kind="stable", ignore_index=True)


def _counts_of_last(model: Model, ids: Ints) -> dict[int, tuple[int, History]]:
    """By order, the count of the n-gram that ends `ids`, and the counts of its history."""
    found = {}
    for positions, count, history, _ in model.look_up(ids):
        for row in np.flatnonzero(np.arange(len(ids))[positions] == len(ids) - 1):
            own = {
                name: np.broadcast_to(getattr(history, name), count.shape)[row]
                for name in ("total", "distinct", "once", "twice")
            }
            found[history.order] = int(count[row]), history._replace(**own)
    return found
