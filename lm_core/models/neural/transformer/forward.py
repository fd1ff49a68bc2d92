"""GPT-2 and Llama are both stacks of layers, each with self-attention and a feed-forward block."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

import numpy as np

from lm_core.base.arrays import Ints
from lm_core.base.errors import CorpusError
from lm_core.base.threads import Progress, no_progress
from lm_core.models.neural.transformer.config import Config
from lm_core.models.neural.transformer.kv_cache import SPARE_TOKENS, KVCache
from lm_core.models.neural.transformer.layers import Array, attend, attention_weights, linear

STEP_TOKENS = 256  # of a text at once: attention's memory grows with this times the text's length

# For each of our arrays, the pretrained tensors that are stacked to make it, with their shapes.
Layout = dict[str, dict[str, tuple[int, ...]]]
# [texts, tokens, width] and a layer → queries, keys and values, [texts, heads, tokens, head_dim]
Projection = Callable[[Array, int], tuple[Array, Array, Array]]


class Transformer(ABC):
    prefix: ClassVar[str]  # that the names of pretrained tensors may have
    derived: ClassVar[tuple[str, ...]]  # how the names of tensors that hold no weights end

    def __init__(self, config: Config, weights: Mapping[str, Array]) -> None:
        self.config, self.weights = config, weights

    @staticmethod
    @abstractmethod
    def config_of(options: Mapping[str, Any]) -> Config:
        """Read the options of `config.json`, and refuse any that is not implemented."""

    @staticmethod
    @abstractmethod
    def layout(config: Config) -> Layout:
        """Return the names and shapes of all weights but the output embeddings."""

    @abstractmethod
    def embed(self, ids: Ints, positions: Ints) -> Array:
        """Look up the embeddings. [texts, tokens] and [tokens] → [texts, tokens, width]"""

    @abstractmethod
    def norm(self, x: Array, name: str) -> Array: ...

    @abstractmethod
    def projection(self, positions: Ints) -> Projection: ...

    @abstractmethod
    def output_projection(self, x: Array, layer: int) -> Array:
        """Apply the output projection. [texts, tokens, heads × head_dim] → [..., width]"""

    @abstractmethod
    def feed_forward(self, x: Array, layer: int) -> Array:
        """Apply the feed-forward block (MLP) to each token alone. [..., width] → [..., width]"""

    @classmethod
    def whole_layout(cls, config: Config) -> Layout:
        output: Layout = {"output": {"lm_head.weight": (config.tokens, config.width)}}
        return cls.layout(config) | ({} if config.is_tied else output)

    @classmethod
    def parameters(cls, config: Config) -> int:
        stacks = cls.whole_layout(config).values()
        return sum(math.prod(shape) for stack in stacks for shape in stack.values())

    def forward(self, ids: Ints, kv_cache: KVCache, attentions: list[Array] | None = None) -> Array:
        """Read the tokens that follow `kv_cache`. [texts, new] → [texts, new, width]

        `attentions` gains each layer's attention from the last token, [texts, heads, all].
        """
        positions = kv_cache.length + np.arange(ids.shape[1])
        x, project = self.embed(ids, positions), self.projection(positions)
        with np.errstate(all="ignore"):  # damaged weights are told by their logits
            for layer in range(self.config.layers):
                queries, keys, values = project(self.norm(x, f"{layer}.attention_norm"), layer)
                keys, values = kv_cache.with_new(layer, keys, values)
                weights = attention_weights(queries, keys)
                x += self.output_projection(attend(weights, values), layer)
                x += self.feed_forward(self.norm(x, f"{layer}.feed_forward_norm"), layer)
                if attentions is not None:
                    attentions.append(weights[:, :, -1].copy())
            kv_cache.ids = np.concatenate((kv_cache.ids, ids), axis=1)
            return self.norm(x, "last_norm")

    def logits(self, x: Array) -> Array:
        """Return the logit of each token that might come next. [..., width] → [..., tokens]"""
        with np.errstate(all="ignore"):
            logits = linear(x, self.weights["tokens" if self.config.is_tied else "output"].T)
        if not np.isfinite(logits).all():
            raise CorpusError(
                "The model's weights are damaged: they give results that are not numbers. "
                "Get a new copy of the model."
            )
        return logits

    def steps(
        self, ids: Ints, kv_cache: KVCache, attentions: list[Array] | None = None
    ) -> Iterator[Array]:
        """Yield `forward` of what `kv_cache` lacks of these texts, a chunk at a time."""
        while kv_cache.length < ids.shape[1]:
            yield self.forward(
                ids[:, kv_cache.length : kv_cache.length + STEP_TOKENS], kv_cache, attentions
            )

    def next_logits(
        self,
        ids: Ints,
        kv_cache: KVCache,
        progress: Progress = no_progress,
        attentions: list[Array] | None = None,
    ) -> Array:
        """Score the next token, reading only what `kv_cache` lacks. [texts, tokens] → [texts, V]"""
        kv_cache.ids = kv_cache.ids[:, : kv_cache.shared_with(ids[:, :-1])]
        kv_cache.make_room(ids.shape[1], SPARE_TOKENS)
        for x in self.steps(ids, kv_cache, attentions):
            last = x[:, -1]
            progress(kv_cache.length / ids.shape[1])
        return self.logits(last)
