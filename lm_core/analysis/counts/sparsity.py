"""Most possible n-grams are never seen in training, so smoothing keeps probability for them."""

import numpy as np

from lm_core.models.ngram import Model
from lm_core.text import Corpus
from lm_core.tokens import FIRST_TOKEN, UNKNOWN


def seen_ngrams(model: Model) -> int:
    """Count the distinct n-grams of the model's own order."""
    return model.estimator.table(model.order).counted


def possible_ngrams(model: Model) -> float:
    """Count the n-grams of known tokens in which <s> stands only first and </s> only last."""
    pool = 1 if model.counts.pooled_tokens else 0
    if model.order == 1:
        return model.known_tokens + pool
    inner = float(model.vocabulary.width - FIRST_TOKEN + pool)
    last = inner if model.settings.markers == "none" else inner + 1
    return (inner + 1) * inner ** (model.order - 2) * last


def unknown_mass(model: Model) -> float:
    """Return the probability that the unigram step gives to all unknown tokens together."""
    return float(model.estimator.without_history[UNKNOWN])


def unseen_mass(model: Model, text: Corpus) -> tuple[float, float, float]:
    """Return the mean probability kept for seen and for unseen n-grams, and the share unseen."""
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
