import itertools
import math

import numpy as np
import pytest

from lm_core import AbsoluteDiscounting, AddK, Interpolation, SettingsError, train, tune
from lm_core.models.ngram.tuning import best_values
from tests.reference import random_case


def entropy(model, smoothing, text):
    return model.with_smoothing(smoothing).evaluate(text).entropy


@pytest.mark.parametrize("options", [{}, {"markers": "both", "cutoff": 1, "rare": "pool"}])
def test_no_nearby_lambdas_beat_em(stories, options):
    model = train(stories.train, order=3, smoothing=Interpolation(0.95), **options)
    best = np.array(tune(model, stories.development).smoothing.lambdas)
    lowest = entropy(model, Interpolation(best), stories.development)
    for step in [*np.eye(3) * 0.01, *np.eye(3) * -0.01]:
        assert lowest < entropy(model, Interpolation(best + step), stories.development)


@pytest.mark.parametrize(
    ("method", "grid"),
    [(AddK, np.geomspace(1e-5, 10, 40)), (AbsoluteDiscounting, np.linspace(0.02, 1, 40))],
)
def test_no_grid_point_beats_the_search(stories, method, grid):
    model, text = train(stories.train, order=2, smoothing=method()), stories.development
    lowest = min(entropy(model, method(value), text) for value in grid)
    assert tune(model, text).evaluate(text).entropy <= lowest + 1e-6


def test_tuning_keeps_a_value_at_the_end_of_its_range_that_is_best(stories):
    model = train(stories.train, order=1, smoothing=AbsoluteDiscounting(1), vocab_size=3000)
    assert tune(model, ["zeppelin quark"]).smoothing.d == 1


@pytest.mark.parametrize("seed", range(30))
def test_leaping_em_ends_where_no_single_lambda_can_do_better(seed):
    texts, options, held_out = random_case(seed)
    tuned = tune(
        train(texts, **options | {"smoothing": Interpolation(0.5), "vocab_size": 40}), held_out
    )
    lowest = tuned.evaluate(held_out).entropy
    for which, value in itertools.product(range(tuned.order), (0.01, 0.3, 0.7, 0.99)):
        assert (
            lowest
            < entropy(tuned, tuned.settings.with_value(which, value).smoothing, held_out) + 2e-3
        )


def test_lower_orders_can_be_held_fixed(stories):
    model, text = train(stories.train, order=2, smoothing=Interpolation()), stories.development
    first, second = best_values(model, text, fixed=1)
    assert first == 0.95
    for other in (second - 0.01, second + 0.01):
        worse = entropy(model, Interpolation([first, other]), text)
        assert entropy(model, Interpolation([first, second]), text) < worse


def test_without_development_text_some_training_text_is_held_out(stories):
    model = train(stories.train, vocab_size=10**6)
    assert tune(model, stories.train).smoothing.lambdas[0] > 0.999
    assert 0.7 < tune(model).smoothing.lambdas[0] < 0.95
    with pytest.raises(SettingsError, match="too few"):
        tune(train(["one text"]))


@pytest.mark.parametrize("seed", range(60))
def test_tuning_never_fails_or_gives_nan(seed):
    texts, options, held_out = random_case(seed)
    assert not math.isnan(tune(train(texts, **options), held_out).evaluate(held_out).entropy)
