"""More BPE merges make a text shorter in tokens, and may lower its bits per byte."""

from dataclasses import replace

import pandas as pd

from lm_core.base.threads import Progress, no_progress
from lm_core.models.ngram import Settings
from lm_core.text import Corpus
from lm_core.tokens import USUAL_MERGES, BytePairs, Whitespace, tokenize
from pages.server import ngrams, streams
from pages.server.cache import cached
from pages.tune.sweeps import Sweep, reporting
from pages.workspace.basis import affordable
from pages.workspace.trials import RECOUNTED_NGRAMS, Trial, trial_for

MERGE_GRID, POINTS = (1, 2, 5, 10, 20, 50, 100, 250, 500, 1000, 2000), 6


def merge_curve(
    settings: Settings,
    training: Corpus,
    development: Corpus | None,
    progress: Progress = no_progress,
) -> Sweep:
    """Sweep the number of BPE merges with the settings' order and smoothing, whatever their tokens.

    The columns are `merges`, `V`, and of the held-out text `tokens per word` and `bits per byte`.
    A word is what stands between spaces. Letter case is kept, or there would be no bits per byte.
    """
    subwords = settings.changed(tokenizer=BytePairs.name, lowercase=False, cutoff=0)
    sample = affordable(training, RECOUNTED_NGRAMS // settings.order)  # at most a token a byte
    trial = replace(
        trial_for(ngrams.model(sample, subwords), development), training_texts=len(training)
    )
    return Sweep(trial, _by_merges(trial, progress))


@cached
def _by_merges(trial: Trial, progress: Progress) -> pd.DataFrame:
    chosen = trial.model.settings.merges
    possible = streams.subwords(
        trial.model.training, BytePairs(merges=max(chosen, USUAL_MERGES))
    ).merges
    grid = {0, *[n for n in MERGE_GRID if n < possible][-POINTS:], USUAL_MERGES, chosen}
    words = tokenize(trial.text.texts, Whitespace(), False).text_lengths().sum()
    rows = []
    for merges in reporting(sorted({min(merges, possible) for merges in grid}), progress):
        model = trial.model.with_settings(merges=merges)
        result = model.evaluate(trial.text)
        rows.append(
            {
                "merges": merges,
                "V": model.vocab_size,
                "tokens per word": result.stream.text_lengths().sum() / words,
                "bits per byte": result.bits_per_byte,
            }
        )
    return pd.DataFrame(rows)
