"""The figures that each lesson's explanation quotes, worked out on the corpus at hand."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lm_core.analysis.counts import copying, frequencies, sweeps
from lm_core.analysis.counts.trials import at_each_order, trial_for
from lm_core.analysis.overview import size_of_training
from lm_core.analysis.samples import sample_table
from lm_core.analysis.sentences import impossible_ngram
from lm_core.base import formatting
from lm_core.models.ngram import AddK, Interpolation, MaximumLikelihood, Model, tune
from lm_core.text import Split
from lm_core.tokens import MARKER_LABELS

Figures = dict[str, Any]
SAMPLES, HIGHEST_ORDER = 20, 5
UNDERFLOW_BITS = 1075  # a float rounds 2 ^ -1075 to 0


def counting(model: Model, parts: Split) -> Figures:
    size = size_of_training(parts.train, model.settings)
    top = frequencies.token_table(model, limit=12)
    top = top[~top.token.isin(MARKER_LABELS)].head(10)
    return size._asdict() | {
        "first": top.iloc[0].to_dict(),
        "last": top.iloc[-1].to_dict() | {"rank": len(top)},
        "top_share": top["count"].sum() / size.tokens,
        "slope": frequencies.zipf(model).exponent,
    }


def sampling(model: Model, parts: Split) -> Figures:
    greedy = sample_table(model, model.sample(1, max_tokens=40, greedy=True))
    drawn = sample_table(model, model.sample(SAMPLES, seed=1, max_tokens=40))
    return {
        "greedy": greedy.iloc[0].to_dict(),
        "samples": SAMPLES,
        "different": drawn.text.nunique(),
        "typical_perplexity": drawn.perplexity.median(),
    }


def perplexity(model: Model, parts: Split) -> Figures:
    trial = trial_for(model, parts.development)
    result = trial.model.evaluate(trial.development)
    texts = result.by_text()
    texts["probability"] = texts.bits.map(formatting.probability_from_bits)
    by_length = texts.sort_values("tokens", kind="stable").to_dict("records")
    lost = np.flatnonzero(result.surprise.cumsum() >= UNDERFLOW_BITS)
    return {
        "result": result,
        "shortest": by_length[0],
        "longest": by_length[-1],
        "probability": formatting.probability_from_bits(-result.log2_likelihood),
        "underflow": int(lost[0]) + 1 if len(lost) else None,
        "weighted_again": float((np.exp2(-result.surprise) * result.surprise).sum()),
        "mean_perplexity": texts.perplexity.mean(),
    }


def unknown(model: Model, parts: Split) -> Figures:
    trial = trial_for(model, parts.development)
    methods = {"plain": MaximumLikelihood(), "add_one": AddK(1), "weighted": Interpolation(0.95)}
    results = {
        name: trial.model.with_smoothing(method).evaluate(trial.development)
        for name, method in methods.items()
    }
    add_one = trial.model.with_smoothing(AddK(1))
    return results | {
        "culprit": impossible_ngram(results["plain"]),
        "size": add_one.vocab_size,
        "add_one_for_unknown": 1 - add_one.next_tokens().probability.sum(),
    }


def held_out(model: Model, parts: Split) -> Figures:
    trial = trial_for(model, parts.development)
    on_training = tune(trial.model, trial.training_sample)
    on_development = tune(trial.model, trial.development)
    trusting = trial.model.with_smoothing(Interpolation(1))
    return {
        "training_lambda": on_training.settings.values[0],
        "development_lambda": on_development.settings.values[0],
        "trusting": trusting.evaluate(trial.development).perplexity,
        "tuned": on_development.evaluate(trial.development).perplexity,
        "test": parts.test and model.with_smoothing(on_development.smoothing).evaluate(parts.test),
    }


def cutoff(model: Model, parts: Split) -> Figures:
    rows = sweeps.cutoff_curve(trial_for(model, parts.development)).to_dict("records")
    return {"uncut": rows[0], "cut": rows[-1]}


def context(model: Model, parts: Split) -> Figures:
    trial = trial_for(model, parts.development, HIGHEST_ORDER)
    table = sweeps.order_curve(trial, HIGHEST_ORDER)
    models = at_each_order(trial.model, HIGHEST_ORDER, trial.development)
    run = copying.usual_shortest(model)
    drawn = [[sample.ids for sample in each.sample(SAMPLES, seed=1)] for each in models]
    table["copied"] = copying.copied_shares(trial.model, drawn, run)
    rows = table.to_dict("records")
    best = rows[int(table.development.argmin())]
    return {"orders": rows, "best": best, "known": trial.model.known_tokens, "run": run}


def smoothing(model: Model, parts: Split) -> Figures:
    trial = trial_for(model, parts.development)
    rows = sweeps.method_comparison(trial).to_dict("records")
    return {
        "add_one": trial.model.with_smoothing(AddK(1)).evaluate(trial.development).perplexity,
        "methods": {row["method"]: row["development"] for row in rows},
        "best": rows[0],
        "ngrams": model.ngrams,
    }


FINDINGS: dict[str, Callable[[Model, Split], Figures]] = {
    finding.__name__: finding
    for finding in (counting, sampling, perplexity, unknown, held_out, cutoff, context, smoothing)
}
