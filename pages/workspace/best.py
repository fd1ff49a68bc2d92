"""Tuning finds the best parameters that a slider can show, and starts added orders at theirs."""

import math
from typing import NamedTuple

from lm_core.models.ngram import HeldOutText, Model, Smoothing, best_values
from lm_core.text import Corpus
from pages.server.cache import cached
from pages.workspace.trials import Trial

ROUGH_STEPS = 13  # enough for the places that a slider shows
_best_values = cached(best_values)


def at_order(model: Model, order: int, development: Corpus | None) -> Model:
    """Return the model at another order, tuning added orders' parameters on development text."""
    smoothing = model.smoothing.at_order(order)
    if order > model.order:
        smoothing = model.smoothing.per_order(model.order).at_order(order)
    changed = model.with_settings(order=order, smoothing=smoothing)
    return with_best_after(changed, len(model.settings.values), development)


def at_each_order(model: Model, highest: int, development: Corpus | None) -> list[Model]:
    """Return the model at orders 1 to `highest`, all from one count."""
    top = at_order(model, highest, development)
    return [top.with_order(order) for order in range(1, highest + 1)]


def with_best_after(model: Model, kept: int, development: Corpus | None) -> Model:
    """Keep the model's first `kept` parameters, and tune and round the rest on development text."""
    settings = model.settings
    if development is None or kept >= len(settings.values):
        return model
    best = _best_values(model, development, kept, ROUGH_STEPS)
    added = [each.rounded(value) for each, value in zip(settings.parameters, best, strict=True)]
    return model.with_smoothing(model.smoothing.with_values([*best[:kept], *added[kept:]]))


class Best(NamedTuple):
    smoothing: Smoothing
    before: float  # perplexities on the trial's text
    after: float


def find_best(trial: Trial, development: Corpus | None = None) -> Best:
    """Tune the smoothing, never for the worse on the trial's text or all the development text."""
    model, before = trial.model, trial.result.perplexity
    found = best_round_values(model, trial.text)
    after = found.evaluate(trial.text).perplexity
    is_better = math.isfinite(after) and round(after, 3) < round(before, 3)  # as the page shows it
    if is_better and development and len(development) > len(trial.text):
        is_better = found.evaluate(development).entropy <= model.evaluate(development).entropy
    return (
        Best(found.smoothing, before, after) if is_better else Best(model.smoothing, before, before)
    )


def best_round_values(model: Model, text: Corpus) -> Model:
    """Tune and round the parameters, then hill-climb, since rounding can spoil the best values."""
    if not (parameters := model.settings.parameters):
        return model
    values, cost = with_best_after(model, 0, text).settings.values, HeldOutText(model, text).cost
    lowest, start = cost(values), None
    while values != start:
        start = values
        for which, parameter in enumerate(parameters):
            for value in parameter.neighbours(values[which]):
                tried = *values[:which], value, *values[which + 1 :]
                if (tried_cost := cost(tried)) < lowest:
                    values, lowest = tried, tried_cost
    return model.with_smoothing(model.smoothing.with_values(values))
