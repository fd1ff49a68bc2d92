"""Every method keeps the promises that the one recursion relies on."""

import io
from dataclasses import dataclass

import pytest

from lm_core import Interpolation, SettingsError, ngram_table, train, write_arpa
from lm_core.analysis.counts import token_arithmetic
from lm_core.models.ngram import METHODS, Smoothing

TEXTS = ["a b c", "a b d", "b c a b"]


@pytest.mark.parametrize("name", [*METHODS, "dirichlet"])
def test_everything_that_gives_a_probability_agrees(name, dirichlet):
    model = train(TEXTS, order=3, smoothing=METHODS[name]())
    expected = pytest.approx(model.explain("a b c").probability[2])
    table = model.next_tokens("a b", unknown=True).set_index("token").probability
    assert (table["c"], table.sum()) == (expected, pytest.approx(1))
    assert token_arithmetic(model, "a b c", 2).probability == expected
    assert ngram_table(model).set_index("ngram").probability["a b c"] == expected
    texts = [sample.text for sample in model.sample(4000, prompt="a b", max_tokens=1)]
    chance = table["c"] / (1 - table["<unk>"])
    assert texts.count("a b c") / len(texts) == pytest.approx(chance, abs=0.03)
    assert model.smoothing.source


def test_a_method_cannot_change_the_recursion():
    @dataclass(frozen=True)
    class Wayward(Interpolation):
        def step(self, count, history, vocab_size, lower):
            return lower

    files = []
    for method in (Wayward, Interpolation):
        model = train(TEXTS, order=2, smoothing=method(0.5))
        assert token_arithmetic(model, "a b", 1).probability == model.explain("a b").probability[1]
        write_arpa(model, file := io.BytesIO())
        files.append(file.getvalue())
    assert files[0] == files[1]
    assert METHODS["interpolation"] is Interpolation


def test_a_method_whose_probabilities_do_not_sum_to_one_is_refused():
    with pytest.raises(SettingsError, match=r"sum to 1\.62"):

        @dataclass(frozen=True)
        class Generous(Smoothing):
            name = title = source = "generous"

            def own(self, count, history, vocab_size):
                return count / history.total

            def leftover(self, history, vocab_size):
                return 0.62

    assert "generous" not in METHODS
