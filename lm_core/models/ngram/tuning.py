"""Tuning finds a smoothing method's best hyperparameters on development text."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lm_core.base.arrays import Floats
from lm_core.models.language_model import Texts, as_corpus
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.searches import Cost, Estimates
from lm_core.text.corpus import Corpus
from lm_core.text.splitting import at_most, hold_out_for_tuning

TUNING_BYTES = 500_000  # more development text than this hardly moves a parameter


def tune(model: Model, development: Texts | None = None) -> Model:
    """Return the model with its best parameters: the λs by EM, and k and d by search.

    Without development text, part of the training text is held out for the search.
    """
    if not model.settings.parameters:
        return model
    searched = model
    if development is None:
        kept, development = hold_out_for_tuning(model.training)
        searched = model.with_less_text(kept)
    text = at_most(as_corpus(development), TUNING_BYTES)
    # A search only comes close to an end of its range, where the model may already stand.
    candidates = best_values(searched, text), model.settings.values
    best = model.smoothing.with_values(min(candidates, key=HeldOutText(searched, text).cost))
    return model.with_smoothing(best.per_order(model.order))


def best_values(model: Model, development: Corpus, fixed: int = 0, steps: int = 22) -> list[float]:
    """Return the best values that the method's search finds. The first `fixed` stay as they are."""
    text = HeldOutText(model, at_most(development, TUNING_BYTES), steps)
    return model.smoothing.search(text, model.settings.parameters, model.settings.values, fixed)


@dataclass(frozen=True)
class HeldOutText:
    """This class gives the parameter searches what they need of a model and a held-out text."""

    model: Model
    text: Corpus
    steps: int = 0

    def cost(self, values: Sequence[float]) -> Cost:
        smoothing = self.model.smoothing.with_values(values)
        result = self.model.with_smoothing(smoothing).evaluate(self.text)
        return result.impossible_tokens, float(result.surprise[np.isfinite(result.surprise)].sum())

    def estimates(self) -> tuple[Floats, list[Estimates]]:
        model, texts = self.model, self.model.encode(self.text)
        estimates, depths = (
            np.zeros((model.order, len(texts.ids))),
            np.zeros(len(texts.ids), np.int8),
        )
        start = 0
        for ids, evidence in model.looked_up(texts):
            batch = slice(start, start := start + len(ids))
            for positions, count, history, _ in evidence:
                estimates[history.order - 1, batch][positions] = count / history.total
                depths[batch][positions] = history.order
        tokens = np.flatnonzero(texts.scored)
        tokens = tokens[np.argsort(-depths[tokens], kind="stable")]
        seen = [slice(np.count_nonzero(depths[tokens] > below)) for below in range(model.order)]
        orders = [Estimates(s, row.take(tokens[s])) for s, row in zip(seen, estimates, strict=True)]
        return model.estimator.floor(texts.ids[tokens]), orders
