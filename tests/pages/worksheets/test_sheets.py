import io
import zipfile

import pytest
import streamlit as st

from pages.workspace.state import Workspace
from tests.pages.driving import labelled, shown, start, workspace_of


def downloads(app):
    return [button.label for button in app.get("download_button")]


@pytest.mark.parametrize(
    "link",
    [{"sheet-smoothing": "kneser-ney"}, {"sheet-exercises": "counts-x"}, {"sheet-exercises": "-"}],
)
def test_a_link_to_what_is_not_on_offer_gets_the_default_and_says_so_once(link):
    app = start("worksheets", **link, **{"sheet-order": "3"})
    assert shown(app).count("is not valid") == 1
    assert workspace_of(app).views == {"sheet_order": 3}
    assert "is not valid" not in shown(app.run())


@pytest.mark.parametrize(
    ("exercises", "lists"),
    [("merges", []), ("counts", ["Order"]), ("cutoff", ["Order", "Smoothing"])],
)
def test_only_the_choices_that_act_are_shown(exercises, lists):
    app = start("worksheets", Workspace(views={"sheet_exercises": exercises}))
    assert [box.label for box in app.selectbox] == lists


def test_too_small_a_corpus_is_named_in_place_of_the_download():
    app = start("worksheets", view="class-set", corpus="toy")
    assert "too few for 30 students" in shown(app)
    assert not app.get("download_button")
    labelled(app.number_input, "Sheets").set_value(1).run()
    assert downloads(app) == ["Download to print"]


def test_more_than_one_sheet_is_a_class_set(monkeypatch):
    app = start("worksheets")
    assert (app.number_input[-1].label, app.number_input[-1].value) == ("Sheets", 1)
    labelled(app.number_input, "Sheets").set_value(3).run()
    assert downloads(app) == ["Download the class set"]
    offered = []
    monkeypatch.setattr(st, "download_button", lambda _, make, *__, **___: offered.append(make))
    app.run()
    with zipfile.ZipFile(io.BytesIO(offered[0]())) as archive:
        sheets = {archive.read(name) for name in archive.namelist() if "/sheet-" in name}
    assert len(sheets) == 3


def test_names_decide_the_number_of_sheets():
    work = Workspace(views={"student_names": "Ada\n\nBo"})
    app = start("worksheets", work, "class-set")
    labelled(app.number_input, "Sheets").set_value(5).run()
    assert "a sheet for each name" in app.error[0].value
    assert labelled(app.number_input, "Sheets").value == 2
    labelled(app.number_input, "Sheets").set_value(1).run()
    assert downloads(app) == ["Download to print"]
