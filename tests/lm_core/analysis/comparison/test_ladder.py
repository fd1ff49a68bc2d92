import math

import pytest

from lm_core import Corpus, train
from lm_core.analysis.comparison import subword_costs


@pytest.mark.parametrize("markers", ["end", "both", "none"])
@pytest.mark.parametrize("merges", [0, 300])
def test_subword_costs_split_the_bits_where_a_letter_follows_a_letter(stories, merges, markers):
    model = train(stories.train, "bpe", order=2, merges=merges, markers=markers)
    texts = ["The lighthouse-keeper's 12 zeppelins", "x", "Unfinished words, again."]
    inside = total = 0
    for text in texts:
        bits = [-math.log2(chance) for chance in model.explain(text).probability]
        total += sum(bits)
        ends = model.tokenizer.spans(text)[1]
        for place, at in enumerate(ends[:-1], start=1 + (markers == "both")):
            if at and text[at - 1 : at + 1].isalpha():
                inside += bits[place]
    costs = subword_costs(model, Corpus.from_texts(texts))
    assert 0 < inside < total
    assert costs == pytest.approx((model.evaluate(texts).bits_per_byte, inside, total - inside))
