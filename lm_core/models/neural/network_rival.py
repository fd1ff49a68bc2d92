"""Kneser-Ney on a network's terms: it counts what the network learns from, and nothing more."""

from lm_core.base import jobs
from lm_core.base.arrays import Floats
from lm_core.base.cache import cached
from lm_core.base.threads import Progress
from lm_core.models.evaluation import surprise
from lm_core.models.mixture import best_weights
from lm_core.models.neural.network import Network
from lm_core.models.neural.network_text import NetworkText
from lm_core.models.ngram import Model
from lm_core.models.ngram.counting.counts import count_part
from lm_core.models.ngram.counting.memory import bytes_needed


def rival_loss(text: NetworkText) -> float | None:
    """Bits per token on the network's held-out text, if it has any."""
    return float(surprise(_rival_probabilities(text)).mean()) if len(text.held_out) else None


@cached
def tuned_weight(network: Network) -> float:
    """The network's weight in the mixture that best predicts what neither part learnt from."""
    text = network.text
    if not len(text.held_out):
        return 0.5
    own = network.probabilities(text.held_out)[text.predictable(text.held_out)]
    return best_weights([_rival_probabilities(text), own])[1]


def _rival_probabilities(text: NetworkText) -> Floats:
    """Only these are kept: the model itself would pass for one that had counted the whole text."""
    settings, vocabulary = text.settings, text.vocabulary

    def work(progress: Progress) -> Floats:
        counts = count_part(
            text.corpus, vocabulary, text.learnt, settings.counting, settings.order, progress
        )
        return Model(counts, settings).probabilities(text.held_out)[text.predictable(text.held_out)]

    return jobs.cached_run(
        ("network's rival", text.cache_key),
        "Counting",
        work,
        lambda: bytes_needed(text.learnt, vocabulary.width, settings.order, jobs.LARGE_BYTES),
    )
