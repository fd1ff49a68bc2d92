"""This sampler draws a token for each of many texts, without listing the whole vocabulary."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Floats, Ints, search
from lm_core.models import LanguageModel, SamplingParams
from lm_core.models.ngram.distribution import (
    Distribution,
    advance,
    contexts_after,
    distribution_after,
)
from lm_core.models.ngram.estimator import Estimator
from lm_core.models.random_streams import RandomStreams
from lm_core.models.sampler import NO_FOLLOWER, Sampler
from lm_core.tokens import UNKNOWN

REDRAWS = 8  # after this many forbidden tokens in a row, working out the distribution is quicker


class _Groups(NamedTuple):
    """Tokens are grouped by their probability without history, since few values are distinct."""

    probabilities: Floats
    sizes: Ints
    of_token: Ints


class FastSampler(Sampler):
    def __init__(
        self,
        model: LanguageModel,
        estimator: Estimator,
        sampling_params: SamplingParams,
        unknown: bool,
        seed: int,
    ) -> None:
        super().__init__(model, sampling_params, unknown, seed)
        self.estimator = estimator

    def start(self, opening: Ints, number: int) -> None:
        self.contexts = [rows.repeat(number) for rows in contexts_after(self.estimator, opening)]
        self.rng = RandomStreams(self.seed, number)

    def advance(self, going_on: Ints, tokens: Ints) -> None:
        continued = [rows.take(going_on) for rows in self.contexts]
        self.contexts = advance(self.estimator, continued, tokens)
        self.rng.keep(going_on)

    def draw(self) -> Ints:
        pending: Ints = np.arange(len(self.contexts[0]))
        if self.sampling_params != SamplingParams():
            return self._draw_by_rank(pending)
        tokens = np.empty(len(pending), np.int64)
        for _ in range(REDRAWS):
            drawn = tokens[pending] = self._draw_by_backing_off(pending)
            pending = pending[~self.allowed.take(drawn) & (drawn != NO_FOLLOWER)]
            if not len(pending):
                return tokens
        tokens[pending] = self._draw_by_rank(pending)
        return tokens

    def _draw_by_backing_off(self, texts: Ints) -> Ints:
        """Pick one occurrence of the longest history and take the token after it.

        That happens with chance c(h,w)/c(h). Keeping the token just often enough to make the chance
        its own term leaves exactly the leftover for the next shorter history.

        Say `a` was followed by b b b c, and each count gives up d = 0.5. We pick b 3 times in 4 and
        keep it 2.5 times in 3, which makes 2.5/4. Likewise c gets 0.5/4, and 1/4 backs off.
        """
        estimator, size = self.estimator, self.model.vocabulary.size
        contexts, pending = self.contexts, texts
        tokens: Ints = np.full(len(contexts[0]), NO_FOLLOWER)
        for order in reversed(estimator.orders_used(len(contexts))):
            table, tally = estimator.table(order), estimator.tally(order)
            seen = pending[table.is_followed(contexts[order - 1].take(pending))]
            histories = contexts[order - 1].take(seen)
            history = estimator.history(order, histories)
            pick, keep = self.rng.uniform(seen)
            first = tally.running.take(table.first.take(histories))
            rows = search(tally.running, first + (pick * history.total).astype(np.int32))
            count = tally.at(rows)
            own = estimator.smoothing.own(count, history, size)
            tokens[seen] = np.where(
                keep * count / history.total < own, table.tokens(rows), NO_FOLLOWER
            )
            pending = pending[tokens.take(pending) == NO_FOLLOWER]
            if not len(pending):
                return tokens.take(texts)
        if estimator.smoothing.floor(size):
            uniform = (self.rng.uniform(pending)[0] * size).astype(np.int64)
            tokens[pending] = self._vocabulary.take(uniform, mode="clip")
        return tokens.take(texts)

    def _draw_by_rank(self, texts: Ints) -> Ints:
        """Work out each distinct context's distribution, reshape it, and draw from that."""
        contexts = [rows.take(texts) for rows in self.contexts]
        if not self.estimator.smoothing.interpolates:  # shorter histories then tell no texts apart
            contexts = [contexts[0]] * (len(contexts) - 1) + contexts[-1:]
        places_by_context: dict[tuple[int, ...], list[int]] = {}
        for place, context in enumerate(zip(*(rows.tolist() for rows in contexts), strict=True)):
            places_by_context.setdefault(context, []).append(place)
        tokens, rolls = np.empty(len(texts), np.int64), self.rng.uniform(texts)
        for context, places in places_by_context.items():
            distribution = distribution_after(self.estimator, context)
            tokens[places] = self._draw_from(distribution, *rolls.take(places, axis=1))
        return tokens

    def _draw_from(
        self, distribution: Distribution, which_tie: Floats, which_token: Floats
    ) -> list[int]:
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
            return [NO_FOLLOWER] * len(which_tie)

        weights, sizes = self.sampling_params.apply(values, sizes)
        mass = (weights * sizes).cumsum()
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
    """Return the distinct positive probabilities, falling, and how many tokens have each.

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
