"""Every view on awkward corpora, and a seeded walk over all controls: no exception, no NaN."""

import os
import random

import pytest

from lm_core import KneserNey
from lm_core.models.ngram.settings import Settings
from pages.workspace.state import Workspace
from tests.pages.driving import NOT_A_NUMBER, VIEWS, go, open_step, shown, source_of, start
from tests.protocol import WITH_REPORT, Visitor

MARKUP = "$x$ *a* <b> __proto__ null :smile: `\n=1+1 [x](y) <s> </s> <unk> ⟨/s⟩ \\ {{ }}\n"
AWKWARD = {
    "one token": "a",
    "punctuation": "! ? . ,\n...\n" * 15,
    "markup": MARKUP * 12,
    "long line": "".join(random.Random(0).choices("abcdeg  ", k=10**6)),
}
TYPED = ["", " ", "a", "the cat", "the  ", "👍🏽 猫", "1/27", "word " * 30, *MARKUP.splitlines()]
STEPS = int(os.environ.get("LM_EXPLORER_WALK_STEPS", "150"))


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings("characters", False, 4, KneserNey()),
        Settings("bpe", order=2, merges=30),
    ],
)
@pytest.mark.parametrize("corpus", AWKWARD)
def test_every_view_of_an_awkward_corpus(corpus, settings):
    app = start(work=Workspace(source_of(AWKWARD[corpus]), settings, sentences=MARKUP))
    for page, views in VIEWS.items():
        for view in views:
            assert shown(go(app, page, view))
            for step in ("Try it", "Why") * (page == "lessons"):
                assert shown(open_step(app, step))


@pytest.mark.parametrize("corpus", [*AWKWARD, "toy", "reviews"])
def test_a_random_walk(server, corpus):
    rng = random.Random(corpus + os.environ.get("LM_EXPLORER_WALK_SEED", ""))
    visitor = Visitor(server, link="view=upload" if corpus in AWKWARD else f"corpus={corpus}")
    if corpus in AWKWARD:
        visitor.upload("Training text", f"{corpus}.txt", AWKWARD[corpus].encode())
        assert f"{corpus}.txt" in visitor.text
    for _ in range(STEPS):
        action = visitor.act_at_random(rng, TYPED, avoid=("Samples and books",), pages=WITH_REPORT)
        assert not visitor.crashed, (action, visitor.page, visitor.link)
        assert not NOT_A_NUMBER.search(visitor.text), (action, visitor.page, visitor.link)
    visitor.leave()
