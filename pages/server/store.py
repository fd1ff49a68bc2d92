"""The store builds each recipe's model once, within the memory budget, for all visitors."""

from lm_core import Corpus, LanguageModel
from lm_core.models import Recipe
from lm_core.models.neural import MixtureRecipe, NetworkRecipe, PretrainedRecipe
from lm_core.models.ngram import Settings
from lm_core.models.ngram.settings import FittedSettings
from lm_core.tokens import Vocabulary
from pages.server import jobs, networks, ngrams, streams, transformers


def model(recipe: Recipe, training: Corpus) -> LanguageModel:
    """Return the model that `recipe.build` would, cached. The built-in kinds share parts too."""
    match recipe:
        case Settings():
            return ngrams.model(training, recipe)
        case FittedSettings(settings, fitted):
            return ngrams.model(training, settings, fitted)
        case NetworkRecipe():
            return networks.network(recipe, training)
        case MixtureRecipe():
            return networks.mixture(recipe, training)
        case PretrainedRecipe():
            return transformers.transformer(recipe.entry)
    return jobs.cached_run(
        ("model", recipe, training.cache_key),
        "Building the model",
        lambda _: recipe.build(training),
        lambda: training.nbytes * streams.BYTES_PER_BYTE,
    )


def vocabulary(recipe: Recipe, training: Corpus, size: int | None) -> Vocabulary:
    """Return the model's vocabulary, at this V if it can take it. Most kinds need no building."""
    match recipe:
        case Settings():
            stream = streams.stream(training, *recipe.counting.tokenizing)
            own = Vocabulary.of(stream, recipe.cutoff, recipe.markers)
            return own.sized(size or recipe.vocab_size)
        case (NetworkRecipe() as network) | MixtureRecipe(network):
            return networks.vocabulary(network, training, size)
        case PretrainedRecipe():
            return transformers.vocabulary(recipe.entry)
    built = model(recipe, training)
    return (built.with_vocab_size(size) if size else built).vocabulary
