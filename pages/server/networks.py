"""A network trains as a job, and each checkpoint is kept so that training can stop there."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial

from lm_core import Corpus, Mixture
from lm_core.base.arrays import Floats
from lm_core.models.neural import Checkpoint, MixtureRecipe, Network, NetworkRecipe
from lm_core.models.neural.network_text import NetworkText, capped, prepared
from lm_core.models.neural.network_training import Run, bytes_to_train, trained
from lm_core.models.neural.ngram_baseline import baseline_loss, baseline_probabilities, tuned_weight
from lm_core.models.ngram.counting.memory import bytes_needed
from lm_core.tokens import Vocabulary
from pages.server import jobs, ngrams, streams
from pages.server.cache import cached, shared

PREPARING_BYTES_PER_TOKEN = 16


def network(recipe: NetworkRecipe, training: Corpus) -> Network:
    if (kept := finished(recipe, training)) is not None:
        return kept
    text, key = _text(recipe, training), _key(recipe, training)

    def publish(so_far: Network) -> None:
        # The model goes first, so that whoever sees a checkpoint can stop there.
        shared.put(_key(replace(recipe, steps=so_far.history[-1].step), training), so_far)
        shared.put((key, "checkpoints"), so_far.history)

    work = partial(trained, text, Run(recipe.context, recipe.seed), recipe.steps, publish=publish)
    needed = partial(bytes_to_train, text)
    return jobs.cached_run(key, "Training the network", work, needed, is_long=True)


def mixture(recipe: MixtureRecipe, training: Corpus) -> Mixture:
    own = network(recipe.network, training)
    return recipe.mix(ngrams.model(training, own.settings), own, partial(_tuned_weight, own))


def finished(recipe: NetworkRecipe, training: Corpus) -> Network | None:
    """Return the network if it has been trained. This never waits."""
    kept: Network | None = shared.peek(_key(recipe, training))
    return kept


def checkpoints(recipe: NetworkRecipe, training: Corpus) -> tuple[Checkpoint, ...]:
    """Return the checkpoints so far of running, interrupted or finished training. Never wait."""
    if (kept := finished(recipe, training)) is not None:
        return kept.history
    return shared.peek((_key(recipe, training), "checkpoints")) or ()


def kneser_ney_loss(recipe: NetworkRecipe, training: Corpus) -> float | None:
    return baseline_loss(_baseline(_text(recipe, training)))


def vocabulary(recipe: NetworkRecipe, training: Corpus, size: int | None) -> Vocabulary:
    own = capped(training, recipe.asked, streams.stream)[1]
    return own.sized(size) if size and own.unknown_tokens else own


def _key(recipe: NetworkRecipe, training: Corpus) -> Hashable:
    return recipe.kind, training.cache_key, recipe.asked, recipe.context, recipe.seed, recipe.steps


def _text(recipe: NetworkRecipe, training: Corpus) -> NetworkText:
    settings, tokens = capped(training, recipe.asked, streams.stream)
    return jobs.cached_run(
        ("network text", training.cache_key, recipe.asked),
        "Holding out some text",
        lambda _: prepared(training, recipe.asked, settings, tokens),
        lambda: len(tokens.training.ids) * PREPARING_BYTES_PER_TOKEN,
    )


def _baseline(text: NetworkText) -> Floats:
    width, order = text.vocabulary.width, text.settings.order
    return jobs.cached_run(
        ("network's baseline", text.cache_key),
        "Counting",
        partial(baseline_probabilities, text),
        lambda: bytes_needed(text.learnt, width, order, jobs.LARGE_BYTES),
    )


@cached
def _tuned_weight(own: Network) -> float:
    return tuned_weight(own, _baseline(own.text))
