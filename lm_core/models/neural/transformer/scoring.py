"""Short texts are scored in batches, and long ones in overlapping (sliding) windows."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.base.threads import Progress
from lm_core.models.neural.transformer.forward import Transformer
from lm_core.models.neural.transformer.kv_cache import KVCache
from lm_core.models.neural.transformer.layers import Array, log_softmax_at

BATCH_TOKENS = 512


class _Window(NamedTuple):
    """A window reads `ids[first:last]`, and predicts the next token from `scored_from` on."""

    first: int
    scored_from: int
    last: int

    @property
    def length(self) -> int:
        return self.last - self.first


def window_start(history: int, window: int) -> int:
    """Return where the context window starts in a history. A full one slides by half its length."""
    stride = window // 2
    return max(-((window - history) // stride), 0) * stride


def with_one_end(logits: Array, ends: tuple[int, ...]) -> Array:
    """Merge the logits of all end-of-text (EOS) ids into that of the first, in place."""
    if len(others := sorted(set(ends[1:]) - set(ends[:1]))):
        logits[..., ends[0]] = np.logaddexp.reduce(logits[..., [ends[0], *others]], axis=-1)
        logits[..., others] = -np.inf
    return logits


def log_probabilities(model: Transformer, ids: Ints, starts: Ints, progress: Progress) -> Floats:
    """Return ln P of each token of the texts `ids[starts[i]:starts[i + 1]]`; 0 for each first."""
    windows = sorted(_windows(starts, model.config.window), key=lambda window: -window.length)
    found, done, total = np.zeros(len(ids)), 0, sum(window.length for window in windows)
    for batch in _batches(windows):
        first, scored_from, last = np.array(batch).T[:, :, None]
        places = first + np.arange(batch[0].length)  # [texts, tokens]
        is_scored = (scored_from <= places) & (places < last)
        kv_cache = KVCache(model.config, len(batch))
        kv_cache.make_room(batch[0].length)
        # A shorter text runs on into whatever follows it, which its own tokens cannot see.
        for x in model.steps(ids.take(places, mode="clip"), kv_cache):
            step = slice(kv_cache.length - x.shape[1], kv_cache.length)
            if len(targets := places[:, step][is_scored[:, step]] + 1):
                logits = with_one_end(model.logits(x[is_scored[:, step]]), model.config.ends)
                found[targets] = log_softmax_at(logits, ids[targets])
            done += int((places[:, step] < last).sum())
            progress(done / total)
    return found


def _windows(starts: Ints, window: int) -> Iterator[_Window]:
    for start, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        scored_from = start
        while scored_from < end - 1:
            first = start + window_start(scored_from - start + 1, window)
            yield _Window(first, scored_from, last := min(first + window, end - 1))
            scored_from = last


def _batches(longest_first: list[_Window]) -> Iterator[list[_Window]]:
    at = 0
    while at < len(longest_first):
        texts = max(BATCH_TOKENS // longest_first[at].length, 1)
        yield longest_first[at : at + texts]
        at += texts
