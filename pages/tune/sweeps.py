"""A sweep measures perplexity as one setting varies. At the current one, it matches its basis."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from lm_core.analysis.counts import possible_ngrams, seen_ngrams
from lm_core.analysis.sentences import impossible_ngram
from lm_core.base.errors import VocabularySizeError
from lm_core.base.threads import Progress, no_progress
from lm_core.models.ngram import METHODS, AddK, Model, perplexities
from lm_core.text import Corpus, shuffled
from lm_core.tokens import FIRST_TOKEN
from pages.server.cache import cached
from pages.workspace.best import at_each_order, with_best_after
from pages.workspace.trials import Trial, on_training

UNIGRAM_CUTOFFS = (0, 1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
RECOUNTED_CUTOFFS = (0, 1, 3, 10, 30, 100, 300, 1000, 3000, 10_000)
YOUR_SETTING = "Your setting"


@dataclass(frozen=True)
class Sweep:
    """A sweep's table has a row per setting, with the basis text's perplexity under `held-out`."""

    basis: Trial
    table: pd.DataFrame

    @property
    def notes(self) -> list[str]:
        """Return the caveats that the sweep adds to those of its basis."""
        if "training" not in self.table:
            return []
        training = on_training(self.basis.model)
        if len(training.text) == training.texts_in_role:
            return []
        size = f"{len(training.text):,} {training.text.unit}s"
        return [f"For speed, training perplexity is that of at most {size}."]

    def lowest(self, column: str = "held-out") -> dict[str, Any] | None:
        """Return the first row with the lowest value in `column`, or None if all are infinite."""
        row = self.table.to_dict("records")[int(self.table[column].argmin())]
        return {str(name): row[name] for name in row} if np.isfinite(row[column]) else None


def reporting[Item](items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    for done, item in enumerate(items):
        progress(done / len(items))
        yield item


def with_parameter(model: Model, which: int, value: float) -> Model:
    return replace(model, settings=model.settings.with_value(which, value))


def _parameter_grid(model: Model, which: int, every: int = 1) -> list[float]:
    settings = model.settings
    return sorted({*settings.parameters[which].grid[::every], settings.values[which]})


def _cutoff_grid(model: Model) -> list[int]:
    """Return the lowest few cut-offs that each cut more than the last, and the current one."""
    if model.tokenizer.is_closed:
        return [0]
    grid, points = (UNIGRAM_CUTOFFS, 12) if model.order == 1 else (RECOUNTED_CUTOFFS, 4)
    rising = model.vocabulary.training.frequencies[FIRST_TOKEN:][::-1]
    _, first_of_each = np.unique(rising.searchsorted(grid, "right"), return_index=True)
    return sorted({*(grid[at] for at in first_of_each[:points]), model.settings.cutoff})


@cached
def measured(model: Model, text: Corpus) -> tuple[float, float]:
    """Return the model's perplexity and coverage on the text."""
    result = model.evaluate(text)
    return result.perplexity, result.coverage


def _both_texts(model: Model, trial: Trial) -> dict[str, float]:
    texts = {"held-out": trial.text, "training": on_training(model).text}
    return {name: measured(model, text)[0] for name, text in texts.items()}


def parameter_curve(trial: Trial, which: int = 0, progress: Progress = no_progress) -> Sweep:
    """Sweep k, d or one order's λ, with the other parameters held fixed."""
    model, grid = trial.model, _parameter_grid(trial.model, which)
    texts = {"held-out": trial.text, "training": on_training(model).text}
    columns = {name: _along(model, which, grid, text, progress) for name, text in texts.items()}
    return Sweep(trial, pd.DataFrame({"value": grid} | columns))


def _along(
    model: Model, which: int, values: list[float], text: Corpus, progress: Progress
) -> list[float]:
    """Return the perplexity at each value. Moving the slider recomputes only the current one."""
    parameter = model.settings.parameters[which]
    usual = [value for value in values if value in parameter.grid]
    found = dict(
        zip(
            usual,
            _at_values(with_parameter(model, which, usual[0]), which, usual, text, progress),
            strict=True,
        )
    )
    found[model.settings.values[which]] = measured(model, text)[0]
    return [found[value] for value in values]


@cached
def _at_values(
    model: Model, which: int, values: list[float], text: Corpus, progress: Progress
) -> list[float]:
    models = [with_parameter(model, which, value) for value in values]
    if order := model.settings.parameters[which].order:
        return list(perplexities(models, text, order).tolist())
    return [each.evaluate(text).perplexity for each in reporting(models, progress)]


def _at_cutoffs(model: Model, progress: Progress) -> Iterator[Model]:
    """Yield the model at each cut-off of the grid where its V is possible."""
    for cutoff in reporting(_cutoff_grid(model), progress):
        with suppress(VocabularySizeError):
            yield model.with_settings(cutoff=cutoff)


def cutoff_curve(trial: Trial, progress: Progress = no_progress) -> Sweep:
    """Sweep the cut-off. Where V follows the vocabulary, only `fixed V` compares across rows."""
    rows = []
    for model in _at_cutoffs(trial.model, progress):
        perplexity, coverage = measured(model, trial.text)
        row = {"cut-off": model.settings.cutoff, "held-out": perplexity, "coverage": coverage}
        if model.settings.size_follows_cutoff:
            row["fixed V"] = measured(model.with_settings(vocab_size="auto"), trial.text)[0]
        rows.append(row | {"V": model.vocab_size})
    return Sweep(trial, pd.DataFrame(rows))


def parameter_by_cutoff(trial: Trial, which: int = 0, progress: Progress = no_progress) -> Sweep:
    grid = _parameter_grid(trial.model, which, every=2)
    rows = (
        {"value": value, "cut-off": model.settings.cutoff, "held-out": perplexity}
        for model in _at_cutoffs(trial.model, progress)
        for value, perplexity in zip(
            grid, _along(model, which, grid, trial.text, no_progress), strict=True
        )
    )
    return Sweep(trial, pd.DataFrame(rows))


def order_curve(trial: Trial, highest: int, progress: Progress = no_progress) -> Sweep:
    """Sweep the order, and count the n-grams that were seen and those that are possible."""
    rows = (
        {"order": model.order}
        | _both_texts(model, trial)
        | {
            "n-grams seen": seen_ngrams(model),
            "n-grams possible": possible_ngrams(model),
        }
        for model in reporting(at_each_order(trial.model, highest, trial.text), progress)
    )
    return Sweep(trial, pd.DataFrame(rows))


def learning_curve(trial: Trial, progress: Progress = no_progress) -> Sweep:
    """Sweep the training size by repeated halving, keeping the whole text's tokens and V."""
    if not trial.model.vocabulary.unknown_tokens and trial.result.unknown_tokens:
        # Only the last point would be ∞, since less text leaves room in the same V.
        trial = replace(trial, model=trial.model.with_settings(vocab_size=None), size_raised=True)
    return Sweep(trial, _by_amount(trial, progress))


@cached
def _by_amount(trial: Trial, progress: Progress) -> pd.DataFrame:
    at_one_size, rows = trial.model.with_vocab_size(trial.model.vocab_size), []
    for part in reporting([*_halves(trial.model.training), None], progress):
        model = at_one_size.with_less_text(part, same_tokens=True) if part else at_one_size
        tokens = int(model.vocabulary.training.text_lengths().sum())
        size = {"texts": len(model.training), "tokens": tokens, "V": model.vocab_size}
        rows.append(size | _both_texts(model, trial))
    return pd.DataFrame(rows)


@cached
def _halves(whole: Corpus) -> list[Corpus]:
    """Return half of the texts, half of those, and so on, with the smallest first."""
    sizes = {-(-len(whole) // 2**step) for step in range(6)} - {len(whole)}
    ranking = shuffled(whole, 0)
    return [whole.take(np.sort(ranking[:texts])) for texts in sorted(sizes)]


def method_comparison(trial: Trial, progress: Progress = no_progress) -> Sweep:
    """Rank the current setting, add-one and every tuned smoothing method, with the best first."""
    return Sweep(trial, _by_method(trial, progress))


@cached
def _by_method(trial: Trial, progress: Progress) -> pd.DataFrame:
    current = _method_row(YOUR_SETTING, trial.model, trial)
    rows = []
    for method in reporting(list(METHODS.values()), progress):
        row = _tuned_row(method.title, replace(trial, model=trial.model.with_smoothing(method())))
        if method.name == trial.model.smoothing.name and current["held-out"] < row["held-out"]:
            row = current | {"method": method.title}
        rows.append(row)
    rows += [_method_row("Add-one", trial.model.with_smoothing(AddK(1)), trial), current]
    table = pd.DataFrame(rows).sort_values("held-out", kind="stable", ignore_index=True)
    return table.assign(**{"times the best": table["held-out"] / table["held-out"][0]})


@cached
def _tuned_row(name: str, trial: Trial) -> dict[str, Any]:
    return _method_row(name, with_best_after(trial.model, 0, trial.text), trial)


def _method_row(name: str, model: Model, trial: Trial) -> dict[str, Any]:
    perplexity, _ = measured(model, trial.text)
    impossible = impossible_ngram(model.evaluate(trial.text)) if np.isinf(perplexity) else ""
    setting = model.smoothing.describe()
    return {"method": name, "setting": setting, "held-out": perplexity, "impossible": impossible}
