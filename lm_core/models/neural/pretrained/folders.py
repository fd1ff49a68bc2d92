"""This module reads a model's folder. It opens only JSON, safetensors and a chat template."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from lm_core.base.errors import CorpusError, SettingsError
from lm_core.base.memory import memory_budget
from lm_core.base.threads import Progress, on_threads
from lm_core.models.neural.transformer.config import Config, not_implemented
from lm_core.models.neural.transformer.forward import Transformer
from lm_core.models.neural.transformer.gpt2 import Gpt2
from lm_core.models.neural.transformer.kv_cache import PrefixCache
from lm_core.models.neural.transformer.layers import Array
from lm_core.models.neural.transformer.llama import Llama

CONFIG, TOKENIZER = "config.json", "tokenizer.json"
TOKENIZER_CONFIG, CHAT_TEMPLATE = "tokenizer_config.json", "chat_template.jinja"
WEIGHTS, SHARDS = "model.safetensors", "model.safetensors.index.json"
ARCHITECTURES: dict[str, type[Transformer]] = {"gpt2": Gpt2, "llama": Llama}
MAX_LAYERS = 1000
_FLOATS = ("F16", "BF16", "F32", "F64")
_OUTPUT = "lm_head.weight"


def damaged(name: str, how: str = "is damaged or incomplete") -> CorpusError:
    return CorpusError(f"The model's {name} {how}. Get a new copy of the model.")


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Report a failed read by the file's name, as the system's message gives its whole path."""
    try:
        yield
    except FileNotFoundError as error:
        raise damaged(name, "is missing") from error
    except OSError as error:
        raise damaged(name, "cannot be read") from error


def read_bytes(folder: Path, name: str) -> bytes:
    with reading(name):
        return (folder / name).read_bytes()


def read_json(folder: Path, name: str) -> dict[str, Any]:
    data = read_bytes(folder, name)
    try:
        plain = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise damaged(name) from error
    if not isinstance(plain, dict):
        raise damaged(name)
    return plain


def read_config(folder: Path) -> tuple[type[Transformer], Config]:
    options = read_json(folder, CONFIG)
    if (kind := str(options.get("model_type"))) not in ARCHITECTURES:
        raise SettingsError(
            f"This model's architecture is {kind!r:.40}, and LM Explorer implements only GPT-2 "
            "and Llama. Choose another model."
        )
    config = ARCHITECTURES[kind].config_of(options)
    if config.layers > MAX_LAYERS:
        raise not_implemented(f"has more than {MAX_LAYERS:,} layers")
    return ARCHITECTURES[kind], config


def memory_of(architecture: type[Transformer], config: Config) -> int:
    """Return the bytes that the float32 weights and a full prefix cache take."""
    return 4 * architecture.parameters(config) + PrefixCache(config).max_bytes


def check_budget(nbytes: int) -> None:
    if nbytes > memory_budget():
        raise SettingsError(
            f"This model needs about {nbytes / 1e6:,.0f} MB of memory, and the limit is "
            f"{memory_budget() / 1e6:,.0f} MB. Choose a smaller model, or raise "
            "LM_EXPLORER_MEMORY_MB."
        )


def no_safetensors() -> SettingsError:
    return SettingsError(
        f"This model has no {WEIGHTS}, and LM Explorer reads weights only as safetensors, since "
        "other formats can run code. Choose another model."
    )


def weight_files(folder: Path) -> list[str]:
    if (folder / WEIGHTS).exists():
        return [WEIGHTS]
    if not (folder / SHARDS).exists():
        raise no_safetensors()
    shards = read_json(folder, SHARDS).get("weight_map")
    names = sorted(set(map(str, shards.values()))) if isinstance(shards, dict) else []
    if not names or any(Path(name).name != name or ".safetensors" not in name for name in names):
        raise damaged(SHARDS)
    return names


def read_transformer(folder: Path, progress: Progress) -> Transformer:
    architecture, config = read_config(folder)
    # One block for all the weights is much quicker for the system to hand over than hundreds.
    free = np.empty(architecture.parameters(config), np.float32)
    weights: dict[str, Array] = {}
    places: dict[str, Array] = {}  # where each pretrained tensor goes
    for own_name, stack in architecture.whole_layout(config).items():
        block, used = free, 0
        for name, shape in stack.items():
            size = int(np.prod(shape))
            places[name], free, used = free[:size].reshape(shape), free[size:], used + size
        weights[own_name] = block[:used].reshape(-1, *shape[1:])

    with _tensors(folder, architecture.prefix) as tensors:
        _check_tensors(tensors, places, architecture.derived)

        def read(name: str) -> Any:
            file, published_name = tensors[name]
            return file.get_tensor(published_name)

        on_threads(lambda name: np.copyto(places[name], read(name), "unsafe"), [*places], progress)
        has_second_copy = config.is_tied and _OUTPUT in tensors
        if has_second_copy and not np.array_equal(read(_OUTPUT), weights["tokens"]):
            raise not_implemented("ties its output to its tokens' embeddings, yet gives others")
    for array in weights.values():
        array.flags.writeable = False
    return architecture(config, weights)


@contextmanager
def _tensors(folder: Path, prefix: str) -> Iterator[dict[str, tuple[Any, str]]]:
    """Yield a map from each tensor's name, less the prefix, to its open file and its name there."""
    import ml_dtypes  # noqa: F401 (it teaches NumPy bfloat16)
    from safetensors import SafetensorError, safe_open

    tensors: dict[str, tuple[Any, str]] = {}
    with ExitStack() as files:
        for name in weight_files(folder):
            try:
                with reading(name):
                    file = files.enter_context(safe_open(folder / name, "np"))
            except SafetensorError as error:
                raise damaged(name) from error
            tensors |= {key.removeprefix(prefix): (file, key) for key in file.keys()}  # noqa: SIM118
        yield tensors


def _check_tensors(
    tensors: dict[str, tuple[Any, str]], places: dict[str, Array], derived: tuple[str, ...]
) -> None:
    for name, place in places.items():
        if name not in tensors:
            raise damaged(f"tensor {name}", "is missing")
        file, published_name = tensors[name]
        tensor = file.get_slice(published_name)
        if tensor.get_dtype() not in _FLOATS:
            raise not_implemented(f"stores weights as {tensor.get_dtype()}")
        if tuple(tensor.get_shape()) != place.shape:
            raise damaged(f"tensor {name}", f"does not have the shape that {CONFIG} gives")
    for name in sorted(tensors.keys() - places.keys() - {_OUTPUT}):
        if not name.endswith(derived):
            raise not_implemented(f"has the tensor {name:.80}")
