"""A text can be scored quickly many times over if only one order's step changes.

The steps below it give the same lower probability each time. Those above it are one step together,
since `own + leftover × (own + leftover × P)` has the same form again.
"""

from collections.abc import Sequence

import numpy as np

from lm_core.base.arrays import Floats
from lm_core.models.evaluation import perplexity_of, surprisal
from lm_core.models.ngram.estimator import EVERYWHERE
from lm_core.models.ngram.model import Model
from lm_core.models.ngram.recursion import Step, recurse
from lm_core.text import Corpus


def perplexities(models: Sequence[Model], text: Corpus, order: int) -> Floats:
    """Return the perplexities of models that share counts, and differ at this order alone."""
    estimator, vocabulary = models[0].estimator, models[0].vocabulary
    texts, bits = models[0].encode(text), np.zeros(len(models))
    for ids, evidence in models[0].looked_up(texts):
        lower, own, leftover = estimator.floor(ids), np.zeros(len(ids)), np.ones(len(ids))
        for positions, count, history, _ in evidence:
            step = estimator.step(count, history, positions)
            if history.order < order:
                recurse(lower, [step])
            elif history.order > order:
                recurse(own, [step])
                leftover[positions] *= step.leftover
        own, leftover = (vocabulary.per_token(ids, terms) for terms in (own, leftover))
        unscored = ~vocabulary.is_scored(ids)
        own[unscored], leftover[unscored] = 1, 0  # a probability of 1 adds no surprisal
        unchanged = surprisal(Step(EVERYWHERE, own, leftover).after(lower))
        for positions, count, history, _ in evidence:
            if history.order == order:
                above, below = (
                    Step(positions, own[positions], leftover[positions]),
                    lower[positions],
                )
                steps = (model.estimator.step(count, history) for model in models)
                bits += [surprisal(above.after(step.after(below))).sum() for step in steps]
                unchanged[positions] = 0
        bits += unchanged.sum()
    return perplexity_of(bits / np.count_nonzero(texts.scored))
