"""A count that would exceed the memory budget is refused before it starts."""

import numpy as np

from lm_core.base.arrays import Ints
from lm_core.base.errors import SettingsError
from lm_core.base.memory import memory_budget
from lm_core.base.threads import no_progress
from lm_core.models.ngram.counting.sorting import sort_positions

BYTES_PER_TOKEN = 16  # the stream, and sorting it
BYTES_PER_NGRAM = 28  # its key, its counts and its followers
BYTES_PER_TYPE = 64  # a distinct token: its spelling and its unigram
SAMPLE_BLOCKS, BLOCK_TOKENS = 256, 2048


def bytes_needed(ids: Ints, types: int, order: int, enough: int = 0) -> int:
    """Estimate counting's peak memory. A rough bound will do where it is below `enough`."""
    unigrams = len(ids) * BYTES_PER_TOKEN + types * BYTES_PER_TYPE
    if (rough := unigrams + len(ids) * BYTES_PER_NGRAM * (order - 1)) <= enough or order == 1:
        return rough
    return unigrams + int(len(ids) * BYTES_PER_NGRAM * sum(_distinct_shares(ids, order)))


def check_budget(ids: Ints, types: int, order: int) -> None:
    budget = memory_budget()
    if (needed := bytes_needed(ids, types, order, budget)) > budget:
        lower = (n for n in range(order - 1, 1, -1) if bytes_needed(ids, types, n) <= budget)
        raise SettingsError(
            f"Order {order} would need about {needed / 1e6:,.0f} MB on this corpus, and the "
            f"budget is {budget / 1e6:,.0f} MB. Order {next(lower, 1)} fits: choose that, or use a "
            "smaller corpus."
        )


def _distinct_shares(ids: Ints, order: int) -> list[float]:
    """Return distinct n-grams per token in a sample, from order 2. The whole text has fewer."""
    if len(ids) > SAMPLE_BLOCKS * BLOCK_TOKENS:
        blocks = np.array_split(ids, SAMPLE_BLOCKS)
        ids = np.concatenate([*(block[:BLOCK_TOKENS] for block in blocks), ids[-1:]])
    shards = sort_positions(ids, order, pooled=True, progress=no_progress)
    return [
        sum(int(np.count_nonzero(shard.opens_ngram(n))) for shard in shards) / len(ids)
        for n in range(2, order + 1)
    ]
