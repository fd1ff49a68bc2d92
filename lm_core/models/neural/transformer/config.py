"""A transformer's sizes are read from its `config.json`, and checked."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lm_core.base.errors import SettingsError, check_number

# The values that are implemented, for options of any architecture. Absence always is.
_ANY_ARCHITECTURE: dict[str, tuple[object, ...]] = {
    "auto_map": (None, {}),
    "quantization_config": (None,),
    "pruned_heads": (None, {}),
    "add_cross_attention": (False,),
    "is_encoder_decoder": (False,),
    "is_causal": (True,),
    "sliding_window": (None,),
}


@dataclass(frozen=True)
class Config:
    layers: int
    width: int  # of a token's embedding
    intermediate_size: int  # within the feed-forward block
    heads: int
    kv_heads: int  # heads that have keys and values of their own
    head_dim: int
    window: int  # the most tokens that it can see at once
    tokens: int  # in its vocabulary
    start: int  # the id that opens a text
    ends: tuple[int, ...]  # the ids that end one
    epsilon: float
    is_tied: bool  # whether the token embeddings also serve to score the next token
    rope_theta: float = 0.0

    def __post_init__(self) -> None:
        if not self.head_dim or self.heads % self.kv_heads:
            raise SettingsError("The model's heads do not divide evenly. Check its config.json.")
        check_number("The model's window", self.window, 2, 2**31, whole=True)
        check_number("The model's bos_token_id", self.start, 0, self.tokens - 1, whole=True)
        for end in self.ends:
            check_number("The model's eos_token_id", end, 0, self.tokens - 1, whole=True)

    @property
    def bytes_per_token(self) -> int:
        """Return the bytes that one token takes in the KV cache."""
        return self.layers * 2 * self.kv_heads * self.head_dim * 4


def size_in(options: Mapping[str, Any], name: str, default: int | None = None) -> int:
    value: Any = default if options.get(name) is None else options[name]
    check_number(f"The model's {name}", value, 1, 2**31, whole=True)
    return int(value)


def number_in(options: Mapping[str, Any], name: str, default: float) -> float:
    check_number(f"The model's {name}", value := options.get(name, default), 1e-30, 10**15)
    return float(value)


def ends_in(options: Mapping[str, Any]) -> tuple[int, ...]:
    ends = options.get("eos_token_id")
    return () if ends is None else tuple(ends) if isinstance(ends, list) else (ends,)


def check_implemented(options: Mapping[str, Any], values: dict[str, tuple[object, ...]]) -> None:
    for name, implemented in (_ANY_ARCHITECTURE | values).items():
        if name in options and options[name] not in implemented:
            raise not_implemented(f"sets {name} to {options[name]!r:.80}")


def not_implemented(what: str) -> SettingsError:
    return SettingsError(
        f"This model {what}, which LM Explorer does not implement. Choose another model."
    )
