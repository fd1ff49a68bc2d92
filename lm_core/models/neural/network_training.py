"""Gradient descent predicts a batch of tokens, and moves each weight against its gradient.

Each weight's step is divided by the usual size of its gradient (RMSProp), and weights decay.
The model is a running average of the weights, which smooths out the noise of single batches. That
takes the place of a falling learning rate, so training can stop at any step.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from lm_core.base.arrays import Flags, Ints, spread
from lm_core.base.blas import one_blas_thread
from lm_core.base.errors import SettingsError
from lm_core.base.threads import Progress
from lm_core.models.evaluation import surprisal
from lm_core.models.neural.network import Checkpoint, Network, Weights, gradients, predicted
from lm_core.models.neural.network_text import NetworkText, contexts_at
from lm_core.tokens import FIRST_TOKEN, UNKNOWN

VECTOR_SIZE, HIDDEN_UNITS, BATCH = 32, 128, 256
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 0.01, 0.2, 0.1
SQUARES_MEMORY, AVERAGE_MEMORY = 0.99, 0.995  # the share that a running average keeps per step
EPSILON = 0.1  # well above the usual, so that a rare token's faint gradient is not blown up
MAX_PASSES, FEWEST_STEPS = 30, 100
# A step takes time in proportion to the vocabulary, plus as much as 600 tokens more.
WORK, OTHER_WORK_PER_STEP, STEPS_AT_ANY_COST = 3_600_000, 600, 800
WORKING_BYTES, BYTES_PER_TOKEN = 100_000_000, 12
CHECKPOINTS, PATIENCE = 24, 3
MEASURED_TOKENS, SAMPLE_TOKENS = 2000, 60
IMPOSSIBLE_SCORE = -1e30  # its exponential is exactly 0


class Run(NamedTuple):
    context: int
    seed: int
    learning_rate: float = LEARNING_RATE


def planned_steps(text: NetworkText) -> int:
    """Return the most steps that training takes. It stops early if held-out loss stops falling."""
    affordable = max(WORK // (text.vocabulary.width + OTHER_WORK_PER_STEP), STEPS_AT_ANY_COST)
    return max(min(MAX_PASSES * len(text.learnt) // BATCH, affordable), FEWEST_STEPS)


def bytes_to_train(text: NetworkText) -> int:
    return WORKING_BYTES + len(text.learnt) * BYTES_PER_TOKEN


@one_blas_thread()
def trained(
    text: NetworkText,
    run: Run,
    steps: int | None,
    progress: Progress,
    publish: Callable[[Network], object] = lambda _: None,
) -> Network:
    """Train and return the best checkpoint. At each one, `publish` gets the best so far."""
    planned = planned_steps(text)
    last, interval = planned if steps is None else min(steps, planned), planned // CHECKPOINTS
    history: list[Checkpoint] = []
    for step, weights in enumerate(_descent(text, run)):
        progress(step / max(last, 1))
        if step % interval and step < last:
            continue
        network = Network(text, Weights(*(array.copy() for array in weights)), step, run)
        history.append(_checkpoint(network, run, history))
        losses = [each.held_out_loss or each.training_loss for each in history]
        since_best = len(losses) - 1 - int(np.argmin(losses))
        if not since_best:
            best = network
        publish(so_far := replace(best, history=tuple(history)))
        if step == last or since_best == PATIENCE:
            break
    progress(1)
    return so_far


def _descent(text: NetworkText, run: Run) -> Iterator[Weights]:
    """Yield the averaged weights after 0, 1, 2… steps. They change in place."""
    random = np.random.default_rng(run.seed)
    weights = _initial_weights(text, run.context, random)
    average = Weights(*(array.copy() for array in weights))
    squares = Weights(*map(np.zeros_like, weights))
    batches = _batches(text, run.context, random)
    for step in count(1):
        yield average
        contexts, targets = next(batches)
        kept = random.random((len(targets), HIDDEN_UNITS), np.float32) >= DROPOUT  # (B, H)
        rate = run.learning_rate * (1 - SQUARES_MEMORY**step) ** 0.5  # the squares start at 0
        memory = min(AVERAGE_MEMORY, step / (step + 8))  # short while the weights move quickly
        with np.errstate(over="ignore", invalid="ignore"):  # the next checkpoint reports it
            batch_gradients = gradients(weights, contexts, targets, kept / np.float32(1 - DROPOUT))
            for weight, gradient, square, mean in zip(
                weights, batch_gradients, squares, average, strict=True
            ):
                square += (1 - SQUARES_MEMORY) * (gradient * gradient - square)
                if weight.ndim > 1:  # biases do not decay
                    weight *= 1 - run.learning_rate * WEIGHT_DECAY
                weight -= rate * gradient / (np.sqrt(square) + EPSILON)
                mean += (1 - memory) * (weight - mean)


def _initial_weights(text: NetworkText, context: int, random: np.random.Generator) -> Weights:
    """Return random weights, with an output bias that starts the network as a unigram model."""
    width, inputs, shares = text.vocabulary.width, context * VECTOR_SIZE, text.token_shares
    weights = Weights(
        embeddings=random.normal(0, 0.1, (width, VECTOR_SIZE)),
        hidden=random.normal(0, inputs**-0.5, (inputs, HIDDEN_UNITS)),
        hidden_bias=np.zeros(HIDDEN_UNITS),
        output=random.normal(0, 0.01, (HIDDEN_UNITS, width)),
        output_bias=np.log(shares, where=shares > 0, out=np.full(width, IMPOSSIBLE_SCORE)),
    )
    return Weights(*(array.astype(np.float32) for array in weights))


def _batches(
    text: NetworkText, context: int, random: np.random.Generator
) -> Iterator[tuple[Ints, Ints]]:
    """Yield contexts (B, C) and their targets (B,), shuffled on each pass (epoch) over the text."""
    positions = _examples(text, planned_steps(text) * BATCH)
    stands_in = _stand_ins(text)
    while True:
        for batch in np.array_split(random.permutation(positions), -(-len(positions) // BATCH)):
            ngrams = np.column_stack((contexts_at(text.learnt, batch, context), text.learnt[batch]))
            ngrams[stands_in[ngrams] & (random.random(ngrams.shape) < 0.5)] = UNKNOWN
            yield ngrams[:, :-1], ngrams[:, -1]


def _stand_ins(text: NetworkText) -> Flags:
    """Say, for each id, whether it plays the unknown token half of the time.

    With no cut-off, no training token is unknown, and the network would learn that none ever is.
    Tokens that occur once show where, and about how often, new ones turn up.
    """
    vocabulary = text.vocabulary
    stands_in = np.zeros(vocabulary.width, bool)
    if vocabulary.unknown_tokens and len(text.held_out):
        stands_in[FIRST_TOKEN:] = vocabulary.training.frequencies[FIRST_TOKEN : len(stands_in)] == 1
    return stands_in


def _examples(text: NetworkText, most: int) -> Ints:
    """Return at most `most` of the positions to learn from, evenly spaced."""
    positions = text.predictable(text.learnt)
    return positions[spread(len(positions), most)]


def _checkpoint(network: Network, run: Run, earlier: list[Checkpoint]) -> Checkpoint:
    text = network.text
    measured = _examples(text, MEASURED_TOKENS)
    loss = _loss(network, text.learnt, measured)
    if earlier and not loss < 2 * earlier[0].training_loss + 1:  # also true of NaN
        raise SettingsError(
            f"Training diverged: by step {network.step:,} its loss had grown instead of falling. "
            "Try another seed, or a lower learning rate."
        )
    held_out = text.predictable(text.held_out)
    held_out_loss = _loss(network, text.held_out, held_out) if len(held_out) else None
    [sample] = network.sample(seed=run.seed, max_tokens=SAMPLE_TOKENS)
    return Checkpoint(network.step, loss, held_out_loss, sample.text)


def _loss(network: Network, ids: Ints, positions: Ints) -> float:
    """Return the cross-entropy loss at these positions, in bits per token."""
    contexts, targets = contexts_at(ids, positions, network.context), ids[positions]
    with np.errstate(over="ignore", invalid="ignore"):
        probabilities = predicted(network.weights, contexts, targets)
    return float(surprisal(network.vocabulary.per_token(targets, probabilities)).mean())
