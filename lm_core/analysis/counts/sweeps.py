"""Perplexity as one setting changes, on a trial's development text."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np
import pandas as pd

from lm_core.analysis.counts.trials import Trial, at_each_order
from lm_core.analysis.overview import size_of_training
from lm_core.analysis.sentences import impossible_ngram
from lm_core.base.cache import cached
from lm_core.base.errors import VocabularySizeError
from lm_core.base.threads import Progress, no_progress
from lm_core.models.ngram import METHODS
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.tuning import tune
from lm_core.text.corpus import Corpus
from lm_core.text.splitting import shuffled
from lm_core.tokens import FIRST_TOKEN

Item = TypeVar("Item")

UNIGRAM_CUTOFFS = (0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
RECOUNTED_CUTOFFS = (0, 1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)


def _reporting(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress(done / len(items))
        yield item


def with_parameter(model: Model, which: int, value: float) -> Model:
    return replace(model, settings=model.settings.with_value(which, value))


def _parameter_grid(model: Model, which: int, every: int = 1) -> list[float]:
    settings = model.settings
    return sorted({*settings.parameters[which].grid[::every], settings.values[which]})


def _cutoff_grid(model: Model) -> list[int]:
    """The lowest few cut-offs that each cut more than the last, and the current one."""
    grid, points = (UNIGRAM_CUTOFFS, 12) if model.order == 1 else (RECOUNTED_CUTOFFS, 4)
    rising = model.counts.stream.frequencies[FIRST_TOKEN:][::-1]
    _, first_of_each = np.unique(rising.searchsorted(grid, "right"), return_index=True)
    return sorted({*(grid[at] for at in first_of_each[:points]), model.settings.cutoff})


@cached
def measured(model: Model, text: Corpus) -> tuple[float, float]:
    """Perplexity and coverage."""
    result = model.evaluate(text)
    return result.perplexity, result.coverage


def _both_texts(model: Model, trial: Trial) -> dict[str, float]:
    texts = {"development": trial.development, "training": trial.training_sample}
    return {name: measured(model, text)[0] for name, text in texts.items()}


def parameter_curve(trial: Trial, which: int = 0, progress: Progress = no_progress) -> pd.DataFrame:
    """Against k, d or one order's λ, with the other parameters as they are."""
    return pd.DataFrame(
        {"value": value} | _both_texts(with_parameter(trial.model, which, value), trial)
        for value in _reporting(_parameter_grid(trial.model, which), progress)
    )


def _at_cutoffs(model: Model, progress: Progress) -> Iterator[Model]:
    """The model at each cut-off of the grid where its N is possible."""
    for cutoff in _reporting(_cutoff_grid(model), progress):
        with suppress(VocabularySizeError):
            yield model.with_settings(cutoff=cutoff)


def cutoff_curve(trial: Trial, progress: Progress = no_progress) -> pd.DataFrame:
    """Against the cut-off. Where N follows the vocabulary, `fixed N` has the honest figure."""
    rows = []
    for model in _at_cutoffs(trial.model, progress):
        perplexity, coverage = measured(model, trial.development)
        row = {"cut-off": model.settings.cutoff, "perplexity": perplexity, "coverage": coverage}
        if model.settings.vocab_size is None:
            row["fixed N"] = measured(model.with_settings(vocab_size="auto"), trial.development)[0]
        rows.append(row | {"N": model.vocab_size})
    return pd.DataFrame(rows)


def parameter_by_cutoff(
    trial: Trial, which: int = 0, progress: Progress = no_progress
) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "value": value,
            "cut-off": model.settings.cutoff,
            "perplexity": measured(with_parameter(model, which, value), trial.development)[0],
        }
        for model in _at_cutoffs(trial.model, progress)
        for value in _parameter_grid(model, which, every=2)
    )


def order_curve(trial: Trial, highest: int, progress: Progress = no_progress) -> pd.DataFrame:
    """Against the order, with the n-grams that were seen and those that are possible."""
    return pd.DataFrame(
        {"order": model.order}
        | _both_texts(model, trial)
        | {
            "n-grams seen": model.estimator.table(model.order).counted,
            "n-grams possible": float(model.known_tokens) ** model.order,
        }
        for model in _reporting(
            at_each_order(trial.model, highest, trial.development, progress), progress
        )
    )


@cached
def learning_curve(trial: Trial, progress: Progress = no_progress) -> pd.DataFrame:
    """Against the amount of training text, halved again and again, all at one N."""
    whole = trial.model.training
    uncut_size = trial.model.with_settings(vocab_size="auto").vocab_size
    settings = trial.model.settings.changed(vocab_size=max(uncut_size, trial.model.vocab_size))
    ranking, rows = shuffled(whole, 0), []
    for texts in _reporting(sorted({-(-len(whole) // 2**step) for step in range(7)}), progress):
        model = settings.build(whole.take(np.sort(ranking[:texts])))
        size = {
            "texts": texts,
            "tokens": size_of_training(model.training, settings).tokens,
            "N": model.vocab_size,
        }
        rows.append(size | _both_texts(model, trial._replace(model=model)))
    return pd.DataFrame(rows)


@cached
def method_comparison(trial: Trial, progress: Progress = no_progress) -> pd.DataFrame:
    """Every smoothing method with its best parameters, best first."""
    rows = []
    for method in _reporting(list(METHODS.values()), progress):
        model = tune(trial.model.with_smoothing(method()), trial.development)
        names = {"method": method.title, "tuned": model.smoothing.describe()}
        impossible = impossible_ngram(model.evaluate(trial.development)) or ""
        rows.append(names | _both_texts(model, trial) | {"impossible": impossible})
    return pd.DataFrame(rows).sort_values("development", kind="stable", ignore_index=True)
