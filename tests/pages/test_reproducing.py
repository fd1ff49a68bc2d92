"""After each step of a seeded walk, a link, a saved file and a reload all give the same page."""

import os
import random
import re
from urllib.parse import urlsplit

import pytest

from tests.protocol import Visitor

STEPS = int(os.environ.get("LM_EXPLORER_WALK_STEPS", "60"))
TYPED = ["", "the", "She opened the", "a film\nthe door & $x$", "3.5", "<s> </s>\nno"]
# These are about the visit, not the page.
PASSING = (
    "Copy",
    "Include what",
    "Save, open",
    "Forget",
    "Yes, forget",
    "Open it",
    "Keep my",
    "Earlier work",
)
IDS = re.compile(r'\b(id|deferred_file_id|form_id): ".*"')


def picture(visitor):
    """Every element of the page and of the model's controls, with each control's value."""
    sharing = min(p for p, d in visitor.deltas.items() if d.add_block.popover.label == "Copy link")
    elements = []
    for path, delta in sorted(visitor.deltas.items()):
        is_notice, is_sharing = path[:2] == (0, 0), path[0] == 1 and path[:2] >= sharing
        if path[0] < 2 and not is_notice and not is_sharing:
            element = delta.add_block if delta.HasField("add_block") else delta.new_element
            if element.WhichOneof("type") not in ("empty", "spinner", "progress"):
                elements.append(IDS.sub("", str(element)))
    return elements


def copied_link(visitor):
    visitor.set("Copy link")
    if "Include what I typed" in visitor.text:
        visitor.set("Include what I typed")
    (address,) = (
        d.new_element.code.code_text
        for path, d in visitor.deltas.items()
        if path[0] == 1 and d.new_element.HasField("code")
    )
    return urlsplit(address).query


@pytest.mark.parametrize("corpus", ["stories", "reviews", "toy", "upload"])
def test_a_random_walk(server, corpus):
    rng = random.Random(corpus + os.environ.get("LM_EXPLORER_WALK_SEED", ""))
    link = "view=upload" if corpus == "upload" else f"corpus={corpus}"
    visitor = Visitor(server, link=link, browser=corpus)
    if corpus == "upload":
        visitor.upload(
            "Training text", "own.txt", "".join(f"a {n % 7} b\n" for n in range(40)).encode()
        )
    linked = 0
    for _ in range(STEPS):
        action = visitor.act_at_random(rng, TYPED, avoid=PASSING)
        page = visitor.page
        for each in ("corpus" if page == "worksheets" else "worksheets", page):
            visitor.go(each)  # a refusal or an announcement ends with the page
        expected, context = picture(visitor), (action, visitor.link)
        assert not visitor.crashed, context

        visitor.set("Save, open and export")
        opener = Visitor(server, page)
        opener.set("Save, open and export")
        opener.upload("Open saved work", "work.zip", visitor.download("Save my work"))
        # A saved file holds texts as they were read, so Corpus has no files to describe.
        if page != "corpus" or "=own" not in visitor.link:
            assert picture(opener) == expected, ("saved", *context)
        opener.leave()

        query = copied_link(visitor)
        if "It shows all" in visitor.text and "Use this text" not in visitor.text:
            recipient, linked = Visitor(server, page, query), linked + 1
            assert picture(recipient) == expected, ("link", query, *context)
            recipient.leave()

        visitor.leave()
        visitor = Visitor(server, page, visitor.link, browser=corpus)
        assert picture(visitor) == expected, ("reload", *context)
    assert linked > STEPS / 4 or corpus == "upload"
