"""Drawing one next token for each of many texts, without listing the whole vocabulary."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Floats, Ints, search
from lm_core.models import LanguageModel, Shaping
from lm_core.models.ngram.distribution import (
    Contexts,
    Distribution,
    advance,
    contexts_after,
    distribution_after,
)
from lm_core.models.ngram.estimator import Estimator
from lm_core.models.sampler import NO_FOLLOWER, Sampler
from lm_core.tokens import UNKNOWN

REDRAWS = 8  # after this many forbidden tokens in a row, working out the distribution is quicker


class _Groups(NamedTuple):
    """The vocabulary grouped by its probability without history. Few values are distinct."""

    probabilities: Floats
    sizes: Ints
    of_token: Ints


class FastSampler(Sampler):
    def __init__(
        self, model: LanguageModel, estimator: Estimator, shaping: Shaping, unknown: bool, seed: int
    ) -> None:
        super().__init__(model, shaping, unknown, seed)
        self.estimator = estimator

    def start(self, opening: Ints, number: int) -> None:
        self.contexts = [rows.repeat(number) for rows in contexts_after(self.estimator, opening)]

    def advance(self, going_on: Ints, tokens: Ints) -> None:
        continued = [rows.take(going_on) for rows in self.contexts]
        self.contexts = advance(self.estimator, continued, tokens)

    def draw(self) -> Ints:
        contexts = self.contexts
        if self.shaping != Shaping():
            return self._draw_by_rank(contexts)
        tokens = np.empty(len(contexts[0]), np.int64)
        pending: Ints = np.arange(len(tokens))
        for _ in range(REDRAWS):
            drawn = self._draw_by_backing_off([rows.take(pending) for rows in contexts])
            tokens[pending] = drawn
            pending = pending[~self.allowed.take(drawn) & (drawn != NO_FOLLOWER)]
            if not len(pending):
                return tokens
        tokens[pending] = self._draw_by_rank([rows.take(pending) for rows in contexts])
        return tokens

    def _draw_by_backing_off(self, contexts: Contexts) -> Ints:
        """Pick one occurrence of the longest history and take the token after it.

        That happens with chance c(h,w)/c(h). Keeping the token just often enough to make the chance
        its own term leaves exactly the leftover for the next shorter history.

        Say `a` was followed by b b b c, and each count gives up d = 0.5. We pick b 3 times in 4 and
        keep it 2.5 times in 3, which makes 2.5/4. Likewise c gets 0.5/4, and 1/4 backs off.
        """
        estimator, size = self.estimator, self.model.vocab_size
        tokens = np.full(len(contexts[0]), NO_FOLLOWER)
        pending: Ints = np.arange(len(tokens))
        for order in reversed(estimator.orders_used(len(contexts))):
            table, tally = estimator.table(order), estimator.tally(order)
            seen = pending[table.is_followed(contexts[order - 1].take(pending))]
            histories = contexts[order - 1].take(seen)
            history = estimator.history(order, histories)
            pick, keep = self.random.random((2, len(seen)))
            first = tally.running.take(table.first.take(histories))
            rows = search(tally.running, first + (pick * history.total).astype(np.int32))
            count = tally.at(rows)
            own = estimator.smoothing.own(count, history, size)
            tokens[seen] = np.where(
                keep * count / history.total < own, table.tokens(rows), NO_FOLLOWER
            )
            pending = pending[tokens.take(pending) == NO_FOLLOWER]
            if not len(pending):
                return tokens
        if estimator.smoothing.floor(size):
            uniform = self.random.integers(size, size=len(pending))
            tokens[pending] = self._vocabulary.take(uniform, mode="clip")
        return tokens

    def _draw_by_rank(self, contexts: Contexts) -> Ints:
        """Work out each distinct context's distribution, reshape it, and draw from that."""
        if not self.estimator.smoothing.interpolates:  # shorter histories then tell no texts apart
            contexts = [contexts[0]] * (len(contexts) - 1) + contexts[-1:]
        texts_by_context: dict[tuple[int, ...], list[int]] = {}
        for text, context in enumerate(zip(*(rows.tolist() for rows in contexts), strict=True)):
            texts_by_context.setdefault(context, []).append(text)
        tokens = np.empty(len(contexts[0]), np.int64)
        for context, texts in texts_by_context.items():
            tokens[texts] = self._draw_from(distribution_after(self.estimator, context), len(texts))
        return tokens

    def _draw_from(self, distribution: Distribution, number: int) -> list[int]:
        """First draw a probability that several tokens may share, and then one of those."""
        groups = self._groups
        followers = distribution.followers
        own = np.where(self.allowed.take(followers), distribution.probabilities, 0)
        backed_off = distribution.leftover * groups.probabilities
        backed_off_sizes = groups.sizes - np.bincount(
            groups.of_token.take(followers), minlength=len(backed_off)
        )
        values, sizes = _merge_ties(own, backed_off, backed_off_sizes)
        if not len(values):
            return [NO_FOLLOWER] * number

        weights, sizes = self.shaping.apply(values, sizes)
        mass = (weights * sizes).cumsum()
        which_tie, which_token = self.random.random((2, number))
        ties = mass.searchsorted(which_tie * mass[-1], "right").tolist()
        tied_tokens = {}
        for tie in set(ties):
            tied_tokens[tie] = followers[own == values[tie]]
            tied_groups = (backed_off == values[tie]) & (backed_off_sizes > 0)
            if tied_groups.any():
                is_tied = tied_groups.take(groups.of_token)
                is_tied[followers] = own == values[tie]
                tied_tokens[tie] = np.flatnonzero(is_tied)
        return [
            tied_tokens[tie][int(share * sizes[tie])]
            for tie, share in zip(ties, which_token.tolist(), strict=True)
        ]

    @cached_property
    def _vocabulary(self) -> Ints:
        return np.append(self.model.vocabulary.known_ids, UNKNOWN)

    @cached_property
    def _groups(self) -> _Groups:
        probabilities = np.where(self.allowed, self.estimator.without_history, 0)
        values, sizes = np.unique(probabilities, return_counts=True)
        return _Groups(values, sizes, values.searchsorted(probabilities))


def _merge_ties(singles: Floats, shared: Floats, sizes: Ints) -> tuple[Floats, Ints]:
    """The distinct positive probabilities, falling, and how many tokens have each.

    Singles of 0.4 and 0.1, and five tokens that share the value 0.1, give (0.4, 0.1) and (1, 6).
    """
    shared = np.where(sizes > 0, shared, 0)
    values = np.concatenate((singles, shared, (0.0,)))
    values.sort()
    last_of_run = (values[1:] != values[:-1]).nonzero()[0]
    distinct = values.take(last_of_run + 1)
    run_ends = np.concatenate((last_of_run[1:], (len(values) - 1,)))
    present = shared.nonzero()[0]
    others = np.bincount(
        distinct.searchsorted(shared.take(present)), sizes.take(present) - 1, len(distinct)
    )
    return distinct[::-1], (run_ends[: len(distinct)] - last_of_run + others.astype(int))[::-1]
