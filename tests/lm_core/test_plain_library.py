"""The library keeps nothing for itself, so a script gets back what it drops."""

import gc
import subprocess
import sys
import weakref

import pytest

import lm_core as lm
from lm_core.analysis.concordance import concordance
from tests.lm_core.models.neural.tiny_models import write_model

BUILDERS = {
    "words": lambda corpus, _: lm.train(corpus, order=3),
    "subwords": lambda corpus, _: lm.tune(lm.train(corpus, "bpe", order=1, merges=50)),
    "network": lambda corpus, _: lm.train_network(corpus, steps=5),
    "transformer": lambda _, folder: lm.pretrained(write_model(folder)),
}


def arrays_of(model):
    if hasattr(model, "counts"):
        return [model.counts, model.counts.stream.ids]
    return list(model.weights if hasattr(model, "weights") else model.transformer.weights.values())


@pytest.mark.parametrize("kind", BUILDERS)
def test_a_dropped_model_and_its_corpus_are_freed(kind, stories, tmp_path):
    corpus = lm.Corpus.from_texts(stories.train[:100])
    model = BUILDERS[kind](corpus, tmp_path)
    assert model.evaluate(corpus.take([0, 1])).perplexity > 1
    assert model.sample(max_tokens=3) and concordance(corpus, "the").total
    held = [weakref.ref(each) for each in (corpus, model, *arrays_of(model))]
    del corpus, model
    gc.collect()
    assert [each() for each in held] == [None] * len(held)


def test_a_script_loads_nothing_of_the_server_and_leaves_no_thread():
    script = (
        "import sys, threading, lm_core as lm; lm.train(['a b'], order=2).evaluate(['a c']); "
        "print(threading.active_count(), *{'pages', 'streamlit'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=lm.base.APP_FOLDER)
    assert printed.split() == [b"1"]
