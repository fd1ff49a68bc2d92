"""A workspace records which kind of model is in use, and the options of the small network."""

import importlib
import pkgutil
from dataclasses import replace

from lm_core import models
from lm_core.base import check_choice
from lm_core.models import KINDS, Recipe
from lm_core.models.neural import MixtureRecipe, NetworkRecipe
from lm_core.models.ngram import Settings
from pages.workspace.overview import size_of_training
from pages.workspace.source import load
from pages.workspace.state import Workspace

# A network learns little about a word from one use, and trains faster with fewer words.
CUTOFF_FROM_TOKENS = {50_000: 4, 2000: 1, 0: 0}


# A new kind of model is one more file in `lm_core/models`.
for _module in pkgutil.iter_modules(models.__path__, f"{models.__name__}."):
    importlib.import_module(_module.name)


def menu(work: Workspace) -> dict[str, Recipe]:
    """Return the models on offer by id, with the one in use even if it no longer is."""
    offered = (recipe for kind in KINDS.values() for recipe in kind.offered())
    return {recipe.menu_id: recipe for recipe in (*offered, work.recipe)}


def with_kind(work: Workspace, menu_id: str) -> Workspace:
    """Use this entry of the menu. N-gram models and networks come back with their options."""
    check_choice("The model", menu_id, recipes := menu(work))
    match recipes[menu_id]:
        case Settings():
            return work.changed(other_model=None)
        case NetworkRecipe():
            return work.changed(other_model=network_of(work))
        case MixtureRecipe():
            return work.changed(other_model=MixtureRecipe(network_of(work)))
    return work.changed(other_model=recipes[menu_id])


def network_in_use(work: Workspace) -> NetworkRecipe | None:
    model = (
        work.other_model.network
        if isinstance(work.other_model, MixtureRecipe)
        else work.other_model
    )
    return model if isinstance(model, NetworkRecipe) else None


def network_of(work: Workspace) -> NetworkRecipe:
    return network_in_use(work) or work.network or suited_network(work, work.settings.tokenizer)


def suited_network(work: Workspace, tokenizer: str) -> NetworkRecipe:
    settings = work.settings.changed(tokenizer=tokenizer, cutoff=0, vocab_size="auto")
    if settings.unfitted_tokenizer.keeps_spaces:
        return NetworkRecipe.like(settings)
    tokens = size_of_training(load(work.source).train, settings).tokens
    cutoff = next(each for least, each in CUTOFF_FROM_TOKENS.items() if tokens >= least)
    return NetworkRecipe.like(settings, cutoff=cutoff, rare="pool")


def with_network(work: Workspace, network: NetworkRecipe | None) -> Workspace:
    """Set the network, and use it if one was in use. None means the one that suits the corpus."""
    changed = work.changed(network=network)
    if network_in_use(work) is None:
        return changed
    return with_kind(replace(changed, other_model=None), work.recipe.menu_id)


def with_network_options(work: Workspace, **options: object) -> Workspace:
    """Change the network's options. Training starts afresh, so it is no longer stopped early."""
    return with_network(work, replace(network_of(work), steps=None, **options))  # type: ignore[arg-type]
