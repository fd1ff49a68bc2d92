"""What Start says. Its clicks and its timer are tested in the browser."""

import re

import pytest

from pages.workspace.saving import save
from pages.workspace.source import Source
from pages.workspace.state import Workspace
from tests.pages.driving import bars_of, labelled, next_tokens_html, source_of, start
from tests.protocol import Visitor

TEXT = source_of("the cat sat\nthe cat ran\nthe cat sat\na dog sat <b>")


def at(prompt, **views):
    return start("start", Workspace(TEXT, views=dict(opening=prompt, **views)))


def words(app):
    return re.sub("<.*?>", "", next_tokens_html(app))


def test_the_bars_count_what_came_next():
    app = at("The cat")
    assert bars_of(app) == [("sat", "2 of 3 times"), ("ran", "1 of 3 times")]
    assert not app.sidebar.children


@pytest.mark.parametrize(
    ("prompt", "context", "said"),
    [
        ("the cat", 2, "It counted what came after “the cat”."),
        ("the", 2, "It counted what came after “the” at the start of a line."),
        ("cat", 2, "It counted what came after “cat”."),
        ("", 2, "It counted what came first in any line."),
        (
            "a big dog",
            3,
            "never seen “a big dog” in a row, so it falls back to what came after “dog”.",
        ),
        ("the emu", 2, "never seen “emu”, so it falls back to the commonest"),
        ("the cat", 0, "It can see no word"),
    ],
)
def test_it_says_what_it_counted(prompt, context, said):
    assert said in words(at(prompt, context=context))


def test_a_taught_sentence_comes_back_marked_and_can_be_forgotten():
    app = at("the")
    labelled(app.text_input, "Teach it").set_value("the cat flew to Mars")
    labelled(app.button, "Teach it").click().run()
    assert labelled(app.text_input, "Prompt").value == "the cat flew"
    assert "toyours1 of 1 time" in words(app)
    labelled(app.text_input, "Prompt").set_value("the cat").run()
    assert "flewyours1 of 4 times" in words(app)
    assert "flew" not in words(labelled(app.button, "Forget").click().run())


def test_an_empty_box_teaches_its_example_and_a_longer_sight_is_announced():
    app = start("start", Workspace(views={"context": 0}))
    labelled(app.button, "Teach it").click().run()
    assert labelled(app.text_input, "Prompt").value.startswith("The moon")
    context = labelled(app.slider, "Context length").value
    assert f"context is now {context} words" in app.toast[0].value


def test_pressing_teach_again_leaves_the_visitors_sentence_alone():
    app = at("the")
    for typed in ("the cat flew to Mars", ""):
        labelled(app.text_input, "Teach it").set_value(typed)
        labelled(app.button, "Teach it").click().run()
    assert labelled(app.text_input, "Prompt").value == "the cat flew"
    assert "Type a sentence" in app.error[0].value


@pytest.mark.parametrize("written", ["0", "999999", "1-x-99999999999999"])
def test_a_link_to_places_that_the_corpus_lacks_writes_nothing(written):
    assert "Pieced together" not in words(at("the", written=written))


def test_typed_markup_stays_text():
    assert "<img" not in next_tokens_html(at("<img src=x> &"))


def test_saved_work_opens_from_start(server):
    visitor = Visitor(server, "start")
    visitor.set("Open saved work")
    visitor.widgets = [widget for widget in visitor.widgets if widget.kind == "file_uploader"]
    visitor.upload("Open saved work", "work.zip", save(Workspace(Source("reviews"))))
    assert "Your saved work is open." in visitor.text
    assert visitor.link == "corpus=reviews"
    assert "file_uploader" not in [widget.kind for widget in visitor.widgets]
    visitor.leave()


def test_teaching_leads_to_the_plans():
    assert labelled(start("start").get("page_link"), "Teach a class").proto.page == "teach"
