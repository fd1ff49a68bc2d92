"""From counting to transformers on one scale: each model's bits per byte, and what it writes."""

from typing import NamedTuple

from lm_core.base.cache import cached
from lm_core.base.formatting import order_name
from lm_core.models import Recipe, neural
from lm_core.models.ngram import Settings, default_smoothing
from lm_core.text import Corpus
from lm_core.tokens import BytePairs

COUNTED_ORDERS, WRITTEN_TOKENS = (1, 2, 5), 24


class Rung(NamedTuple):
    bits_per_byte: float
    continuation: str  # of the prompt, without it


def ladder_recipes(merges: int) -> dict[str, Recipe]:
    """Those that learn from the corpus use subwords, since words have no bits per byte."""
    subwords = Settings(BytePairs.name, merges=merges)
    recipes: dict[str, Recipe] = {
        order_name(order).capitalize(): subwords.changed(
            order=order, smoothing=default_smoothing(order)
        )
        for order in COUNTED_ORDERS
    }
    recipes["Small network"] = neural.NetworkRecipe.like(subwords)
    at_hand = filter(neural.is_ready, neural.entries())
    return recipes | {entry.title: neural.PretrainedRecipe(entry.key) for entry in at_hand}


def rung(recipe: Recipe, training: Corpus, held_out: Corpus, prompt: str, seed: int) -> Rung:
    return Rung(_bits(recipe, training, held_out), _continuation(recipe, training, prompt, seed))


@cached
def _bits(recipe: Recipe, training: Corpus, held_out: Corpus) -> float:
    return float(recipe.build(training).evaluate(held_out).bits_per_byte or 0)


@cached
def _continuation(recipe: Recipe, training: Corpus, prompt: str, seed: int) -> str:
    (sample,) = recipe.build(training).sample(1, seed, prompt, WRITTEN_TOKENS)
    return sample.text.removeprefix(sample.typed_prompt) + ("…" if sample.ended == "limit" else "")
