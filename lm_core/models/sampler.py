"""A sampler draws the next token of several texts, from any model."""

from typing import NamedTuple, Protocol

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.models.random_streams import RandomStreams
from lm_core.models.sampling_params import SamplingParams
from lm_core.tokens import START, UNKNOWN, Vocabulary

NO_FOLLOWER = -1


class NextTokenModel(Protocol):
    """A sampler needs only this much of a `LanguageModel`."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    def next_probabilities(self, history: Ints) -> Floats: ...


class Chances(NamedTuple):
    """These are the tokens that may be drawn, likeliest first."""

    ids: Ints
    probabilities: Floats  # the model's own
    chances: Floats  # after temperature, top-k and top-p; they sum to 1
    left_out: float  # the model's probability for all the tokens that have no chance


class Sampler:
    """A sampler holds texts in progress. `start` them, then `draw` and `advance` in turn."""

    def __init__(
        self, model: NextTokenModel, sampling_params: SamplingParams, unknown: bool, seed: int
    ) -> None:
        self.model, self.sampling_params, self.seed = model, sampling_params, seed
        self.allowed = np.zeros(model.vocabulary.width, bool)
        self.allowed[model.vocabulary.known_ids] = True
        self.allowed[model.vocabulary.seen_width :] = False
        self.allowed[[START, UNKNOWN]] = False, unknown

    def start(self, opening: Ints, number: int) -> None:
        self.histories, self.rng = [opening] * number, RandomStreams(self.seed, number)

    def draw(self) -> Ints:
        """Draw a token for each text, or NO_FOLLOWER where none can be drawn."""
        tokens = np.full(len(self.histories), NO_FOLLOWER)
        for text, uniform in enumerate(self.rng.uniform(np.arange(len(tokens)))[0]):
            ids, _, chances, _ = self.chances_after(self.histories[text])
            if len(ids):
                mass = chances.cumsum()
                tokens[text] = ids[mass.searchsorted(uniform * mass[-1], "right")]
        return tokens

    def advance(self, going_on: Ints, tokens: Ints) -> None:
        """Keep only the texts at these places, and add a token to each."""
        self.rng.keep(going_on)
        pairs = zip(going_on, tokens, strict=True)
        self.histories = [np.append(self.histories[text], token) for text, token in pairs]

    def chances_after(self, history: Ints) -> Chances:
        return self.chances_given(self.model.next_probabilities(history))

    def chances_given(self, of_all: Floats) -> Chances:
        ids = np.flatnonzero(self.allowed & (of_all > 0))
        ids = ids.take(np.argsort(-of_all.take(ids), kind="stable"))
        chances = probabilities = of_all.take(ids)
        if len(ids):
            weights, staying = self.sampling_params.apply(
                probabilities, np.ones(len(ids), np.int64)
            )
            weights = np.where(staying, weights, 0)
            chances = weights / weights.sum()
        markers = np.array([START, UNKNOWN])
        barred = markers[self.model.vocabulary.is_scored(markers) & ~self.allowed[markers]]
        never_seen = of_all[self.model.vocabulary.seen_width :]
        left_out = of_all[barred].sum() + never_seen.sum() + probabilities[chances == 0].sum()
        return Chances(ids, probabilities, chances, float(left_out))
