"""The Kneser-Ney baseline counts the text that a network learns from, and nothing more."""

import numpy as np

from lm_core.base.arrays import Floats
from lm_core.base.threads import Progress, no_progress
from lm_core.models.evaluation import surprisal
from lm_core.models.mixture import best_weights
from lm_core.models.neural.network import Network
from lm_core.models.neural.network_text import NetworkText
from lm_core.models.ngram import Model
from lm_core.models.ngram.counting.counts import count_part


def baseline_probabilities(text: NetworkText, progress: Progress = no_progress) -> Floats:
    """Return the 5-gram's probability for each token of the network's held-out text."""
    if not len(text.held_out):
        return np.zeros(0)
    settings = text.settings
    counts = count_part(
        text.corpus, text.vocabulary, text.learnt, settings.counting, settings.order, progress
    )
    return Model(counts, settings).probabilities(text.held_out)[text.predictable(text.held_out)]


def baseline_loss(baseline: Floats) -> float | None:
    """Return the baseline's loss in bits per token, or None if it has no probabilities."""
    return float(surprisal(baseline).mean()) if len(baseline) else None


def tuned_weight(network: Network, baseline: Floats) -> float:
    """Return the network's weight in the mixture that best predicts what neither learnt from."""
    if not len(baseline):
        return 0.5
    text = network.text
    own = network.probabilities(text.held_out)[text.predictable(text.held_out)]
    return best_weights([baseline, own])[1]
