import pytest

from pages.workspace.choices import ViewChoices
from pages.workspace.state import Workspace
from tests.pages.driving import labelled, shown, start, workspace_of


@pytest.mark.parametrize(
    "link",
    [{"sheet-smoothing": "kneser-ney"}, {"sheet-exercises": "counts-x"}, {"sheet-exercises": "-"}],
)
def test_a_link_to_what_is_not_on_offer_gets_the_default_and_says_so_once(link):
    app = start("worksheets", **link, **{"sheet-order": "3"})
    assert shown(app).count("is not valid") == 1
    assert workspace_of(app).views == ViewChoices(sheet_order=3)
    assert "is not valid" not in shown(app.run())


@pytest.mark.parametrize(
    ("exercises", "lists"),
    [("merges", []), ("counts", ["Order"]), ("cutoff", ["Order", "Smoothing"])],
)
def test_only_the_choices_that_act_are_shown(exercises, lists):
    app = start("worksheets", Workspace(views=ViewChoices(sheet_exercises=exercises)))
    assert [box.label for box in app.selectbox] == lists


def test_too_small_a_corpus_is_named_in_place_of_the_download():
    app = start("worksheets", view="Class set", corpus="toy")
    assert "too few for 30 students" in shown(app)
    assert not app.get("download_button")
    labelled(app.number_input, "Students").set_value(1).run()
    assert [button.label for button in app.get("download_button")] == ["Download the class set"]
