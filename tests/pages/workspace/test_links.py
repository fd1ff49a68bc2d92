from dataclasses import replace

import pytest

from pages.workspace.choices import PRESETS, Sampling, Workspace
from pages.workspace.links import from_parameters, to_parameters
from tests.pages.workspace.examples import LIBRARY, UPLOADED


@pytest.mark.parametrize("work", [Workspace(), LIBRARY, *map(Workspace().with_preset, PRESETS)])
def test_a_link_reproduces_the_work(work):
    assert from_parameters(to_parameters(work)) == (work, [])


def test_defaults_leave_the_address_clean():
    assert to_parameters(Workspace()) == {}


def test_nothing_of_an_upload_goes_into_a_link():
    parameters = to_parameters(replace(UPLOADED, sampling=Sampling(prompt="a film")))
    assert set(parameters) == {"corpus", "order", "n", "smoothing", "test"}
    work, (problem,) = from_parameters(parameters)
    assert work.settings == UPLOADED.settings
    assert "Supply that corpus" in problem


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
    ],
)
def test_a_bad_value_is_reported_and_the_rest_is_kept(name, value):
    work, (problem,) = from_parameters({name: value, "seed": "9"})
    assert work == Workspace(sampling=Sampling(seed=9))
    assert f"{name} “{value}”" in problem
