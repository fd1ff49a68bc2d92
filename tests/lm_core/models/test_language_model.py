"""What is written once for all models, on one that holds no counts and on the n-gram."""

import math
from collections import Counter

import numpy as np
import pytest

from lm_core import Corpus, LanguageModel, SettingsError, train
from lm_core.models import SamplingParams
from tests.extensions import Echo
from tests.reference import random_case

# V = 5: a, b, c, </s> and one unknown token, so the uniform half gives each 0.1.
ECHO = Echo(Corpus.from_texts(["a b c"]), weight=0.5)


def test_every_kind_is_a_language_model():
    assert isinstance(ECHO, LanguageModel) and isinstance(train(["a"]), LanguageModel)


def test_it_is_evaluated_and_explained():
    table = ECHO.explain("a a z a")
    assert list(table.probability) == pytest.approx([0.1, 0.6, 0.1, 0.1 + 1 / 3, 0.1])
    assert list(table.known) == [True, True, False, True, True]
    result = ECHO.evaluate(["a a z a", "b"])
    assert result.log_likelihood == pytest.approx(math.log(math.prod(table.probability) * 0.01))
    assert (result.tokens, result.unknown_tokens) == (7, 1)


def test_it_predicts_and_samples():
    table = ECHO.next_tokens("b", unknown=True)
    assert (table.token[0], table.probability.sum()) == ("b", pytest.approx(1))
    drawn = Counter(sample.text for sample in ECHO.sample(3000, prompt="b", max_tokens=1))
    expected = {"b b": 2000, "b a": 333, "b c": 333, "b": 333}
    assert drawn == pytest.approx(expected, abs=75)
    (greedy,) = ECHO.sample(1, prompt="c", greedy=True, max_tokens=3)
    assert (greedy.text, greedy.ended) == ("c c c c", "limit")


@pytest.mark.parametrize("seed", range(60))
def test_the_ngrams_fast_paths_equal_the_plain_ones(seed):
    texts, options, held_out = random_case(seed)
    model = train(texts, **options)
    encoded = model.encode(Corpus.from_texts(held_out))
    plain = LanguageModel.probabilities(model, encoded.ids)[encoded.scored]
    assert np.exp2(-model.surprisals(encoded)) == pytest.approx(plain, rel=1e-9)

    drawn = []
    for sampler in (model.sampler, lambda *given: LanguageModel.sampler(model, *given)):
        greedy = sampler(SamplingParams(top_k=1), False, 0)
        greedy.start(model.vocabulary.opening(model.tokenize(texts[0][:3])), 1)
        drawn.append(list(greedy.draw()))
    assert drawn[0] == drawn[1]


def test_a_model_whose_probabilities_sum_to_more_than_one_is_not_scored():
    class Generous(Echo):
        def next_probabilities(self, history):
            return 1.62 * super().next_probabilities(history)

    with pytest.raises(SettingsError, match=r"sum to 1\.62"):
        Generous(Corpus.from_texts(["a b"]), 0.5).evaluate(["a"])
