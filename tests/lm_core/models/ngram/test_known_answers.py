"""Published figures, and a grid of settings worked out independently."""

import csv

import pytest

from lm_core import Interpolation, KneserNey, read_corpus, train
from lm_core.base import APP_FOLDER
from lm_core.models.ngram import smoothing_named


def lines_of(path):
    return read_corpus(path, unit="line", clean=False)


@pytest.fixture(scope="module")
def wikipedia(test_data):
    return [lines_of(test_data / "corpora" / f"wiki-en-{part}.word") for part in ("train", "test")]


def test_toy_exercise_of_the_nlp_programming_tutorial():
    model = train(["a b c", "a b d"], smoothing=Interpolation(0.95), vocab_size=1_000_000)
    result = model.evaluate(["a c", "e"])
    assert result.entropy == pytest.approx(6.709899, abs=1e-6)
    assert result.coverage == 0.8


@pytest.mark.parametrize(("order", "perplexity"), [(2, 278.077), (3, 264.409)])
def test_kenlm_on_the_samples(order, perplexity):
    stories, toy = (lines_of(APP_FOLDER / "sample_data" / f"{n}.txt") for n in ("stories", "toy"))
    model = train(stories, "whitespace", order=order, smoothing=KneserNey(), vocab_size=None)
    assert model.evaluate(toy).perplexity == pytest.approx(perplexity, abs=5e-4)


def test_wikipedia_exercise(wikipedia):
    result = train(wikipedia[0], "whitespace", vocab_size=1_000_000).evaluate(wikipedia[1])
    assert result.entropy == pytest.approx(10.527337, abs=1e-6)
    assert result.perplexity == pytest.approx(1475.857, abs=1e-3)
    assert result.coverage == pytest.approx(0.895226, abs=1e-6)
    assert result.tokens == 4734


def test_grid_of_settings(test_data, wikipedia):
    with (test_data / "known_answers.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) > 90
    for row in rows:
        numbers = [float(number) for number in row["parameter"].split()]
        size = row["vocab_size"]
        result = train(
            wikipedia[0],
            tokenizer=row["tokenizer"],
            order=int(row["order"]),
            smoothing=smoothing_named(row["smoothing"], numbers),
            cutoff=int(row["cutoff"]),
            rare=row["rare"],
            vocab_size=int(size) if size.isdigit() else size or None,
            markers=row["markers"],
        ).evaluate(wikipedia[1])
        assert result.entropy == pytest.approx(float(row["entropy"]), abs=1e-6), row
        assert result.coverage == pytest.approx(float(row["coverage"]), abs=1e-6), row
        assert result.tokens == int(row["tokens"]), row


@pytest.mark.parametrize(("order", "perplexity"), [(2, 335.7463), (3, 326.3276), (5, 325.3056)])
def test_kenlm_on_wikipedia(wikipedia, order, perplexity):
    model = train(wikipedia[0], "whitespace", order=order, smoothing=KneserNey(), vocab_size=None)
    assert model.evaluate(wikipedia[1]).perplexity == pytest.approx(perplexity, abs=1e-4)
    assert model.notes == []


def test_kenlm_on_the_penn_treebank(test_data):
    folder = test_data / "corpora" / "test-only"
    model = train(lines_of(folder / "ptb.train.txt"), "whitespace", order=5, vocab_size=None)
    test = lines_of(folder / "ptb.test.txt")
    assert model.evaluate(test).perplexity == pytest.approx(141.1862, abs=1e-4)
    assert model.with_order(3).evaluate(test).perplexity == pytest.approx(148.2815, abs=1e-4)
