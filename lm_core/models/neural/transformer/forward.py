"""What GPT-2 and Llama have in common: layers of attention, each with a feed-forward block."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

import numpy as np

from lm_core.base.arrays import Ints
from lm_core.base.errors import CorpusError
from lm_core.base.threads import Progress, no_progress
from lm_core.models.neural.transformer.config import Config
from lm_core.models.neural.transformer.layers import Array, attention_weights, blend, linear
from lm_core.models.neural.transformer.past import SPARE_TOKENS, Past

STEP_TOKENS = 256  # of a text at once: attention's memory grows with this times the text's length

# For each of our arrays, the published tensors that are stacked to make it, with their shapes.
Layout = dict[str, dict[str, tuple[int, ...]]]
# [texts, tokens, width] and a layer → queries, keys and values, [texts, heads, tokens, head_width]
Projection = Callable[[Array, int], tuple[Array, Array, Array]]


class Transformer(ABC):
    prefix: ClassVar[str]  # that the names of published tensors may have
    derived: ClassVar[tuple[str, ...]]  # how the names of tensors that hold no weights end

    def __init__(self, config: Config, weights: Mapping[str, Array]) -> None:
        self.config, self.weights = config, weights

    @staticmethod
    @abstractmethod
    def config_of(options: Mapping[str, Any]) -> Config:
        """From `config.json`. An option that is not implemented is refused."""

    @staticmethod
    @abstractmethod
    def layout(config: Config) -> Layout:
        """All but the output's own vectors."""

    @abstractmethod
    def embed(self, ids: Ints, positions: Ints) -> Array:
        """[texts, tokens] and [tokens] → [texts, tokens, width]"""

    @abstractmethod
    def norm(self, x: Array, name: str) -> Array: ...

    @abstractmethod
    def projection(self, positions: Ints) -> Projection: ...

    @abstractmethod
    def after_attention(self, x: Array, layer: int) -> Array:
        """[texts, tokens, heads × head_width] → [texts, tokens, width]"""

    @abstractmethod
    def feed_forward(self, x: Array, layer: int) -> Array:
        """Each token by itself. [texts, tokens, width] → [texts, tokens, width]"""

    @classmethod
    def whole_layout(cls, config: Config) -> Layout:
        output: Layout = {"output": {"lm_head.weight": (config.tokens, config.width)}}
        return cls.layout(config) | ({} if config.is_tied else output)

    @classmethod
    def parameters(cls, config: Config) -> int:
        stacks = cls.whole_layout(config).values()
        return sum(math.prod(shape) for stack in stacks for shape in stack.values())

    def forward(self, ids: Ints, past: Past, looks: list[Array] | None = None) -> Array:
        """Read the tokens that follow `past`. [texts, new] → [texts, new, width]

        `looks` gains each layer's attention from the last token, [texts, heads, all].
        """
        positions = past.length + np.arange(ids.shape[1])
        x, project = self.embed(ids, positions), self.projection(positions)
        with np.errstate(all="ignore"):  # damaged weights are told by their logits
            for layer in range(self.config.layers):
                queries, keys, values = project(self.norm(x, f"{layer}.attention_norm"), layer)
                keys, values = past.with_new(layer, keys, values)
                weights = attention_weights(queries, keys)
                x += self.after_attention(blend(weights, values), layer)
                x += self.feed_forward(self.norm(x, f"{layer}.feed_forward_norm"), layer)
                if looks is not None:
                    looks.append(weights[:, :, -1].copy())
            past.ids = np.concatenate((past.ids, ids), axis=1)
            return self.norm(x, "last_norm")

    def logits(self, x: Array) -> Array:
        """A score for each token that might come next. [..., width] → [..., tokens]"""
        with np.errstate(all="ignore"):
            logits = linear(x, self.weights["tokens" if self.config.is_tied else "output"].T)
        if not np.isfinite(logits).all():
            raise CorpusError(
                "The model's weights are damaged: they give results that are not numbers. "
                "Get a new copy of the model."
            )
        return logits

    def steps(self, ids: Ints, past: Past, looks: list[Array] | None = None) -> Iterator[Array]:
        """`forward` over what `past` lacks of these texts, a step at a time."""
        while past.length < ids.shape[1]:
            yield self.forward(ids[:, past.length : past.length + STEP_TOKENS], past, looks)

    def next_logits(
        self,
        ids: Ints,
        past: Past,
        progress: Progress = no_progress,
        looks: list[Array] | None = None,
    ) -> Array:
        """[texts, tokens] → [texts, vocabulary]. What `past` shares with them is not read again."""
        past.ids = past.ids[:, : past.shared_with(ids[:, :-1])]
        past.make_room(ids.shape[1], SPARE_TOKENS)
        for x in self.steps(ids, past, looks):
            last = x[:, -1]
            progress(past.length / ids.shape[1])
        return self.logits(last)
