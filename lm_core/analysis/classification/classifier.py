"""A classifier predicts which of several models wrote each text, and measures its accuracy."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lm_core.analysis.classification.gold_labels import named_in
from lm_core.analysis.comparison.overlap import Overlap, seen_in_training
from lm_core.analysis.comparison.ranking import (
    PERPLEXITY,
    at_common_size,
    bits_and_lengths,
    comparability,
)
from lm_core.analysis.sentences import TIE_DECIMALS, scored_tokens
from lm_core.base import CorpusError, SettingsError, check_number
from lm_core.base.arrays import Flags, Floats
from lm_core.models import Evaluation, LanguageModel
from lm_core.models.language_model import Texts, as_corpus
from lm_core.models.ngram import Settings, default_smoothing
from lm_core.text import Corpus

NO_VERDICT = "⟨no prediction⟩"
TIE, IMPOSSIBLE = "tie", "impossible under every model"


def train_each(corpus: Corpus, column: str = "file", **options: Any) -> dict[str, LanguageModel]:
    """Train a model for each value of a label column, at one V. The options are `train`'s."""
    smoothing = options.pop("smoothing", None) or default_smoothing(options.get("order", 1))
    settings = Settings(smoothing=smoothing, **options)
    values = corpus.label_values(column)
    trainings = [corpus.select(column, value) for value in values]
    recipe = settings.with_tokens_of(trainings)
    return at_common_size(dict(zip(values, map(recipe.build, trainings), strict=True)))


@dataclass(frozen=True, eq=False, repr=False)
class Classification:
    models: Mapping[str, LanguageModel]  # as they were scored: at one V
    texts: Corpus
    bits: pd.DataFrame  # −log₂ P, with a row per text and a column per model
    verdicts: pd.DataFrame  # a row per text
    has_same_tokens: bool
    results: Mapping[str, Evaluation]

    @property
    def table(self) -> pd.DataFrame:
        """Return each text's predicted label and scores, in the order given."""
        return self.verdicts.join(self.bits.add_prefix("bits: "))

    @cached_property
    def marked(self) -> pd.DataFrame:
        """Return the rows that count towards accuracy: gold-labelled texts that no model saw."""
        return self.verdicts[self.verdicts.truth.notna() & ~self.verdicts["seen in training"]]

    @property
    def accuracy(self) -> float | None:
        return float(self.marked.correct.mean()) if len(self.marked) else None

    @property
    def baseline(self) -> float | None:
        """Return the majority-class baseline: the accuracy of always giving the commonest label."""
        shares = self.marked.truth.value_counts(normalize=True)
        return float(shares.max()) if len(shares) else None

    @property
    def confusion(self) -> pd.DataFrame:
        """Return the confusion matrix, with gold labels down and predictions across."""
        verdicts, names = self.marked.verdict.fillna(NO_VERDICT), list(self.models)
        across = [*names, NO_VERDICT] if self.marked.verdict.hasnans else names
        counts = pd.crosstab(self.marked.truth, verdicts)
        return counts.reindex(index=names, columns=across, fill_value=0)

    @property
    def mistakes(self) -> pd.DataFrame:
        """Return the wrong predictions, worst first by the bits that the gold label fell behind."""
        wrong = self.marked[~self.marked.correct & self.marked.verdict.notna()]
        bits = self.bits.to_numpy()[wrong.index]
        of_truth = bits[np.arange(len(wrong)), self.bits.columns.get_indexer(pd.Index(wrong.truth))]
        behind = wrong.assign(behind=of_truth - bits.min(axis=1))
        return behind.sort_values("behind", ascending=False, kind="stable")

    def deciding_tokens(self, row: int) -> pd.DataFrame:
        """Return each token's bits for the winner over the gold label, or else the runner-up.

        They sum to the gap between those two models. The strongest comes first.
        """
        check_number("The row", row, 0, len(self.texts) - 1, whole=True)
        if not self.has_same_tokens:
            raise SettingsError(
                "These models cut a text into different tokens. Give them the same."
            )
        winner, runner_up = self.bits.iloc[row].sort_values(kind="stable").index[:2]
        if pd.notna(truth := self.verdicts.truth[row]) and truth != winner:
            runner_up = truth
        ours, theirs = (scored_tokens(self.results[name], row) for name in (winner, runner_up))
        gains = (theirs.surprise - ours.surprise).groupby(ours.label.rename("token"), sort=False)
        return gains.sum().sort_values(ascending=False, kind="stable").reset_index(name="bits")

    def __repr__(self) -> str:
        figures = ""
        if len(self.marked):
            figures = f"accuracy={self.accuracy:.4f}, baseline={self.baseline:.4f}, "
        return f"Classification({figures}texts={len(self.texts)})"


def classify(
    models: Mapping[str, LanguageModel],
    texts: Texts,
    truth: str | Iterable[str | None] | None = None,
    overlap: Overlap = seen_in_training,
) -> Classification:
    """Give each text to the model under which it is likeliest, assuming equal priors.

    `truth` holds the gold labels: a label column, or for each text a model's name or None.
    """
    if not isinstance(models, Mapping) or len(models) < 2:
        raise SettingsError("Give at least two models by name, such as {'en': one, 'fr': other}.")
    models, texts = at_common_size(models, always=True), as_corpus(texts)
    measure, differing = comparability(models)
    for name, setting in differing.items():
        if setting:
            raise SettingsError(
                f"“{name}” differs from the other models in {setting}, so their scores do not "
                "compare. Give them all the same."
            )
    truths = _truths(models, texts, truth)
    results = {name: model.evaluate(texts) for name, model in models.items()}
    bits, coverage = np.stack([_scores(result, measure) for result in results.values()], axis=-1)
    verdicts = _verdicts(bits, list(models))
    winners = coverage[np.arange(len(texts)), bits.argmin(axis=1)]
    table = {
        "number": np.arange(1, len(texts) + 1),
        "text": texts.texts.to_pandas(),
        "truth": truths,
        "correct": (verdicts.verdict == truths).astype("boolean").mask(truths.isna()),
        "coverage": pd.Series(winners).where(verdicts.verdict.notna()),
        "seen in training": np.any([_seen(each, texts, overlap) for each in models.values()], 0),
    }
    order = ["number", "text", "verdict", "truth", "correct", "chance", "lead in bits"]
    rows = verdicts.assign(**table)[[*order, "coverage", "seen in training", "why no verdict"]]
    by_model = pd.DataFrame(bits, columns=list(models))
    return Classification(models, texts, by_model, rows, measure == PERPLEXITY, results)


def _truths(
    names: Iterable[str], texts: Corpus, truth: str | Iterable[str | None] | None
) -> pd.Series:
    """Return each text's gold label as a model's name, or missing where it names no model."""
    if isinstance(truth, str):
        return named_in(texts, truth, {name: [name] for name in names})
    given = pd.Series([None] * len(texts) if truth is None else list(truth), dtype="str")
    if len(given) != len(texts):
        raise CorpusError(
            f"There are {len(given):,} truths for {len(texts):,} texts. Give one for each text "
            "that is not blank."
        )
    return given.where(given.isin(list(names)))


def _scores(result: Evaluation, measure: str) -> Floats:
    """Return each text's bits, and the share of its tokens that the model knows."""
    by_text = result.by_text()
    return np.array([bits_and_lengths(result, measure)[0], 1 - by_text.unknown / by_text.tokens])


def _verdicts(bits: Floats, names: list[str]) -> pd.DataFrame:
    lowest, second = np.sort(bits, axis=1)[:, :2].T
    with np.errstate(invalid="ignore"):  # ∞ − ∞, where every model gives probability 0
        lead, chance = second - lowest, 1 / np.exp2(lowest[:, None] - bits).sum(axis=1)
    why_none = np.select([np.isinf(lowest), lead <= 10**-TIE_DECIMALS], [IMPOSSIBLE, TIE], "")
    winners = pd.Series(names, dtype="str").take(bits.argmin(axis=1)).reset_index(drop=True)
    columns = {"chance": chance, "lead in bits": lead, "why no verdict": why_none}
    return pd.DataFrame({"verdict": winners.where(why_none == ""), **columns})


def _seen(model: LanguageModel, texts: Corpus, overlap: Overlap) -> Flags:
    """Say which texts the model saw. Those cut as its training text was must match one whole."""
    if model.training is None:
        return np.zeros(len(texts), bool)
    units = {model.training.unit, texts.unit}
    is_cut_alike = len(units) == 1 or units == {"line", "row"}
    return overlap(model.training, texts, is_cut_alike)
