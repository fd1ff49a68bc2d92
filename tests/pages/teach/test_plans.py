"""Teach a class."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from pages.server import addresses
from pages.teach import plans
from pages.workspace import links
from tests.pages.driving import VIEWS, labelled, shown, start


def test_there_are_three_plans_to_choose_from():
    app = start("teach")
    assert len(labelled(app.selectbox, "Plan").options) == 3
    assert "Lesson 8" not in shown(app)
    labelled(app.selectbox, "Plan").set_value("a-90-minute-plan").run()
    assert "[Lesson 8](./lessons?view=8-smoothing)" in shown(app)


@pytest.mark.parametrize("place", range(3))
def test_each_address_of_a_plan_is_a_valid_link(place):
    text = shown(start("teach", view=VIEWS["teach"][place]))
    targets = re.findall(r"\]\((.*?)\)", text)
    written = re.findall(r"`(/[^`]*)`", list(plans.read_plans().values())[place])
    assert targets == [f".{address}" for address in written] != []
    for address in map(urlsplit, written):
        page, query = address.path[1:] or "start", dict(parse_qsl(address.query))
        views = VIEWS["lessons" if page == "lessons" else page]
        assert query.get("view", views[0]) in views
        assert links.from_parameters(query, page)[1] == []


def test_it_invites_the_class_or_says_how_to_let_it_in(monkeypatch):
    monkeypatch.setattr(addresses, "for_students", list)
    app = start("teach")
    assert app.code[0].value.endswith("--host 0.0.0.0")
    assert not app.main.button
    monkeypatch.setattr(addresses, "for_students", lambda: ["http://school.example:8501/"])
    labelled(app.run().main.button, "Invite the class").click().run()
    assert ">http://school.example:8501<" in shown(app)
