import json
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import lm_core as lm
from lm_core.models import plain_recipe, recipe_of
from lm_core.models.neural import MixtureRecipe, NetworkRecipe, network_training
from lm_core.models.ngram import Settings
from lm_core.tokens import START
from pages.server import cache

RECIPE = NetworkRecipe(cutoff=2, steps=40)


@pytest.fixture
def short(stories):
    cache.shared.drop_idle(0)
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


def test_the_vocabulary_needs_no_training(short):
    recipe = NetworkRecipe.like(Settings(cutoff=2, order=2), steps=0)
    vocabulary = MixtureRecipe(recipe).vocabulary(short, 9000)
    assert recipe.built(short) is None
    assert (vocabulary.known_tokens, vocabulary.size) == (recipe.build(short).known_tokens, 9000)


def test_training_can_be_watched_and_stopped_while_counting_goes_on(short, monkeypatch):
    paused, resumed, measure = threading.Event(), threading.Event(), network_training._checkpoint

    def pausing(network, run, earlier):
        if len(earlier) == 2:
            paused.set()
            resumed.wait(30)
        return measure(network, run, earlier)

    monkeypatch.setattr(network_training, "_checkpoint", pausing)
    with ThreadPoolExecutor(6) as pool:
        try:
            building = pool.submit(RECIPE.build, short)
            assert paused.wait(30)
            for seed in range(1, 5):
                pool.submit(replace(RECIPE, seed=seed).build, short)
            assert pool.submit(Settings(order=2).build, short).result(20).order == 2
            seen = RECIPE.checkpoints(short)
            assert len(seen) == 2 and RECIPE.built(short) is None
            stopping = replace(RECIPE, steps=seen[-1].step)
            stopped = stopping.built(short)
        finally:
            resumed.set()
    assert building.result().history[:2] == seen == stopped.history
    cache.shared.drop_idle(0)
    rebuilt = stopping.build(short)
    assert rebuilt is not stopped and rebuilt.history == seen and rebuilt.step > 0
    assert all(map(np.array_equal, rebuilt.weights, stopped.weights, strict=True))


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
