"""Neural models."""

from lm_core.models.neural.network import Checkpoint, Network
from lm_core.models.neural.network_recipes import (
    MAX_CONTEXT,
    MixtureRecipe,
    NetworkRecipe,
    train_network,
)
from lm_core.models.neural.network_text import MAX_VOCABULARY

__all__ = [
    "MAX_CONTEXT",
    "MAX_VOCABULARY",
    "Checkpoint",
    "MixtureRecipe",
    "Network",
    "NetworkRecipe",
    "train_network",
"""Neural language models, in NumPy."""

from lm_core.models.neural.published.hub import download_size, fetch
from lm_core.models.neural.published.loading import PretrainedRecipe, pretrained, tokenizer_of
from lm_core.models.neural.published.model import Attention, PretrainedModel
from lm_core.models.neural.published.offer import ModelEntry, entries, entry_for, entry_named
from lm_core.models.neural.published.store import NotDownloadedError, is_ready

__all__ = [
    "Attention",
    "ModelEntry",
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
]
