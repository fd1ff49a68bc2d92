"""Byte-pair encoding beside `tokenizers`: python -m tests.benchmarks.bench_subwords

LM_EXPLORER_TOKENIZERS_PYTHON names a Python that has tokenizers 0.23, the last with a trainer.
"""

import json
import subprocess
from functools import partial

import numpy as np

from lm_core import Corpus, read_corpus
from lm_core.tokens import BytePairs
from lm_core.tokens.stream import tokenize
from pages.server import cache
from tests.benchmarks.timing import (
    best_seconds,
    data_file,
    large,
    print_header,
    print_row,
    published,
)

MERGES = 4000
PEER = """
import json, sys, time
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

merges, novel, others = json.load(sys.stdin)
learning = []
for _ in range(5):
    start = time.perf_counter()
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    tokenizer.train_from_iterator(novel, trainers.BpeTrainer(
        vocab_size=256 + merges, min_frequency=2, initial_alphabet=alphabet, show_progress=False))
    learning.append(time.perf_counter() - start)
start = time.perf_counter()
for first in range(0, len(others), 10_000):  # all at once would take gigabytes
    tokenizer.encode_batch(others[first : first + 10_000])
print(json.dumps([min(learning), time.perf_counter() - start]))
"""


def learnt_afresh(corpus):
    cache.shared.drop_idle(0)
    return BytePairs(merges=MERGES).fit(corpus)


def beside_the_peer(novel):
    if not (python := data_file("LM_EXPLORER_TOKENIZERS_PYTHON")):
        return
    path = large("large.train")
    others = read_corpus(path, unit="line", clean=False) if path else None
    given = json.dumps([MERGES, list(novel), list(others or ())])
    learning, cutting = json.loads(
        subprocess.check_output([python, "-c", PEER], input=given, text=True)
    )
    print_header("Beside tokenizers")
    (ours,) = best_seconds(partial(learnt_afresh, novel), runs=5)
    print_row(f"Learning {MERGES:,} merges on a novel", ours, learning, at_most=2)
    if others:
        (ours,) = best_seconds(partial(tokenize, others.texts, learnt_afresh(novel), True), runs=1)
        print_row(f"Tokenising {others.nbytes / 1e6:.0f} MB", ours, cutting, at_least=2)


def one_long_piece():
    letters = np.random.default_rng(0).integers(97, 123, 10_000_000, np.uint8).tobytes().decode()
    print_header("10 MB against ten times 1 MB")
    for name, text in {"one letter": "a" * len(letters), "random letters": letters}.items():
        corpora = [Corpus.from_texts([part]) for part in (text, text[:1_000_000])]
        whole, tenth = best_seconds(*(partial(learnt_afresh, each) for each in corpora), runs=1)
        print_row(f"Learning from {name}", whole, 10 * tenth, at_most=2)
        fitted = learnt_afresh(corpora[1])
        whole, tenth = best_seconds(
            *(partial(tokenize, each.texts, fitted, True) for each in corpora), runs=1
        )
        print_row(f"Cutting {name}", whole, 10 * tenth, at_most=2)


if __name__ == "__main__":
    if path := published("pride-and-prejudice.txt"):
        beside_the_peer(read_corpus(path))
    one_long_piece()
