"""Each function here is one of the ideas that a transformer is made of."""

import math

import numpy as np
from numpy.typing import NDArray

from lm_core.base.arrays import Ints
from lm_core.models.neural.softmax import softmax

Array = NDArray[np.float32]


def linear(x: Array, weights: Array) -> Array:
    """Apply a linear layer. [..., inputs] and [inputs, outputs] → [..., outputs]"""
    # As one matrix, all the tokens share one pass over the weights.
    product: Array = x.reshape(-1, x.shape[-1]) @ weights
    return product.reshape(*x.shape[:-1], -1)


def rms_norm(x: Array, gain: Array, epsilon: float) -> Array:
    """Apply RMSNorm: divide each token's vector by its root mean square, and scale by `gain`."""
    mean_square = np.vecdot(x, x)[..., None] / x.shape[-1]
    scaled: Array = x / np.sqrt(mean_square + epsilon)
    scaled *= gain
    return scaled


def layer_norm(x: Array, gain: Array, bias: Array, epsilon: float) -> Array:
    """Apply LayerNorm: centre each token's vector on its mean, apply RMSNorm, and add `bias`."""
    return rms_norm(x - x.mean(axis=-1, keepdims=True), gain, epsilon) + bias


def gelu(x: Array) -> Array:
    """Apply GELU, GPT-2's activation: about 0 for a negative x, and about x for a positive one."""
    switch: Array = np.square(x)  # in place from here on, since these are the largest arrays
    switch *= 0.044715
    switch += 1
    switch *= x
    switch *= math.sqrt(2 / math.pi)
    return _switched(x, switch)


def silu(x: Array) -> Array:
    """Apply SiLU, x · sigmoid(x), the activation in Llama's SwiGLU block."""
    return _switched(x, x / np.float32(2))


def _switched(x: Array, switch: Array) -> Array:
    """Return x · (1 + tanh(switch)) / 2. Overwrites `switch`."""
    np.tanh(switch, out=switch)
    switch += 1
    switch *= x
    switch /= 2
    return switch


def log_softmax_at(scores: Array, chosen: Ints) -> Array:
    """Return each row's log-softmax at its chosen column, however small. Overwrites `scores`."""
    scores -= scores.max(axis=-1, keepdims=True)
    own = scores[np.arange(len(chosen)), chosen]
    logarithms: Array = own - np.log(np.exp(scores, out=scores).sum(axis=-1))
    return logarithms


def split_heads(x: Array, head_dim: int) -> Array:
    """Split into heads. [texts, tokens, heads × head_dim] → [texts, heads, tokens, head_dim]"""
    return x.reshape(*x.shape[:2], -1, head_dim).swapaxes(1, 2)


def join_heads(x: Array) -> Array:
    """Join the heads. [texts, heads, tokens, head_dim] → [texts, tokens, heads × head_dim]"""
    return x.swapaxes(1, 2).reshape(x.shape[0], x.shape[2], -1)


def rope_cos_sin(positions: Ints, head_dim: int, base: float) -> tuple[Array, Array]:
    """Return the cosines and signed sines of RoPE's angles, each [tokens, 2, head_dim / 2]."""
    speeds = 1 / base ** (np.arange(0, head_dim, 2, dtype=np.float32) / head_dim)
    angles = positions.astype(np.float32)[:, None] * speeds
    cosines, sines = np.cos(angles), np.sin(angles)
    return np.stack((cosines, cosines), axis=1), np.stack((-sines, sines), axis=1)


def apply_rope(x: Array, cosines: Array, sines: Array) -> Array:
    """Apply RoPE (rotary position embedding): rotate queries or keys by their position.

    A query's dot product with a key then tells how far apart they are.
    [..., tokens, head_dim] → the same. Each number is paired with one in the other half.
    """
    halves = x.reshape(*x.shape[:-1], 2, -1)
    return (halves * cosines + halves[..., ::-1, :] * sines).reshape(x.shape)


def attention_weights(queries: Array, keys: Array) -> Array:
    """Return scaled dot-product attention weights. The causal mask hides each token's future.

    [texts, heads, new, head_dim] and [texts, kv_heads, all, head_dim]
    → [texts, heads, new, all]
    """
    scores = _by_group(queries / math.sqrt(queries.shape[-1]), keys.swapaxes(2, 3))
    if (new := queries.shape[2]) > 1:
        scores[..., -new:] += np.triu(np.full((new, new), -np.inf, np.float32), 1)  # causal mask
    return softmax(scores)


def attend(weights: Array, values: Array) -> Array:
    """Sum the values by their attention weights, and join the heads.

    [texts, heads, new, all] and [texts, kv_heads, all, head_dim] → [texts, new, width]
    """
    return join_heads(_by_group(weights, values))


def _by_group(of_heads: Array, of_kv_heads: Array) -> Array:
    """Multiply for grouped-query attention, where neighbouring heads share keys or values."""
    grouped = of_heads.reshape(*of_kv_heads.shape[:2], -1, of_heads.shape[-1])
    product: Array = grouped @ of_kv_heads
    return product.reshape(*of_heads.shape[:3], -1)
