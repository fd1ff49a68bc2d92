"""GPT-2 uses learnt position embeddings, LayerNorm, GELU, and biases throughout."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lm_core.base.arrays import Ints
from lm_core.models.neural.transformer.config import (
    Config,
    check_implemented,
    ends_in,
    number_in,
    size_in,
)
from lm_core.models.neural.transformer.forward import Layout, Projection, Transformer
from lm_core.models.neural.transformer.layers import Array, gelu, layer_norm, linear, split_heads

_IMPLEMENTED: dict[str, tuple[object, ...]] = {
    "activation_function": ("gelu_new", "gelu_pytorch_tanh"),
    "scale_attn_weights": (True,),
    "scale_attn_by_inverse_layer_idx": (False,),
}


class Gpt2(Transformer):
    prefix, derived = "transformer.", (".attn.bias", ".attn.masked_bias")

    def embed(self, ids: Ints, positions: Ints) -> Array:
        return self.weights["tokens"][ids] + self.weights["positions"][positions]

    def norm(self, x: Array, name: str) -> Array:
        return layer_norm(x, self.weights[name], self.weights[f"{name}.bias"], self.config.epsilon)

    def projection(self, positions: Ints) -> Projection:
        def project(x: Array, layer: int) -> tuple[Array, Array, Array]:
            heads = split_heads(self._affine(x, f"{layer}.attention_in"), self.config.head_dim)
            queries, keys, values = np.split(heads, 3, axis=1)
            return queries, keys, values

        return project

    def output_projection(self, x: Array, layer: int) -> Array:
        return self._affine(x, f"{layer}.attention_out")

    def feed_forward(self, x: Array, layer: int) -> Array:
        return self._affine(gelu(self._affine(x, f"{layer}.up_proj")), f"{layer}.down_proj")

    def _affine(self, x: Array, name: str) -> Array:
        x = linear(x, self.weights[name])
        x += self.weights[f"{name}.bias"]
        return x

    @staticmethod
    def config_of(options: Mapping[str, Any]) -> Config:
        check_implemented(options, _IMPLEMENTED)
        width, heads = size_in(options, "n_embd"), size_in(options, "n_head")
        return Config(
            layers=size_in(options, "n_layer"),
            width=width,
            intermediate_size=size_in(options, "n_inner", 4 * width),
            heads=heads,
            kv_heads=heads,
            head_dim=0 if width % heads else width // heads,
            window=size_in(options, "n_positions", 1024),
            tokens=size_in(options, "vocab_size"),
            start=options.get("bos_token_id", 50256),
            ends=ends_in({"eos_token_id": 50256, **options}),
            epsilon=number_in(options, "layer_norm_epsilon", 1e-5),
            is_tied=bool(options.get("tie_word_embeddings", True)),
        )

    @staticmethod
    def layout(config: Config) -> Layout:
        width, inner = config.width, config.intermediate_size
        layout: Layout = {
            "tokens": {"wte.weight": (config.tokens, width)},
            "positions": {"wpe.weight": (config.window, width)},
        }

        def add(name: str, published: str, *shape: int) -> None:
            layout[name] = {f"{published}.weight": shape}
            layout[f"{name}.bias"] = {f"{published}.bias": shape[-1:]}

        for layer in range(config.layers):
            add(f"{layer}.attention_norm", f"h.{layer}.ln_1", width)
            add(f"{layer}.attention_in", f"h.{layer}.attn.c_attn", width, 3 * width)
            add(f"{layer}.attention_out", f"h.{layer}.attn.c_proj", width, width)
            add(f"{layer}.feed_forward_norm", f"h.{layer}.ln_2", width)
            add(f"{layer}.up_proj", f"h.{layer}.mlp.c_fc", width, inner)
            add(f"{layer}.down_proj", f"h.{layer}.mlp.c_proj", inner, width)
        add("last_norm", "ln_f", width)
        return layout
