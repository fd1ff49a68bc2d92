"""The engine beside KenLM, markovify and plain Python: python -m tests.benchmarks.bench_engine"""

import importlib.util
import itertools
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

from lm_core import AddK, Corpus, Interpolation, read_corpus, train, write_arpa
from lm_core.models.ngram.model import SHORT_TEXT_BYTES
from lm_core.tokens import TOKENIZERS
from lm_core.tokens.stream import tokenize
from tests.benchmarks.timing import (
    best_seconds,
    data_file,
    large,
    print_header,
    print_row,
    published,
)

# A small parent reports its child's peak, which is then free of this process's own memory.
PEAK = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, capture_output=True);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def lines(path):
    return read_corpus(path, unit="line", clean=False)


def five_gram(path):
    return train(lines(path), "whitespace", order=5, vocab_size=None)


def file_to_perplexity(training, test):
    return five_gram(training).evaluate(lines(test)).perplexity


def peak_megabytes(*command):
    return int(subprocess.check_output([sys.executable, "-c", PEAK, *map(str, command)])) / 1000


def our_peak(training, test):
    call = f"file_to_perplexity({str(training)!r}, {str(test)!r})"
    return peak_megabytes(sys.executable, "-c", f"from {__spec__.name} import *; {call}")


def installed(name):
    if not (found := importlib.util.find_spec(name)):
        print(f"Skipping the comparison with {name}, which is not installed.")
    return found


def against_kenlm(name, training, test, scratch, runs):
    if not (shutil.which("lmplz") and shutil.which("query")):
        print("Skipping the comparison with KenLM: lmplz and query are not on PATH.")
        return
    arpa, perplexities = scratch / "model.arpa", []
    # lmplz takes memory up front, so a small corpus is quicker with a small allowance.
    memory = "6G" if training.stat().st_size > 2e7 else "200M"
    lmplz = ["lmplz", "-o5", "-S", memory, "-T", scratch, "--text", training, "--arpa", arpa]

    def query():
        with test.open("rb") as text:
            command = ["query", "-v", "summary", arpa]
            output = subprocess.run(command, stdin=text, capture_output=True, check=True).stdout
        perplexities.append(float(re.search(rb"including OOVs:\s+(\S+)", output)[1]))

    ours, estimating, querying = best_seconds(
        lambda: perplexities.append(file_to_perplexity(training, test)),
        partial(subprocess.run, lmplz, capture_output=True, check=True),
        query,
        runs=runs,
    )
    np.testing.assert_allclose(perplexities, perplexities[0], rtol=1e-5)
    work = f"{name}: file to perplexity ({perplexities[0]:.3f})"
    print_row(f"{work}, against `lmplz` + `query`", ours, estimating + querying, at_least=5)
    print_row(f"{work}, against `lmplz` alone", ours, estimating, at_least=3)
    if memory == "6G":
        peaks = our_peak(training, test), peak_megabytes(*lmplz)
        print_row(f"{name}: peak memory, against `lmplz -S 6G`", *peaks, "MB", at_most=4 / 3)


def interactive(name, model, test, limit):
    sentence, seeds = lines(test)[5], itertools.count()
    works = {
        "one sentence explained": lambda m: m.explain(f"{sentence} {next(seeds)}"),
        "one next-token table": lambda m: m.next_tokens("of the"),
        "ten samples, temperature 0.7, top-p 0.9": lambda m: m.sample(
            10, next(seeds), temperature=0.7, top_p=0.9
        ),
    }
    for work, run in works.items():
        # A fresh model each time, so that nothing it works out on first use is left off the clock.
        times = [best_seconds(partial(run, model.with_order(5)), runs=1)[0] for _ in range(9)]
        print_row(f"{name}: {work} (median), against the limit", np.median(times), limit, at_most=1)


def scoring_rate(model, held_out, scratch):
    import kenlm

    write_arpa(model, scratch / "ours.arpa")
    config = kenlm.Config()
    config.show_progress = False
    theirs = kenlm.Model(str(scratch / "ours.arpa"), config)
    batches = {
        "held-out text, eight times over": [text for path in held_out for text in lines(path)] * 8,
        "the training text": list(model.training),
    }
    for name, sentences in batches.items():
        assert Corpus.from_texts(sentences).nbytes > SHORT_TEXT_BYTES
        times = best_seconds(
            partial(model.evaluate, sentences),
            lambda sentences=sentences: sum(map(theirs.score, sentences)),
            runs=7,
        )
        tokens = model.evaluate(sentences).tokens
        print_row(f"Scoring {name} ({tokens:,} tokens), against `kenlm`", *times, at_least=1)


def sampling_rate(model):
    import markovify

    chain = markovify.Chain([text.split() for text in model.training], 2).compile()
    trigram, tokens = model.with_order(3), {}

    def ours():
        tokens["ours"] = sum(len(sample.ids) for sample in trigram.sample(10_000))

    def theirs():
        tokens["theirs"] = sum(len(chain.walk()) for _ in range(10_000))

    times = best_seconds(ours, theirs, runs=5)
    per_token = [1e9 * seconds / n for seconds, n in zip(times, tokens.values(), strict=True)]
    print_row(
        "Sampling 10,000 sentences, per token, against markovify", *per_token, "ns", at_least=2
    )


def new_lambda(training, test):
    corpus, held_out, lambdas = lines(training), lines(test), iter(np.linspace(0.1, 0.9, 9))
    model = train(corpus, "whitespace")
    evaluating, training_time = best_seconds(
        lambda: model.with_smoothing(Interpolation(next(lambdas))).evaluate(held_out).entropy,
        partial(train, corpus, "whitespace"),
        runs=9,
    )
    limit = max(training_time / 50, 0.002)
    print_row("A new λ, against 1/50 of training or 2 ms", evaluating, limit, at_most=1)


def tokenizers(name, path):
    texts, names = read_corpus(path).texts, ("whitespace", "words", "characters")
    plain, *others = best_seconds(
        *(partial(tokenize, texts, TOKENIZERS[n](), True) for n in names), runs=5
    )
    for tokenizer, seconds in zip(names[1:], others, strict=True):
        print_row(f"{name}: `{tokenizer}`, against `whitespace`", seconds, plain, at_most=2)


def growth(training, test, scratch):
    tenth = scratch / "tenth.txt"
    tenth.write_bytes(b"".join(training.read_bytes().splitlines(keepends=True)[::10]))
    times = best_seconds(*(partial(five_gram, path) for path in (training, tenth)))
    print_row("Ten times the text: time", *times, at_most=13)
    peaks = [our_peak(path, test) for path in (training, tenth)]
    print_row("Ten times the text: peak memory", *peaks, "MB", at_most=11)


def character_unigram(path):
    corpus = read_corpus(path, clean=False)
    reviews = list(corpus)

    def through_a_dict():
        code = {character: n for n, character in enumerate(sorted(set("".join(reviews))))}
        start = time.perf_counter()  # making the dict is not charged to it
        counts = np.zeros(len(code), int)
        for review in reviews:
            codes, times = np.unique([code[character] for character in review], return_counts=True)
            counts[codes] += times
        return time.perf_counter() - start

    options = {"smoothing": AddK(1), "markers": "both", "vocab_size": None}
    (ours,) = best_seconds(partial(train, corpus, "characters", **options))
    work = f"Character unigram on {corpus.nbytes / 1e6:.0f} MB of reviews, against a dict"
    print_row(work, ours, min(through_a_dict() for _ in range(2)), at_least=10)


def without_marker_spellings(path, scratch):
    """KenLM refuses a text that holds <unk>."""
    copy = scratch / path.name
    copy.write_bytes(path.read_bytes().replace(b"<unk>", b"[unk]"))
    return copy


def main(scratch):
    print_header("Engine")
    if folder := published("test-only"):
        training, valid, test = (
            without_marker_spellings(folder / f"ptb.{part}.txt", scratch)
            for part in ("train", "valid", "test")
        )
        against_kenlm("Penn Treebank", training, test, scratch, runs=5)
        model = five_gram(training)
        if installed("kenlm"):
            scoring_rate(model, [valid, test], scratch)
        if installed("markovify"):
            sampling_rate(model)
        interactive("Penn Treebank", model, test, limit=0.03)
        new_lambda(training, test)
        tokenizers("Penn Treebank", training)
        tokenizers("A novel", published("sherlock-holmes.txt"))
    if training := large("large.train"):
        test = large("large.test")
        against_kenlm("Large corpus", training, test, scratch, runs=1)
        interactive("Large corpus", five_gram(training), test, limit=0.2)
        tokenizers("Large corpus", training)
        growth(training, test, scratch)
    if reviews := data_file("LM_EXPLORER_REVIEWS"):
        character_unigram(reviews)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
