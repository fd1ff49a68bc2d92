"""The rules of the layout that import-linter cannot express."""

import re
import tomllib

import pytest

from lm_core.tokens import TOKENIZERS
from tests.serving import ROOT


def test_the_wheel_needs_what_a_checkout_does_but_pytest():
    _, *required = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["dependencies"] == [each for each in required if "pytest" not in each]


NAMES = "|".join(TOKENIZERS)
DRAWING = [each for each in (ROOT / "pages").glob("[a-z]*/") if each.name != "server"]


@pytest.mark.parametrize(
    ("folders", "pattern"),
    [
        (DRAWING, r"(?<!lm_core\.analysis)\.(counts|estimator)\b"),
        (["pages", "lm_core"], rf'(==|!=) "({NAMES})"'),
        (["pages", "lm_core"], r"isinstance\(.*(AddK|Interpolation|AbsoluteDiscounting|KneserNey)"),
    ],
    ids=["a page reaches into counts", "a tokenizer's name is compared", "a switch on a method"],
)
def test_no_source_file_has_this(folders, pattern):
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    assert len(files) > 20
    assert [file.name for file in files if re.search(pattern, file.read_text("utf-8"))] == []
