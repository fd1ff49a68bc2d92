"""Tiny models of both architectures with seeded weights, in the form in which real ones come.

Run in an environment with transformers, this records that library's logits for them:

    python -m tests.lm_core.models.neural.tiny_models
"""

import json
import tempfile
from pathlib import Path

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

RECORDED = Path(__file__).with_name("recorded_logits.npz")
MERGES = ["Ġ t", "h e", "Ġt he", "a t", "Ġ c", "Ġc at", "o n", "Ġ on", "Ã ©"]
SPECIAL = ["<|end|>", "<s>"]
END_ID, START_ID = 256 + len(MERGES), 257 + len(MERGES)
TOKENS, WINDOW = 270, 24  # a few more ids than the tokenizer has, as is common
IDS = [START_ID, *np.random.RandomState(0).randint(END_ID, size=WINDOW - 1).tolist()]
TEMPLATE = (
    "{% for m in messages %}{{ bos_token + m.role + ': ' + m.content + eos_token }}{% endfor %}"
    "{% if add_generation_prompt %}{{ bos_token }}bot:{% endif %}"
)

_COMMON = {"vocab_size": TOKENS, "bos_token_id": START_ID, "eos_token_id": END_ID}
_LLAMA = _COMMON | {
    "model_type": "llama",
    "hidden_size": 16,
    "intermediate_size": 24,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": WINDOW,
}
CONFIGS = {
    "gpt2": _COMMON
    | {"model_type": "gpt2", "n_embd": 16, "n_head": 2, "n_layer": 2, "n_positions": WINDOW},
    "llama": _LLAMA | {"num_key_value_heads": 2, "rope_theta": 50, "tie_word_embeddings": True},
    "untied-llama": _LLAMA
    | {
        "head_dim": 6,
        "rms_norm_eps": 0.01,
        "rope_parameters": {"rope_type": "default", "rope_theta": 300},
    },
}


def shapes_of(config):
    if config["model_type"] == "gpt2":
        parts = {"ln_1": [16], "attn.c_attn": [16, 48], "attn.c_proj": [16, 16], "ln_2": [16]}
        parts |= {"mlp.c_fc": [16, 64], "mlp.c_proj": [64, 16]}
        parts = {f"h.{n}.{name}": parts[name] for n in range(2) for name in parts} | {"ln_f": [16]}
        shapes = {"wte.weight": [TOKENS, 16], "wpe.weight": [WINDOW, 16]}
        for name, shape in parts.items():
            shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[-1:]}
        return {f"transformer.{name}": shape for name, shape in shapes.items()}
    head = config.get("head_dim", 4)
    keys = head * config.get("num_key_value_heads", 4)
    parts = {"input_layernorm": [16], "post_attention_layernorm": [16]}
    parts |= {"self_attn.q_proj": [4 * head, 16], "self_attn.o_proj": [16, 4 * head]}
    parts |= {"self_attn.k_proj": [keys, 16], "self_attn.v_proj": [keys, 16]}
    parts |= {"mlp.gate_proj": [24, 16], "mlp.up_proj": [24, 16], "mlp.down_proj": [16, 24]}
    shapes = {f"model.layers.{n}.{name}.weight": parts[name] for n in range(2) for name in parts}
    shapes |= {"model.embed_tokens.weight": [TOKENS, 16], "model.norm.weight": [16]}
    return shapes | ({} if config.get("tie_word_embeddings") else {"lm_head.weight": [TOKENS, 16]})


def tensors_of(kind):
    random = np.random.RandomState(1)  # its numbers never change with NumPy's version
    dtype = {"gpt2": np.float32, "llama": ml_dtypes.bfloat16, "untied-llama": np.float16}[kind]
    return {
        name: random.normal(len(shape) == 1 and "bias" not in name, 0.4, shape).astype(dtype)
        for name, shape in shapes_of(CONFIGS[kind]).items()
    }


def tokenizer_definition():
    """Byte `n` has the id `n`."""
    unprintable = [*range(33), *range(127, 161), 173]
    written = [chr(256 + unprintable.index(n) if n in unprintable else n) for n in range(256)]
    written += [merge.replace(" ", "") for merge in MERGES]
    level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    flags = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return {
        "version": "1.0",
        "added_tokens": [
            {"id": number, "content": token, "special": True, **flags}
            for number, token in enumerate(SPECIAL, END_ID)
        ],
        "normalizer": None,
        "pre_tokenizer": level,
        "decoder": level,
        "model": {
            "type": "BPE",
            "vocab": {token: number for number, token in enumerate(written)},
            "merges": MERGES,
        },
    }


def write_json(path, plain):
    path.write_text(json.dumps(plain), encoding="utf-8")


def write_model(folder, kind="llama", tensors=None, **options):
    folder.mkdir(parents=True, exist_ok=True)
    write_json(folder / "config.json", CONFIGS[kind] | options)
    write_json(folder / "tokenizer.json", tokenizer_definition())
    if kind == "llama":
        chat = {"chat_template": TEMPLATE, "bos_token": "<s>", "eos_token": {"content": "<|end|>"}}
        write_json(folder / "tokenizer_config.json", chat)
    tensors = tensors or tensors_of(kind)
    if kind != "untied-llama":
        save_file(tensors, folder / "model.safetensors")
        return folder
    shards = {name: f"model-{n % 2}.safetensors" for n, name in enumerate(tensors)}
    write_json(folder / "model.safetensors.index.json", {"metadata": {}, "weight_map": shards})
    for shard in set(shards.values()):
        save_file({name: tensors[name] for name in shards if shards[name] == shard}, folder / shard)
    return folder


def record():
    import torch
    from transformers import AutoModelForCausalLM

    recorded = {}
    for kind in CONFIGS:
        with tempfile.TemporaryDirectory() as folder, torch.no_grad():
            peer = AutoModelForCausalLM.from_pretrained(
                write_model(Path(folder), kind), dtype=torch.float32, attn_implementation="eager"
            )
            result = peer(torch.tensor([IDS]), output_attentions=True)
        recorded[kind] = result.logits[0].numpy()
        recorded[f"{kind} attention"] = torch.cat(result.attentions)[:, :, -1].numpy()
    np.savez_compressed(RECORDED, **recorded)


if __name__ == "__main__":
    record()
