from dataclasses import replace

import pytest

from lm_core.models.ngram import Settings
from pages.workspace.choices import Reach, all_choices
from pages.workspace.links import from_parameters, link_to
from pages.workspace.saving import open_saved, save
from pages.workspace.source import Source
from pages.workspace.state import PRESETS, Pin, Sampling, Workspace
from tests.pages.workspace.examples import LIBRARY, UPLOADED


@pytest.mark.parametrize(
    "work",
    [Workspace(), LIBRARY, *(Workspace(settings=each.settings) for each in PRESETS.values())],
)
def test_a_link_reproduces_the_work(work):
    assert from_parameters(link_to(work, typed=True).parameters) == (work, [])


def test_defaults_leave_the_address_clean():
    assert link_to(Workspace()).parameters == {}


def test_nothing_of_an_upload_goes_into_a_link():
    parameters, typed, uploaded = link_to(replace(UPLOADED, sampling=Sampling(prompt="a film")))
    assert set(parameters) == {"corpus", "order", "n", "smoothing", "test", "pin1"}
    assert "film" not in str(parameters)
    assert {"the prompt", "sentences", "columns and labels", "typed held-out text"} < set(typed)
    assert uploaded == ["your own corpus", "pinned models of your own texts"]
    work, problems = from_parameters(parameters)
    assert (work.settings, work.awaited.test_percent, problems) == (UPLOADED.settings, 20, [])
    assert link_to(work).parameters == parameters


@pytest.mark.parametrize("choice", all_choices().values(), ids=lambda choice: choice.key)
def test_each_choice_of_a_view_reaches_as_far_as_it_should(choice):
    others = {"grid": "smoothed", "step": "why", "sheet": "key", "measure": "entropy"}
    others |= {"merge_source": "exercise", "counted_in": "training", "hit_order": "after"}
    value = others.get(choice.key, {bool: True, int: 3}.get(type(choice.default), "a & b\n"))
    work = Workspace(views={choice.key: value})
    in_address, in_copy = (
        from_parameters(link_to(work, typed=t).parameters)[0] == work for t in (False, True)
    )
    reach = choice.reach
    assert in_address == (reach in (Reach.ADDRESS, Reach.QUOTES_CORPUS))
    assert in_copy == (reach != Reach.SAVED)
    assert bool(link_to(work).typed) == (reach == Reach.TYPED)
    assert open_saved(save(work)) == work


def test_pins_of_the_library_travel_and_their_typed_names_on_request():
    pins = (
        Pin("mine", LIBRARY.source, LIBRARY.settings),
        Pin("Short stories, unigram", Source(), Settings()),
    )
    work = Workspace(pins=pins)
    assert from_parameters(link_to(work, typed=True).parameters) == (work, [])
    assert "mine" not in str(link_to(work).parameters)
    opened, _ = from_parameters(link_to(work).parameters)
    assert opened.pins == (replace(pins[0], name="Film reviews (positive), trigram"), pins[1])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("order", "11"),
        ("n", "-1"),
        ("cutoff", "many"),
        ("smoothing", "add-k_nan"),
        ("smoothing", "interpolation_0.5_0.5"),
        ("smoothing", "kneser-ney_1"),
        ("corpus", "../app.py"),
        ("temperature", "inf"),
        ("samples", "1000000"),
        ("encoding", "rot13"),
        ("greedy", "maybe"),
        ("step", "later"),
        ("model", "[1]"),
        ("set-aside", '{"values": 1}'),
    ],
)
def test_a_bad_value_is_reported_and_the_rest_is_kept(name, value):
    work, (problem,) = from_parameters({name: value, "seed": "9"})
    assert work == Workspace(sampling=Sampling(seed=9))
    assert f"{name} “{value}”" in problem
