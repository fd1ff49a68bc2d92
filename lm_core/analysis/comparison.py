"""Several models on one text, ranked only where their perplexities can be compared."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.analysis.overlap import seen_in_part, seen_whole
from lm_core.analysis.sentences import impossible_ngram, ranks_of
from lm_core.base.arrays import Floats
from lm_core.base.cache import cached, key_of
from lm_core.models import LanguageModel
from lm_core.models.evaluation import Evaluation, perplexity_of
from lm_core.text.corpus import Corpus
from lm_core.tokens import FIRST_TOKEN, MARKERS

RESAMPLES = 1000
SHORT_LINE, RECURRING_SHARE = 40, 0.2


def _conventions(model: LanguageModel) -> dict[str, object]:
    return {
        "tokenizer": replace(model.tokenizer, lowercase=False),
        "letter case": model.tokenizer.lowercase,
        "markers": model.vocabulary.markers,
        "N": model.vocab_size,
    }


def at_common_size(
    models: Mapping[str, LanguageModel], always: bool = False
) -> dict[str, LanguageModel]:
    """Models that tokenise alike get one N if their corpora differ, or if `always`."""
    groups: dict[object, dict[str, LanguageModel]] = {}
    for name, model in models.items():
        groups.setdefault((model.tokenizer, model.vocabulary.markers), {})[name] = model
    changed = dict(models)
    for group in groups.values():
        if always or len({key_of(model.training) for model in group.values()}) > 1:
            size = _common_size(list(group.values()))
            changed |= {name: model.with_vocab_size(size) for name, model in group.items()}
    return changed


@cached
def _common_size(models: Sequence[LanguageModel]) -> int:
    """The union of the vocabularies plus one, or the largest N if that is more."""
    tokens = pa.chunked_array([model.vocabulary.spellings[FIRST_TOKEN:] for model in models])
    markers = len(MARKERS[models[0].vocabulary.markers])
    return max(len(tokens.unique()) + markers + 1, *(model.vocab_size for model in models))


class FairText(NamedTuple):
    text: Corpus | None  # what is left to rank on
    seen_by: dict[str, int]  # how many of the texts that were left out each model had seen
    recurring: int  # short lines that all models saw, and that were kept


def fair_text(
    models: Mapping[str, LanguageModel], text: Corpus, held_out_by: Collection[str] = ()
) -> FairText:
    """The text without what any model saw. `held_out_by` names the models whose own split it is.

    A few short lines, such as “Yes.”, recur in any text. They stay if no model gains by them.
    """
    seen = np.zeros((len(models), len(text)), bool)
    for row, (name, model) in enumerate(models.items()):
        if model.training:
            seen[row] = (seen_whole if name in held_out_by else seen_in_part)(model.training, text)
    recurring = seen.all(axis=0) & (pc.utf8_length(text.texts).to_numpy() <= SHORT_LINE)
    if recurring.mean() > RECURRING_SHARE:
        recurring[:] = False
    seen &= ~recurring
    rows = np.flatnonzero(~seen.any(axis=0))
    left = text if len(rows) == len(text) else text.take(rows) if len(rows) else None
    seen_by = {name: n for name, n in zip(models, seen.sum(axis=1).tolist(), strict=True) if n}
    return FairText(left, seen_by, int(recurring.sum()))


def compare(models: Mapping[str, LanguageModel], text: Corpus, ranked: bool = True) -> pd.DataFrame:
    """A row per model. The largest comparable group is ranked; `differs in` explains the others.

    `low` and `high` bound the difference in perplexity from the best, at 95% by paired bootstrap.
    """
    conventions = {name: _conventions(model) for name, model in models.items()}
    usual, members = Counter(tuple(own.items()) for own in conventions.values()).most_common(1)[0]
    results = {name: model.evaluate(text) for name, model in models.items()}
    rows = {}
    for name, model in models.items():
        differing = [setting for setting, value in usual if conventions[name][setting] != value]
        rows[name] = {
            "settings": model.describe(),
            "N": model.vocab_size,
            **model.facts(),
            "perplexity": results[name].perplexity,
            "entropy": results[name].entropy,
            "coverage": results[name].coverage,
            # Another tokenizer brings another N, which is then no news.
            "differs in": ", ".join([s for s in differing if s != "N"] or differing),
            "impossible": impossible_ngram(results[name]) or "",
        }
    table = pd.DataFrame.from_dict(rows, orient="index").assign(
        rank=np.nan, low=np.nan, high=np.nan
    )
    if ranked and members > 1:
        comparable = table[table["differs in"] == ""]
        table["rank"] = ranks_of(comparable.entropy)
        best, *others = comparable.entropy.sort_values(kind="stable").index
        for name in others:
            if len(text) > 1 and np.isfinite(results[name].perplexity):
                table.loc[name, ["low", "high"]] = bootstrap_interval(results[name], results[best])
    return table.sort_values("rank", kind="stable").rename_axis("model").reset_index()


def bootstrap_interval(result: Evaluation, best: Evaluation) -> Floats:
    """Resample whole texts, the same ones for both models, and pool each resample's tokens."""
    ours, theirs = result.by_text(), best.by_text()
    columns = np.column_stack((ours.bits, theirs.bits, ours.tokens))
    random = np.random.default_rng(0)
    sums = np.array(
        [
            np.bincount(random.integers(len(ours), size=len(ours)), minlength=len(ours)) @ columns
            for _ in range(RESAMPLES)
        ]
    )
    perplexities = perplexity_of(sums[:, :2] / sums[:, 2:])
    return np.percentile(perplexities[:, 0] - perplexities[:, 1], [2.5, 97.5])


def authorship(models: Mapping[str, LanguageModel], sentence: str) -> pd.DataFrame:
    """`compare` on one sentence, with each ranked model's chance of having written it.

    That is Bayes' rule with every model equally likely beforehand.
    """
    typed = next(iter(models.values())).typed([sentence])
    table = compare(models, typed)
    trainings = [models[name].training for name in table.model]
    table["trained on it"] = [bool(each and seen_whole(each, typed)[0]) for each in trainings]
    likelihood = table.model.map(lambda name: models[name].evaluate(typed).log2_likelihood)
    likelihood = likelihood.where(table["rank"].notna())
    if not np.isfinite(likelihood).any():
        return table.assign(chance=np.nan)
    weights = 2 ** (likelihood - likelihood.max())
    return table.assign(chance=weights / weights.sum())
