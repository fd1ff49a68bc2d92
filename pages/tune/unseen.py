"""Smoothing divides the probability mass between n-grams seen in training and all the others."""

import numpy as np
import pandas as pd

from lm_core.models.ngram import AddK, Interpolation, MaximumLikelihood, Model
from lm_core.text import Corpus
from lm_core.tokens import UNKNOWN
from pages.server.cache import cached
from pages.tune.sweeps import Sweep
from pages.workspace.basis import evaluated
from pages.workspace.trials import Trial


def unknown_token_costs(trial: Trial) -> Sweep:
    """Score a unigram under three methods, with the mass that each keeps for unknown tokens."""
    rows, unigram = [], trial.model.with_order(1)
    for method in (MaximumLikelihood(), AddK(1), Interpolation(0.95)):
        model = unigram.with_smoothing(method)
        result = evaluated(model, trial.text)
        rows.append(
            {
                "method": method.describe(),
                "held-out": result.perplexity,
                "kept for unknown tokens": model.estimator.without_history[UNKNOWN],
                "really unknown": 1 - result.coverage,
            }
        )
    return Sweep(trial, pd.DataFrame(rows))


def unseen_shares(trial: Trial) -> Sweep:
    """Return the probability mass kept for unseen n-grams, and their real share, at each order.

    Orders go up to the model's. Both are means over tokens, each with its own longest history.
    """
    return Sweep(trial, _by_order(trial))


@cached
def _by_order(trial: Trial) -> pd.DataFrame:
    orders = range(1, trial.model.order + 1)
    shares = [_shares(trial.model.with_order(order), trial.text) for order in orders]
    columns = ["probability for seen", "probability for unseen", "really unseen"]
    table = pd.DataFrame(shares, columns=columns)
    table.insert(0, "order", list(orders))
    return table


def _shares(model: Model, text: Corpus) -> tuple[float, float, float]:
    encoded = model.encode(text)
    longest = encoded.longest_order(model.order)
    by_order = list(model.estimator.row_probabilities())
    mass_for_seen, was_seen = np.zeros(len(longest)), np.zeros(len(longest), bool)
    for positions, count, history, history_rows in model.estimator.look_up(encoded.ids):
        table = model.estimator.table(history.order)
        of_seen = np.where(table.raw.counts() > 0, by_order[history.order - 1], 0)
        mass = np.bincount(table.histories(slice(None)), of_seen)[history_rows]
        is_longest = longest[positions] == history.order
        mass_for_seen[positions] = np.where(is_longest, mass, 0)
        was_seen[positions] = (count > 0) & is_longest
    # Maximum likelihood keeps nothing for the unseen, even where it has seen nothing.
    for_seen = float(mass_for_seen[encoded.scored].mean())
    for_unseen = max(1 - for_seen, 0.0) if model.smoothing.floor(model.vocab_size) else 0.0
    return for_seen, for_unseen, float(1 - was_seen[encoded.scored].mean())
