"""The manual's examples run, and its links lead somewhere."""

import doctest
import re

import pytest

from lm_core import analysis, library
from lm_core.models import neural
from pages.lessons import lesson_files
from tests.protocol import Visitor
from tests.serving import ROOT

MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
TEACHING = (ROOT / "docs" / "teaching.md").read_text(encoding="utf-8")


def test_the_api_examples(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile("docs/api.md", module_relative=False, encoding="utf-8")
    assert (failed, attempted > 10) == (0, True)


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_addresses_of_the_teaching_plans_open(server):
    addresses = re.findall(r"`/(\w+)\??([^`]*)`", TEACHING)
    assert len(addresses) > 15
    for page, link in addresses:
        for key in re.findall(r"corpus=([\w-]+)", link):  # this server has no books
            assert key in [entry.key for entry in library.entries()]
            link = link.replace(key, "reviews")
        visitor = Visitor(server, page, link)
        assert not visitor.crashed
        assert "is not valid" not in visitor.text
        assert set(link.split("&")) - {""} <= set(visitor.link.split("&"))


def test_the_example_lesson_reads(tmp_path):
    example = re.search(r"```markdown\n(.*?)```", TEACHING, re.DOTALL)[1]
    (tmp_path / "example.md").write_text(example, encoding="utf-8")
    explained = lesson_files.read(tmp_path / "example.md").explained(
        {"tokens": 1234, "seen_once": 1}
    )
    assert explained.strip() == "There are 1,234 tokens."


@pytest.mark.parametrize(
    ("doc", "heading", "owner"),
    [
        ("networks.md", "| In `lm_core.analysis` |", analysis),
        ("networks.md", "| `NetworkRecipe` |", neural.NetworkRecipe),
        ("pretrained.md", "| In `lm_core.models.neural` |", neural),
    ],
)
def test_the_names_in_the_manuals_tables_exist(doc, heading, owner):
    table = (ROOT / "docs" / doc).read_text("utf-8").split(heading)[1].split("\n\n")[0]
    names = re.findall(r"`(\w+)\(", "".join(re.findall(r"^\|.*?\|", table, re.MULTILINE)))
    assert len(names) >= 5
    assert [name for name in names if not hasattr(owner, name)] == []


def test_the_files_that_the_manual_names_exist():
    text = "".join(file.read_text("utf-8") for file in (ROOT / "docs").glob("*.md"))
    paths = re.findall(r"`((?:lm_core|pages|tests)/(?!_app)[\w/.-]*)`", text)
    assert len(paths) > 30
    assert [path for path in paths if not (ROOT / path).exists()] == []
