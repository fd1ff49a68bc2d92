"""Finding a method's best parameters on development text."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.models.ngram.model import Model, Texts, as_corpus, train_with
from lm_core.models.ngram.scoring import looked_up
from lm_core.models.ngram.settings import Settings
from lm_core.models.ngram.smoothing import (
    UNTUNED_LAMBDA,
    AbsoluteDiscounting,
    AddK,
    Interpolation,
    Smoothing,
)
from lm_core.text.corpus import Corpus
from lm_core.text.splitting import at_most, hold_out_for_tuning

TUNING_BYTES = 500_000  # more development text than this hardly moves a parameter
EM_ROUNDS, EM_TOLERANCE = 500, 2e-5
SEARCH_STEPS = 22
# Development text with no unknown token would send λ to 1, and make the first one impossible.
HIGHEST_LAMBDA = 1 - 1e-6


def tune(model: Model, development: Texts | None = None) -> Model:
    """The model with its best parameters: the λs by EM, k and d by search.

    Without development text, part of the training text is held out for the search.
    """
    if not isinstance(model.smoothing, Interpolation | AddK | AbsoluteDiscounting):
        return model
    searched, text = tuning_pair(model, development)
    best: Smoothing
    if isinstance(model.smoothing, Interpolation):
        best = Interpolation(best_lambdas(searched, text))
    elif isinstance(model.smoothing, AddK):
        best = _search(searched, text, lambda exponent: AddK(10**exponent), -9, 3)
    else:
        best = _search(searched, text, AbsoluteDiscounting, 1e-6, 1)
    return model.with_smoothing(best)


def tuning_pair(model: Model, development: Texts | None) -> tuple[Model, Corpus]:
    """A model and text that it has not seen: with no development text, both from training text."""
    if development is None:
        kept, development = hold_out_for_tuning(model.counts.corpus)
        model = train_with(kept, with_size_kept(model))
    return model, at_most(as_corpus(development), TUNING_BYTES)


def with_size_kept(model: Model) -> Settings:
    """Settings for less training text. The automatic N would shrink with it, so it is fixed."""
    is_automatic = model.settings.vocab_size == "auto"
    return model.settings.changed(vocab_size=model.vocab_size) if is_automatic else model.settings


class _Estimates(NamedTuple):
    """One order's maximum-likelihood estimates, for the tokens whose history it has seen."""

    tokens: Ints
    estimate: Floats


def best_lambdas(model: Model, development: Corpus, fixed: Sequence[float] = ()) -> list[float]:
    """One λ per order by expectation maximisation. The lowest orders can be held at `fixed`.

    Each round asks which order each token came from, and sets λ to the share of the tokens that
    reached an order and were explained by its own counts.
    """
    floor, orders = _estimates(model.with_smoothing(Interpolation(0.5)), development)
    lambdas = np.array([*fixed, *[UNTUNED_LAMBDA] * (model.order - len(fixed))])
    for _ in range(EM_ROUNDS):
        probabilities, own_shares = floor.copy(), []
        for weight, (tokens, estimate) in zip(lambdas, orders, strict=True):
            own = weight * estimate
            probabilities[tokens] = mixed = own + (1 - weight) * probabilities.take(tokens)
            own_shares.append(own / np.maximum(mixed, np.finfo(float).tiny))
        reaching, updated = (probabilities > 0).astype(float), lambdas.copy()
        for order in reversed(range(len(fixed), model.order)):
            reached = reaching.take(orders[order].tokens)
            explained = reached * own_shares[order]
            reaching[orders[order].tokens] = reached - explained
            if reached.any():
                updated[order] = min(explained.sum() / reached.sum(), HIGHEST_LAMBDA)
        lambdas, change = updated, np.abs(updated - lambdas).max()
        if change < EM_TOLERANCE:
            break
    return list(lambdas.tolist())


def _estimates(model: Model, development: Corpus) -> tuple[Floats, list[_Estimates]]:
    floors, start = [], 0
    found = [[_Estimates(np.zeros(0, int), np.zeros(0))] for _ in range(model.order)]
    for ids, evidence in looked_up(model, development):
        scored = model.is_scored(ids)
        for positions, count, history, _ in evidence:
            tokens = np.arange(len(ids))[positions]
            keep = scored[tokens]
            estimates = _Estimates(start + tokens[keep], (count / history.total)[keep])
            found[history.order - 1].append(estimates)
        floors.append(model.floor(ids))
        start += len(ids)
    orders = [_Estimates(*map(np.concatenate, zip(*parts, strict=True))) for parts in found]
    return np.concatenate(floors), orders


def _search(
    model: Model, text: Corpus, method: Callable[[float], Smoothing], low: float, high: float
) -> Smoothing:
    """Golden-section search for the parameter with the least surprise."""

    def cost(parameter: float) -> tuple[int, float]:
        result = model.with_smoothing(method(parameter)).evaluate(text)
        return result.impossible_tokens, float(result.surprise[np.isfinite(result.surprise)].sum())

    shrink = (math.sqrt(5) - 1) / 2
    best = low + shrink * (high - low)
    best_cost = cost(best)
    for _ in range(SEARCH_STEPS):
        mirrored = low + high - best
        if (mirrored_cost := cost(mirrored)) < best_cost:
            best, best_cost, mirrored = mirrored, mirrored_cost, best
        low, high = (mirrored, high) if mirrored < best else (low, mirrored)
    return method(best)
