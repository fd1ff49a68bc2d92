import json

import numpy as np
import pytest

import lm_core as lm
from lm_core.models import plain_recipe, recipe_of
from lm_core.models.neural import MixtureRecipe, NetworkRecipe
from lm_core.tokens import START

RECIPE = NetworkRecipe(cutoff=2, steps=40)


@pytest.fixture
def short(stories):
    return lm.Corpus.from_texts(stories.train[:120])


@pytest.mark.parametrize("recipe", [RECIPE, MixtureRecipe(RECIPE), MixtureRecipe(weight=0.3)])
def test_a_recipe_survives_json(recipe):
    assert recipe_of(json.loads(json.dumps(plain_recipe(recipe)))) == recipe


@pytest.mark.parametrize("value", [[1], {"a": 1}, "x", -1, float("nan")])
def test_every_field_is_checked(value):
    for recipe in (RECIPE, MixtureRecipe()):
        for name in [*recipe.to_plain(), "unheard_of"]:
            with pytest.raises(lm.SettingsError):
                recipe_of(plain_recipe(recipe) | {name: value})


@pytest.mark.parametrize("options", [{"tokenizer": "characters"}, {"cutoff": 1}])
def test_the_line_is_that_of_a_model_that_never_counted_the_held_out_text(options):
    random = np.random.default_rng(0)
    texts = [" ".join(random.choice(list("abcdefg"), 8)) + f" {n}" for n in range(80)]
    corpus, recipe = lm.Corpus.from_texts(texts), NetworkRecipe(steps=0, **options)
    network = recipe.build(corpus)
    ids = network.text.held_out
    parts = {tuple(part) for part in np.split(ids, np.flatnonzero(ids == START))}
    is_held = [tuple(network.encode(corpus.take([n])).ids) in parts for n in range(80)]
    held_out, rest = (corpus.take(np.flatnonzero(np.equal(is_held, side))) for side in (1, 0))
    counted = network.settings.changed(vocab_size=network.vocab_size).build(rest)
    assert recipe.kneser_ney_loss(corpus) == pytest.approx(counted.evaluate(held_out).entropy)


def test_the_mixture_is_tuned_on_text_that_neither_part_counted(short):
    tuned = MixtureRecipe(RECIPE).build(short)
    # On text that it had counted, the 5-gram would take nearly all of the weight.
    assert tuned.tuned(short).weights[1] < 0.01 and tuned.weights[1] > 0.1
    assert MixtureRecipe(RECIPE, 0.25).build(short).weights == (0.75, 0.25)
    assert MixtureRecipe().build(lm.Corpus.from_texts(["a b", "b c"])).weights == (0.5, 0.5)
