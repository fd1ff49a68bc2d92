import numpy as np
import pytest

import lm_core as lm
from lm_core.models.mixture import best_weights

TEXTS = ["a a a b", "a b c"]


def test_it_is_the_weighted_sum_however_the_parts_number_their_tokens():
    parts = lm.train(TEXTS, order=2), lm.train(["c c c b", "c b a"], order=3)
    mixture = lm.Mixture(parts, [0.25, 0.75])
    first, second = (part.explain("a c z b").probability for part in parts)
    np.testing.assert_allclose(mixture.explain("a c z b").probability, first / 4 + 3 * second / 4)
    first, second, mixed = (
        model.next_tokens("a", unknown=True).set_index("token").probability.sort_index()
        for model in (*parts, mixture)
    )
    np.testing.assert_allclose(mixed, first / 4 + 3 * second / 4)
    assert (mixture.context, len(mixture.training)) == (2, 4)


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (TEXTS, {"lowercase": True}, "letter case"),
        (TEXTS, {"markers": "none"}, "markers"),
        (TEXTS, {"cutoff": 1}, "known tokens"),
        (["a b d"], {}, "known tokens"),
        (TEXTS, {"vocab_size": 99}, r"V \(5 and 99\)"),
    ],
)
def test_parts_must_share_tokens_and_vocabulary(texts, options, message):
    with pytest.raises(lm.SettingsError, match=message):
        lm.Mixture([lm.train(TEXTS), lm.train(texts, **options)], [0.5, 0.5])


@pytest.mark.parametrize("weights", [[1], [0.5, 0.6], [-1, 2], [np.nan, 1], "ab", 0.5])
def test_bad_weights_are_refused(weights):
    with pytest.raises(lm.SettingsError, match="weight"):
        lm.Mixture([lm.train(TEXTS)] * 2, weights)


@pytest.mark.parametrize("models", [[], ["a"], None])
def test_it_needs_models(models):
    with pytest.raises(lm.SettingsError, match="trained models"):
        lm.Mixture(models, [1])


def test_tuning_finds_the_best_weights(stories):
    assert best_weights([np.array([1, 1, 1, 0, 0]), np.array([0, 0, 0, 1, 0])]) == [0.75, 0.25]
    parts = [lm.train(stories.train), lm.train(stories.train, order=2, smoothing=lm.AddK(0.001))]
    tuned = lm.Mixture(parts).tuned(stories.development)
    for change in (-0.02, 0.02):
        nearby = lm.Mixture(parts, np.add(tuned.weights, [change, -change]))
        ours, theirs = (model.evaluate(stories.development) for model in (tuned, nearby))
        assert ours.entropy < theirs.entropy
