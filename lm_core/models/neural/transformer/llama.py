"""Llama uses RoPE (rotary position embedding), RMSNorm, grouped-query attention and SwiGLU."""

from collections.abc import Mapping
from typing import Any

from lm_core.base.arrays import Ints
from lm_core.models.neural.transformer.config import (
    Config,
    check_implemented,
    ends_in,
    not_implemented,
    number_in,
    size_in,
)
from lm_core.models.neural.transformer.forward import Layout, Projection, Transformer
from lm_core.models.neural.transformer.layers import (
    Array,
    apply_rope,
    linear,
    rms_norm,
    rope_cos_sin,
    silu,
    split_heads,
)

_IMPLEMENTED: dict[str, tuple[object, ...]] = {
    "hidden_act": ("silu", "swish"),
    "attention_bias": (False, None),
    "mlp_bias": (False, None),
    "rope_interleaved": (False,),
    "partial_rotary_factor": (1, None),
}
_PLAIN_ROPE = {"rope_type": "default", "type": "default", "partial_rotary_factor": 1}


class Llama(Transformer):
    prefix, derived = "model.", (".rotary_emb.inv_freq",)

    def embed(self, ids: Ints, positions: Ints) -> Array:
        return self.weights["tokens"][ids]

    def norm(self, x: Array, name: str) -> Array:
        return rms_norm(x, self.weights[name], self.config.epsilon)

    def projection(self, positions: Ints) -> Projection:
        config = self.config
        rope = rope_cos_sin(positions, config.head_dim, config.rope_theta)

        def project(x: Array, layer: int) -> tuple[Array, Array, Array]:
            heads = split_heads(self._linear(x, f"{layer}.attention_in"), config.head_dim)
            queries_and_keys, values = heads[:, : -config.kv_heads], heads[:, -config.kv_heads :]
            queries_and_keys = apply_rope(queries_and_keys, *rope)
            return queries_and_keys[:, : config.heads], queries_and_keys[:, config.heads :], values

        return project

    def output_projection(self, x: Array, layer: int) -> Array:
        return self._linear(x, f"{layer}.attention_out")

    def feed_forward(self, x: Array, layer: int) -> Array:
        wide, inner = self._linear(x, f"{layer}.up_proj"), self.config.intermediate_size
        gate, content = wide[..., :inner], wide[..., inner:]
        return self._linear(silu(gate) * content, f"{layer}.down_proj")

    def _linear(self, x: Array, name: str) -> Array:
        return linear(x, self.weights[name].T)

    @staticmethod
    def config_of(options: Mapping[str, Any]) -> Config:
        check_implemented(options, _IMPLEMENTED)
        width, heads = size_in(options, "hidden_size"), size_in(options, "num_attention_heads")
        if (head_dim := size_in(options, "head_dim", width // heads)) % 2:
            raise not_implemented("has heads of an odd width")
        return Config(
            layers=size_in(options, "num_hidden_layers"),
            width=width,
            intermediate_size=size_in(options, "intermediate_size"),
            heads=heads,
            kv_heads=size_in(options, "num_key_value_heads", heads),
            head_dim=head_dim,
            window=size_in(options, "max_position_embeddings", 2048),
            tokens=size_in(options, "vocab_size"),
            start=options.get("bos_token_id", 1),
            ends=ends_in({"eos_token_id": 2, **options}),
            epsilon=number_in(options, "rms_norm_eps", 1e-6),
            is_tied=bool(options.get("tie_word_embeddings", False)),
            rope_theta=_rope_theta(options),
        )

    @staticmethod
    def layout(config: Config) -> Layout:
        width, inner = config.width, config.intermediate_size
        queries, keys = config.heads * config.head_dim, config.kv_heads * config.head_dim
        layout: Layout = {
            "tokens": {"embed_tokens.weight": (config.tokens, width)},
            "last_norm": {"norm.weight": (width,)},
        }
        # Matrices with the same input are stacked: one large product is quicker than several.
        each_layer: Layout = {
            "attention_norm": {"input_layernorm": (width,)},
            "attention_in": {
                "self_attn.q_proj": (queries, width),
                "self_attn.k_proj": (keys, width),
                "self_attn.v_proj": (keys, width),
            },
            "attention_out": {"self_attn.o_proj": (width, queries)},
            "feed_forward_norm": {"post_attention_layernorm": (width,)},
            "up_proj": {"mlp.gate_proj": (inner, width), "mlp.up_proj": (inner, width)},
            "down_proj": {"mlp.down_proj": (width, inner)},
        }
        return layout | {
            f"{layer}.{name}": {f"layers.{layer}.{part}.weight": stack[part] for part in stack}
            for layer in range(config.layers)
            for name, stack in each_layer.items()
        }


def _rope_theta(options: Mapping[str, Any]) -> float:
    """Return RoPE's base, found at the top of older configs and among its parameters in newer."""
    base = number_in(options, "rope_theta", 10_000)
    for name in ("rope_parameters", "rope_scaling"):
        given = options.get(name) or {}
        if not isinstance(given, dict) or any(
            key != "rope_theta" and _PLAIN_ROPE.get(key) != given[key] for key in given
        ):
            raise not_implemented(f"sets {name} to {given!r:.80}")
        base = number_in(given, "rope_theta", base)
    return base
