"""Which kind of model is in use, and the options of the small network."""

from dataclasses import replace

from lm_core.models import neural
from lm_core.models.neural import MixtureRecipe, NetworkRecipe, PretrainedRecipe
from lm_core.models.ngram import Settings
from pages.figures.overview import size_of_training
from pages.workspace.choices import Workspace
from pages.workspace.source import load

# A network learns little about a word from one use, and trains faster with fewer words.
CUTOFF_FROM_TOKENS = {50_000: 4, 2000: 1, 0: 0}


def titles() -> dict[str, str]:
    own = {
        Settings.kind: "N-gram",
        NetworkRecipe.kind: "Small neural network",
        MixtureRecipe.kind: "Network mixed with a 5-gram",
    }
    return own | {entry.key: f"{entry.title} (pretrained)" for entry in neural.entries()}


def kind_of(work: Workspace) -> str:
    return work.recipe.key if isinstance(work.recipe, PretrainedRecipe) else work.recipe.kind


def with_kind(work: Workspace, kind: str) -> Workspace:
    if kind == Settings.kind:
        return work.changed(other_model=None)
    if kind == NetworkRecipe.kind:
        return work.changed(other_model=network_of(work))
    if kind == MixtureRecipe.kind:
        return work.changed(other_model=MixtureRecipe(network_of(work)))
    return work.changed(other_model=PretrainedRecipe(neural.entry_named(kind).key))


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
    """Also in use on every page, if a network was. None is the one that suits the corpus."""
    changed = work.changed(network=network)
    if network_in_use(work) is None:
        return changed
    return with_kind(replace(changed, other_model=None), kind_of(work))


def with_network_options(work: Workspace, **options: object) -> Workspace:
    """Training starts afresh, so it is no longer stopped early."""
    return with_network(work, replace(network_of(work), steps=None, **options))  # type: ignore[arg-type]
