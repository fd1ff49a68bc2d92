from concurrent.futures import ThreadPoolExecutor

from lm_core import AddK, Corpus, train, tune
from lm_core.models.ngram.settings import Settings
from pages.server import cache, store


def test_a_class_asking_at_once_counts_once_and_lower_orders_share_it(stories):
    cache.shared.drop_idle(0)
    asked = [Settings(order=4, smoothing=AddK(k + 1)) for k in range(40)]
    with ThreadPoolExecutor(40) as pool:
        models = list(pool.map(lambda settings: store.model(settings, stories.train), asked))
    assert len({model.counts.identity for model in models}) == 1
    assert store.model(Settings(order=2), stories.train).counts is models[0].counts


def test_only_the_dashboards_models_put_new_counts_in_the_cache(stories):
    cache.shared.drop_idle(0)
    tune(train(stories.train).with_settings(order=2, cutoff=1))
    assert cache.shared.nbytes == 0
    built = store.model(Settings(), stories.train)
    assert (
        built.with_settings(cutoff=1).counts
        is store.model(Settings(cutoff=1), stories.train).counts
    )


def test_counts_share_their_corpus_in_the_budget_and_alike_cut_offs_share_their_counts(stories):
    cache.shared.drop_idle(0)
    models = [
        store.model(Settings("characters", cutoff=n), stories.train) for n in range(0, 3000, 100)
    ]
    assert stories.train.nbytes < cache.shared.nbytes < 3 * models[0].nbytes
    assert len({id(model.counts) for model in models}) == len({m.known_tokens for m in models}) < 30
    cache.shared.drop_idle(0)
    assert cache.shared.nbytes == 0


def test_a_dropped_model_is_rebuilt_the_same(stories):
    before = store.model(Settings(order=2), stories.train)
    cache.shared.drop_idle(0)
    after = store.model(Settings(order=2), stories.train)
    assert after.counts is not before.counts
    assert after.evaluate(stories.test).entropy == before.evaluate(stories.test).entropy


def test_corpora_that_differ_anywhere_never_share_a_result():
    texts = [str(number) for number in range(100_000)]
    corpora = [
        Corpus.from_texts(texts),
        Corpus.from_texts([*texts[:54_321], "other", *texts[54_322:]]),
        Corpus.from_texts(texts, name="someone else's file"),
        Corpus.from_texts(["ab", "c"]),
        Corpus.from_texts(["a", "bc"]),
    ]
    assert len({corpus.cache_key for corpus in corpora}) == len(corpora)
