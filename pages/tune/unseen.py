"""Smoothing divides the probability mass between n-grams seen in training and all the others."""

import pandas as pd

from lm_core.analysis.counts import unknown_mass, unseen_mass
from lm_core.models.ngram import AddK, Interpolation, MaximumLikelihood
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
                "kept for unknown tokens": unknown_mass(model),
                "really unknown": 1 - result.coverage,
            }
        )
    return Sweep(trial, pd.DataFrame(rows))


@cached
def unseen_shares(trial: Trial) -> pd.DataFrame:
    """Return the probability mass kept for unseen n-grams, and their real share, at each order.

    Orders go up to the model's. Both are means over tokens, each with its own longest history.
    """
    orders = range(1, trial.model.order + 1)
    shares = [unseen_mass(trial.model.with_order(order), trial.text) for order in orders]
    columns = ["probability for seen", "probability for unseen", "really unseen"]
    table = pd.DataFrame(shares, columns=columns)
    table.insert(0, "order", list(orders))
    return table
