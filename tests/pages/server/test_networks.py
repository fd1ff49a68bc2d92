import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import lm_core as lm
from lm_core.models.neural import MixtureRecipe, NetworkRecipe, network_training
from lm_core.models.ngram import Settings
from pages.server import cache, networks, store

RECIPE = NetworkRecipe(cutoff=2, steps=40)


@pytest.fixture
def short(stories):
    cache.shared.drop_idle(0)
    return lm.Corpus.from_texts(stories.train[:120])


def test_the_vocabulary_needs_no_training(short):
    recipe = NetworkRecipe.like(Settings(cutoff=2, order=2), steps=0)
    vocabulary = store.vocabulary(MixtureRecipe(recipe), short, 9000)
    assert networks.finished(recipe, short) is None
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
            building = pool.submit(store.model, RECIPE, short)
            assert paused.wait(30)
            for seed in range(1, 5):
                pool.submit(store.model, replace(RECIPE, seed=seed), short)
            assert pool.submit(store.model, Settings(order=2), short).result(20).order == 2
            seen = networks.checkpoints(RECIPE, short)
            assert len(seen) == 2 and networks.finished(RECIPE, short) is None
            stopping = replace(RECIPE, steps=seen[-1].step)
            stopped = networks.finished(stopping, short)
        finally:
            resumed.set()
    assert building.result().history[:2] == seen == stopped.history
    cache.shared.drop_idle(0)
    rebuilt = stopping.build(short)
    assert rebuilt is not stopped and rebuilt.history == seen and rebuilt.step > 0
    assert all(map(np.array_equal, rebuilt.weights, stopped.weights, strict=True))
