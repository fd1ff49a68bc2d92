"""Models are ranked on one text only by a measure in which they can be compared."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lm_core.analysis.comparison.overlap import Overlap, seen_in_training
from lm_core.analysis.sentences import impossible_ngram, ranks_of
from lm_core.base.arrays import Floats, Ints
from lm_core.models import LanguageModel
from lm_core.models.evaluation import Evaluation, perplexity_of
from lm_core.text.corpus import Corpus
from lm_core.tokens import FIRST_TOKEN, MARKERS, Tokenizer

PERPLEXITY, BITS_PER_BYTE = "perplexity", "bits per byte"
RESAMPLES = 1000
SHORT_LINE, RECURRING_SHARE = 40, 0.2


def _conventions(model: LanguageModel) -> dict[str, object]:
    return {
        "tokenizer": replace(model.tokenizer, lowercase=False),
        "letter case": model.tokenizer.lowercase,
        "markers": model.vocabulary.markers,
        "V": model.vocab_size,
    }


def at_common_size(
    models: Mapping[str, LanguageModel], always: bool = False
) -> dict[str, LanguageModel]:
    """Give models that tokenise alike one V if their corpora differ, or if `always`."""
    groups: dict[object, dict[str, LanguageModel]] = {}
    for name, model in models.items():
        if not model.tokenizer.is_closed:
            groups.setdefault((model.tokenizer, model.vocabulary.markers), {})[name] = model
    changed = dict(models)
    for group in groups.values():
        if always or len({_training_key(model) for model in group.values()}) > 1:
            size = _common_size(list(group.values()))
            changed |= {name: model.with_vocab_size(size) for name, model in group.items()}
    return changed


def _training_key(model: LanguageModel) -> object:
    return model.training.cache_key if model.training else model.cache_key


def _common_size(models: Sequence[LanguageModel]) -> int:
    """Return the size of the vocabularies' union plus one, or the largest V if that is more."""
    spellings = [each.vocabulary.spellings[FIRST_TOKEN:] for each in models]
    if len({_training_key(model) for model in models}) == 1:
        types = max(map(len, spellings))
    else:
        types = len(pa.chunked_array(spellings).unique())
    markers = len(MARKERS[models[0].vocabulary.markers])
    return max(types + markers + 1, *(model.vocab_size for model in models))


class FairText(NamedTuple):
    text: Corpus | None  # what is left to rank on
    seen_by: dict[str, int]  # how many of the texts that were left out each model had seen
    recurring: int  # short lines that all models saw, and that were kept


def fair_text(
    models: Mapping[str, LanguageModel],
    text: Corpus,
    held_out_by: Collection[str] = (),
    overlap: Overlap = seen_in_training,
) -> FairText:
    """Drop the texts that any model saw. `held_out_by` names the models whose own split this is.

    A few short lines, such as “Yes.”, recur in any text. They stay if no model gains by them.
    """
    seen = np.zeros((len(models), len(text)), bool)
    for row, (name, model) in enumerate(models.items()):
        if model.training:
            seen[row] = overlap(model.training, text, name in held_out_by)
    recurring = seen.all(axis=0) & (pc.utf8_length(text.texts).to_numpy() <= SHORT_LINE)
    if recurring.mean() > RECURRING_SHARE:
        recurring[:] = False
    seen &= ~recurring
    rows = np.flatnonzero(~seen.any(axis=0))
    left = text if len(rows) == len(text) else text.take(rows) if len(rows) else None
    seen_by = {name: n for name, n in zip(models, seen.sum(axis=1).tolist(), strict=True) if n}
    return FairText(left, seen_by, int(recurring.sum()))


def compare(models: Mapping[str, LanguageModel], text: Corpus, ranked: bool = True) -> pd.DataFrame:
    """Return a row per model. `ranked by` names the measure, and `differs in` why one has no rank.

    Where tokenizers differ and at least two models have bits per byte, those are ranked by it.
    Otherwise the largest group of comparable models is ranked by perplexity. `low` and `high`
    bound the difference from the best in that measure, at 95% by paired bootstrap.
    """
    measure, differing = comparability(models)
    results = {name: model.evaluate(text) for name, model in models.items()}
    rows = {
        name: {
            "settings": model.describe(),
            "V": model.vocab_size,
            **model.facts(),
            PERPLEXITY: results[name].perplexity,
            "entropy": results[name].entropy,
            BITS_PER_BYTE: results[name].bits_per_byte,
            "coverage": results[name].coverage,
            "ranked by": measure,
            "differs in": differing[name],
            "why no bits per byte": why_no_bits_per_byte(model.tokenizer),
            "impossible": impossible_ngram(results[name]) or "",
        }
        for name, model in models.items()
    }
    table = pd.DataFrame.from_dict(rows, orient="index").astype({BITS_PER_BYTE: float})
    table = table.assign(rank=np.nan, low=np.nan, high=np.nan)
    bits = table.loc[table["differs in"] == "", "entropy" if measure == PERPLEXITY else measure]
    if ranked and len(bits) > 1:
        table["rank"] = ranks_of(bits)
        best, *others = bits.sort_values(kind="stable").index
        for name in others:
            if len(text) > 1 and np.isfinite(table[measure][name]):
                interval = bootstrap_interval(results[name], results[best], measure)
                table.loc[name, ["low", "high"]] = interval
    return table.sort_values("rank", kind="stable").rename_axis("model").reset_index()


def why_no_bits_per_byte(tokenizer: Tokenizer) -> str:
    """Return why a tokenizer has no bits per byte, and the remedy, or "" if it has them."""
    if not tokenizer.keeps_spaces:
        return (
            "Word tokens leave out the spacing and cannot spell an unknown word, so they have no "
            "bits per byte: choose subwords or characters, without lower-casing."
        )
    if tokenizer.lowercase:
        return (
            "Lower-cased tokens do not spell the text, so they have no bits per byte: "
            "turn lower-casing off."
        )
    return ""


def comparability(models: Mapping[str, LanguageModel]) -> tuple[str, dict[str, str]]:
    """Return the measure to rank by, and what keeps each model from being ranked, if anything."""
    measure = _measure(models.values())
    return measure, _differences(models) if measure == PERPLEXITY else _inexact(models)


def _measure(models: Collection[LanguageModel]) -> str:
    tokenizers = [model.tokenizer for model in models]
    exact = sum(tokenizer.spells_exactly for tokenizer in tokenizers)
    return BITS_PER_BYTE if exact > 1 and len(set(tokenizers)) > 1 else PERPLEXITY


def _differences(models: Mapping[str, LanguageModel]) -> dict[str, str]:
    """Return what keeps each model's perplexity from comparing with those of the largest group."""
    conventions = {name: _conventions(model) for name, model in models.items()}
    usual, _ = Counter(tuple(own.items()) for own in conventions.values()).most_common(1)[0]
    differences = {}
    for name, own in conventions.items():
        differing = [setting for setting, value in usual if own[setting] != value]
        # Another tokenizer brings another V, which is then no news.
        differences[name] = ", ".join([s for s in differing if s != "V"] or differing)
    return differences


def _inexact(models: Mapping[str, LanguageModel]) -> dict[str, str]:
    """Return what keeps each model from having bits per byte."""
    causes = {}
    for name, model in models.items():
        found = {
            "tokenizer": not model.tokenizer.keeps_spaces,
            "letter case": model.tokenizer.lowercase,
        }
        causes[name] = ", ".join(cause for cause, applies in found.items() if applies)
    return causes


def bits_and_lengths(result: Evaluation, measure: str) -> tuple[Floats, Ints]:
    """Return each text's bits, and its length in the measure's unit: tokens or bytes."""
    if measure == BITS_PER_BYTE and (bits := result.spelling_bits()) is not None:
        return bits, result.text_bytes
    texts = result.by_text()
    return texts.bits.to_numpy(), texts.tokens.to_numpy()


def bootstrap_interval(result: Evaluation, best: Evaluation, measure: str = PERPLEXITY) -> Floats:
    """Return the 95% interval of the gap from `best`, by paired bootstrap over whole texts."""
    (ours, lengths), (theirs, _) = (bits_and_lengths(each, measure) for each in (result, best))
    columns = np.column_stack((ours, theirs, lengths))
    random = np.random.default_rng(0)
    sums = np.array(
        [
            np.bincount(random.integers(len(ours), size=len(ours)), minlength=len(ours)) @ columns
            for _ in range(RESAMPLES)
        ]
    )
    means = sums[:, :2] / sums[:, 2:]
    values = perplexity_of(means) if measure == PERPLEXITY else means
    return np.percentile(values[:, 0] - values[:, 1], [2.5, 97.5])


def authorship(
    models: Mapping[str, LanguageModel], sentence: str, overlap: Overlap = seen_in_training
) -> pd.DataFrame:
    """Run `compare` on one sentence, adding each ranked model's chance of having written it.

    That is Bayes' rule with every model equally likely beforehand. Across tokenizers, the
    likelihood is that of the sentence's bytes, without markers.
    """
    typed = next(iter(models.values())).typed([sentence])
    table = compare(models, typed)
    trainings = [models[name].training for name in table.model]
    table["trained on it"] = [bool(each and overlap(each, typed, True)[0]) for each in trainings]
    results, measure = (models[name].evaluate(typed) for name in table.model), table["ranked by"][0]
    likelihood = pd.Series([-bits_and_lengths(result, measure)[0].sum() for result in results])
    likelihood = likelihood.where(table["rank"].notna())
    if not np.isfinite(likelihood).any():
        return table.assign(chance=np.nan)
    weights = 2 ** (likelihood - likelihood.max())
    return table.assign(chance=weights / weights.sum())
