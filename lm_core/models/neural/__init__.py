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
]
