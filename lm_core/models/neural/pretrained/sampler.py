"""A transformer is sampled in batches, so that several texts share each pass over the weights."""

from typing import Protocol

import numpy as np

from lm_core.base.arrays import Floats, Ints
from lm_core.base.threads import Progress, no_progress
from lm_core.models.neural.transformer.kv_cache import KVCache
from lm_core.models.sampler import NextTokenModel, Sampler
from lm_core.models.sampling_params import SamplingParams


class BatchingModel(NextTokenModel, Protocol):
    """This model can take a step for several texts at once."""

    def shared_prefix(self, histories: Ints) -> KVCache: ...

    def next_of_several(self, histories: Ints, kv_cache: KVCache) -> Floats: ...


class TransformerSampler(Sampler):
    """This sampler draws a batch of texts from a transformer.

    `first_text` numbers its texts among those of one seed. `opening` replaces the prompt's ids.
    """

    model: BatchingModel

    def __init__(
        self,
        model: BatchingModel,
        sampling_params: SamplingParams,
        seed: int,
        first_text: int = 0,
        opening: Ints | None = None,
        progress: Progress = no_progress,  # is told how many rounds were drawn
    ) -> None:
        super().__init__(model, sampling_params, False, seed)
        self.first_text, self.opening, self.progress = first_text, opening, progress

    def start(self, opening: Ints, number: int) -> None:
        self.texts = np.tile(opening if self.opening is None else self.opening, (number, 1))
        self.randoms = [
            np.random.default_rng([self.first_text + text, self.seed]) for text in range(number)
        ]
        self.kv_cache: KVCache | None = None
        self.rounds = 0

    def draw(self) -> Ints:
        self.progress(self.rounds)
        if self.kv_cache is None and (self.texts == self.texts[:1]).all():
            rows = [self.model.next_probabilities(text) for text in self.texts[:1]]
            rows *= len(self.texts)
        else:
            self.kv_cache = self.kv_cache or self.model.shared_prefix(self.texts)
            rows = list(self.model.next_of_several(self.texts, self.kv_cache))
        return np.array(list(map(self._choose, rows, self.randoms, strict=True)), np.int64)

    def advance(self, going_on: Ints, tokens: Ints) -> None:
        if self.kv_cache and len(going_on) < len(self.texts):
            self.kv_cache = self.kv_cache.of_texts(going_on, self.kv_cache.length)
        self.texts = np.column_stack((self.texts[going_on], tokens))
        self.randoms = [self.randoms[text] for text in going_on]
        self.rounds += 1

    def _choose(self, probabilities: Floats, random: np.random.Generator) -> int:
        """Draw a token by an exponential race, which is equivalent to the Gumbel-max trick.

        Each token waits for a random time, shorter the likelier it is, and the first one wins.
        Probabilities differ in their last digits with what was cached or computed beside them.
        That would often move a running sum past a rare token, but hardly ever decides a race.
        """
        waits = random.standard_exponential(len(probabilities))
        if self.sampling_params == SamplingParams():
            return int(np.argmax(probabilities / waits))
        top_k = 1 if self.sampling_params.temperature == 0 else self.sampling_params.top_k
        if top_k and top_k < len(probabilities):  # the others then need no sorting
            least = np.partition(probabilities, -top_k)[-top_k]
            probabilities = np.where(probabilities < least, 0, probabilities)
        ids, _, chances, _ = self.chances_given(probabilities)
        return int(ids[np.argmax(chances / waits[ids])])
