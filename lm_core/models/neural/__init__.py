"""This package implements neural language models in NumPy."""

from lm_core.models.neural.network import Checkpoint, Network
from lm_core.models.neural.network_recipes import (
    MAX_CONTEXT,
    MixtureRecipe,
    NetworkRecipe,
    train_network,
)
from lm_core.models.neural.pretrained.catalogue import ModelEntry, entries, entry_for, entry_named
from lm_core.models.neural.pretrained.hub import download_size, fetch
from lm_core.models.neural.pretrained.loading import PretrainedRecipe, pretrained, tokenizer_of
from lm_core.models.neural.pretrained.model import Attention, PretrainedModel
from lm_core.models.neural.pretrained.store import NotDownloadedError, is_ready

__all__ = [
    "MAX_CONTEXT",
    "Attention",
    "Checkpoint",
    "MixtureRecipe",
    "ModelEntry",
    "Network",
    "NetworkRecipe",
    "NotDownloadedError",
    "PretrainedModel",
    "PretrainedRecipe",
    "download_size",
    "entries",
    "entry_for",
    "entry_named",
    "fetch",
    "is_ready",
    "pretrained",
    "tokenizer_of",
    "train_network",
]
