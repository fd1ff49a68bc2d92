from unittest.mock import patch

from lm_core import Corpus
from lm_core.tokens import BytePairs
from lm_core.tokens.bpe import fitting
from pages.server import cache, streams


def test_merges_are_learnt_once(stories):
    cache.shared.drop_idle(0)
    with patch.object(fitting, "learn", wraps=fitting.learn) as learn:
        some, fewer, more = (
            streams.subwords(stories.train, BytePairs(merges=n)) for n in (99, 7, 4000)
        )
    assert learn.call_count == 1
    assert more.learnt.in_order[:99] == some.learnt.in_order
    assert some.learnt.in_order[:7] == fewer.learnt.in_order


def test_more_merges_than_were_kept_are_learnt(monkeypatch):
    monkeypatch.setattr(streams, "STAGES", (2, 4, 100))
    corpus = Corpus.from_texts(["abcdefgh stages"] * 2)
    learnt = [streams.subwords(corpus, BytePairs(merges=n)).merges for n in (1, 3, 5, 100)]
    assert learnt == [1, 3, 5, 13]
