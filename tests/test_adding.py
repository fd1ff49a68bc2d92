"""A new kind of model is one more file, and a new page one more folder, in a copy of the app."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.protocol import Visitor
from tests.serving import ROOT, serve, streamlit_command

MODEL = """
from dataclasses import dataclass, field

import numpy as np

from lm_core import Corpus, LanguageModel
from lm_core.base import check_number
from lm_core.models import Recipe
from lm_core.tokens import END, UNKNOWN, Vocabulary, Words, training_stream


class Parrot(LanguageModel):
    def __init__(self, ending):
        words = training_stream(Corpus.from_texts(["pretty polly"]), Words(), end_marker=True)
        self.vocabulary, self.ending = Vocabulary.of(words), ending

    def next_probabilities(self, history):
        probabilities = np.zeros(self.vocabulary.width)
        probabilities[[UNKNOWN, *self.vocabulary.known_ids]] = (1 - self.ending) / 3
        probabilities[END] = self.ending
        return probabilities


@dataclass(frozen=True)
class ParrotRecipe(Recipe):
    ending: float = field(default=0.25, metadata={"label": "Chance of stopping"})
    kind, title, learns, origin = "parrot", "A parrot", False, "It knows two words."

    def __post_init__(self):
        check_number("The chance", self.ending, 0.01, 0.99)

    def build(self, training):
        return Parrot(self.ending)

    def describe(self):
        return f"Parrot, stopping {self.ending}"
"""
MANUAL = (ROOT / "docs" / "architecture.md").read_text("utf-8")
EXAMPLES = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", MANUAL, re.DOTALL))


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("app")
    for name in ("lm_core", "pages", "sample_data", "docs", ".streamlit"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "app.py", folder)
    for name, text in {"lm_core/models/parrot.py": MODEL, **EXAMPLES}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


@pytest.fixture(scope="module")
def server(copy):
    with serve(streamlit_command(copy / "app.py"), copy, LM_EXPLORER_CACHE=str(copy)) as running:
        yield running


def test_a_model_brings_its_menu_entry_controls_link_description_and_python(server, copy):
    visitor = Visitor(server, "start")
    visitor.set("Model", "A parrot")
    assert "It knows two words." in visitor.text and "web" not in visitor.text
    visitor.go("tune")
    visitor.set("Chance of stopping", 0.5)
    assert "Parrot, stopping 0.5" in visitor.text
    visitor.leave()

    linked = Visitor(server, "tune", visitor.link)
    assert linked.find("Chance of stopping").proto.default == 0.5
    linked.set("Save, open")
    linked.set("Copy as Python")
    linked.leave()
    codes = [each.new_element.code.code_text for each in linked.deltas.values()]
    script = next(code for code in codes if "import lm_core" in code)
    script += "\nprint(model.evaluate(['polly']).log2_likelihood)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=copy, text=True)
    assert 2 ** float(printed.split()[-1]) == pytest.approx(0.5 / 3 * 0.5)


def test_the_manuals_model_refuses_bad_values_from_a_control_and_from_a_link(server):
    visitor = Visitor(server, "tune", 'model={"kind":"cache","window":2.5}')
    assert "window cannot be 2.5" in visitor.text
    visitor.set("Model", "Cache model")
    visitor.set("Window", 0)
    visitor.leave()
    assert not visitor.crashed and "The window must be 1 or more" in visitor.text
    assert "Perplexity on development text" in visitor.text


def test_a_page_brings_its_address_and_its_choices(server):
    visitor = Visitor(server, "first_texts")
    visitor.set("Texts", 3)
    visitor.leave()
    assert visitor.link == "texts-shown=3"
    linked = Visitor(server, "first_texts", visitor.link)
    linked.leave()
    assert "These are the first 3." in linked.text
