import random

import numpy as np
import pytest

from lm_core import AddK, Corpus, Interpolation, SettingsError, train
from lm_core.models.ngram.one_order import perplexities
from pages.tune import sweeps
from pages.tune.unseen import unseen_shares
from pages.workspace import trials
from pages.workspace.basis import Basis
from pages.workspace.best import at_order, find_best
from tests.reference import UNKNOWN, Reference, random_case


def perplexity(stories, **options):
    return pytest.approx(train(stories.train, **options).evaluate(stories.development).perplexity)


def trial(stories, **options):
    return trials.trial_for(train(stories.train, **options), stories.development)


def test_parameter_curve_moves_one_lambda_and_holds_the_current_one(stories):
    own = trial(stories, order=2, smoothing=Interpolation([0.9, 0.33]))
    curve = sweeps.parameter_curve(own, 1).table.set_index("value")
    for value in (0.33, 0.6):
        expected = perplexity(stories, order=2, smoothing=Interpolation([0.9, value]))
        assert curve["held-out"][value] == expected
    assert curve.training.is_monotonic_decreasing


@pytest.mark.parametrize("seed", range(60))
def test_varying_one_order_gives_what_scoring_each_model_does(seed):
    texts, options, held_out = random_case(seed)
    rng, order = random.Random(seed), max(options["order"], 2)
    smoothing = Interpolation([rng.choice([0, 0.3, 0.9, 1]) for _ in range(order)])
    model, which = (
        train(texts, **options | {"order": order, "smoothing": smoothing}),
        rng.randrange(order),
    )
    models = [sweeps.with_parameter(model, which, value) for value in (0, 0.4, 1)]
    expected = [each.evaluate(held_out).perplexity for each in models]
    assert perplexities(models, Corpus.from_texts(held_out), which + 1) == pytest.approx(expected)


def test_the_cutoff_trap_and_the_honest_curve(stories):
    curve = sweeps.cutoff_curve(trial(stories, rare="pool", vocab_size=None)).table.set_index(
        "cut-off"
    )
    assert curve["held-out"][100] == perplexity(stories, rare="pool", vocab_size=None, cutoff=100)
    assert curve["fixed V"][100] == perplexity(stories, rare="pool", cutoff=100)
    assert curve["held-out"][100] < curve["held-out"][0] == curve["fixed V"][0]
    assert curve["fixed V"][100] > curve["fixed V"][0]
    assert curve.coverage.is_monotonic_decreasing


def test_cutoffs_at_which_n_is_too_small_are_left_out(stories):
    assert sweeps.cutoff_curve(trial(stories, cutoff=5, vocab_size=500)).table["cut-off"].min() == 3


def test_heat_map(stories):
    cells = sweeps.parameter_by_cutoff(trial(stories, order=2, smoothing=AddK(1))).table
    expected = perplexity(stories, order=2, smoothing=AddK(0.01), cutoff=3)
    assert cells.set_index(["value", "cut-off"])["held-out"][0.01, 3] == expected


def test_added_orders_start_at_their_best_lambda_and_so_help(stories):
    curve = sweeps.order_curve(trial(stories), 3).table
    assert curve["held-out"][0] == perplexity(stories)
    assert curve["held-out"].is_monotonic_decreasing
    assert at_order(train(["a b"]), 3, None).smoothing.lambdas == (0.95, 0.5, 0.5)


def test_learning_curve_keeps_one_n(stories):
    curve = sweeps.learning_curve(trial(stories, vocab_size=None)).table
    assert curve.V.nunique() == 1
    assert curve["held-out"].iloc[-1] == perplexity(stories)
    assert curve["held-out"].is_monotonic_decreasing


def test_methods_are_tuned_and_ranked(stories):
    table = sweeps.method_comparison(trial(stories, order=3)).table.set_index("method")
    assert table.index[0] == "Kneser-Ney"
    assert table["held-out"]["Add-k"] < perplexity(stories, order=3, smoothing=AddK(1)).expected
    assert list(table.impossible != "") == list(np.isinf(table["held-out"]))


def test_a_trial_says_what_it_held_out_or_sampled(stories, monkeypatch):
    model = train(stories.train)
    stand_in = trials.trial_for(model, None)
    assert len(stand_in.model.training) + len(stand_in.text) == len(stories.train)
    assert stand_in.model.vocab_size == model.vocab_size
    assert "no development text" in stand_in.caveats[0]
    assert trials.trial_for(model, stories.development, 5).caveats == []
    monkeypatch.setattr(trials, "RECOUNTED_NGRAMS", 4000)
    assert "sample" in trials.trial_for(model, stories.development, 5).caveats[0]
    with pytest.raises(SettingsError):
        trials.trial_for(train(["alone"]), None)


@pytest.mark.parametrize("seed", range(60))
def test_unseen_shares_equal_the_reference(seed):
    texts, options, held_out = random_case(seed)
    model, reference = train(texts, **options), Reference(texts, **options)
    kept, unseen = [], []
    for tokens in map(reference.marked, held_out):
        for at in range(options["markers"] != "both", len(tokens)):
            history = tokens[max(at - model.order + 1, 0) : at]
            followers = [ngram[-1] for ngram in reference.counts if ngram[:-1] == history]
            sizes = [
                model.vocabulary.unknown_tokens if token == UNKNOWN else 1 for token in followers
            ]
            chances = [reference.probability(history, token) for token in followers]
            kept.append(1 - np.dot(sizes, chances) if followers else model.smoothing.floor(1))
            unseen.append(tokens[at] not in followers)
    row = unseen_shares(Basis(model, Corpus.from_texts(held_out), "test", 4)).iloc[-1]
    assert row["probability for unseen"] == pytest.approx(np.mean(kept), abs=1e-9)
    assert row["really unseen"] == pytest.approx(np.mean(unseen))


@pytest.mark.parametrize("seed", range(80))
def test_every_sweep_passes_through_its_basis(seed, monkeypatch):
    texts, options, held_out = random_case(seed)
    if seed % 3 == 0:
        monkeypatch.setattr(trials, "RECOUNTED_NGRAMS", 30)
        monkeypatch.setattr(trials, "HELD_OUT_TOKENS", 5)
    model = train([*texts, "a b"], **options)
    own = trials.trial_for(model, Corpus.from_texts(held_out) if seed % 2 else None, model.order)
    settings = model.settings
    current = {
        "cut-off": settings.cutoff,
        "order": model.order,
        "method": sweeps.YOUR_SETTING,
        "texts": len(own.model.training),
        "value": settings.values and settings.values[-1],
    }
    drawn = [sweeps.cutoff_curve(own), sweeps.order_curve(own, 10), sweeps.learning_curve(own)]
    drawn.append(sweeps.method_comparison(own))
    if settings.values:
        last = len(settings.values) - 1
        drawn += [sweeps.parameter_curve(own, last), sweeps.parameter_by_cutoff(own, last)]
    for basis, table in ((sweep.basis, sweep.table) for sweep in drawn):
        for column in current.keys() & set(table):
            table = table[table[column] == current[column]]
        assert list(table["held-out"]) == [pytest.approx(basis.result.perplexity)]
        is_whole = (basis.model.cache_key, len(basis.text)) == (model.cache_key, len(held_out))
        assert bool(basis.caveats) != is_whole
    assert (drawn[1].table["n-grams seen"] <= drawn[1].table["n-grams possible"]).all()


@pytest.mark.parametrize("seed", range(80))
def test_the_best_is_never_worse_and_no_round_value_on_its_curve_beats_it(seed):
    texts, options, held_out = random_case(seed)
    own = trials.trial_for(train(texts, **options), Corpus.from_texts(held_out))
    smoothing, before, after = find_best(own)
    found = trials.trial_for(own.model.with_smoothing(smoothing), own.text)
    assert found.result.perplexity == after <= before == own.result.perplexity
    assert smoothing == own.model.smoothing or np.isfinite(after)
    if len(found.model.settings.values) == 1:
        assert round(after, 3) <= round(sweeps.parameter_curve(found).table["held-out"].min(), 3)
