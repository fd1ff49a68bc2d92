import csv
import io
import math

import pandas as pd
import pytest

from lm_core.base.formatting import csv_bytes, number, probability, probability_from_bits


@pytest.mark.parametrize(
    ("value", "text"),
    [(1, "1"), (0.25, "0.25"), (9.999e-7, "1e-6"), (3.1e-300, "3.1e-300"), (0, "0")],
)
def test_probabilities(value, text):
    assert probability(value) == text


def test_a_probability_beyond_floats():
    assert probability_from_bits((6842 - math.log10(3.1)) * math.log2(10)) == "3.1e-6842"


def test_numbers():
    assert [number(v) for v in (1234.5, math.inf, None, math.nan)] == ["1,234.50", "∞", "–", "–"]


def test_no_cell_can_run_as_a_formula():
    texts = ["=1+1", "+a", "-", "@x", " =2", "\t=3", "a;=4", "null", "é"]
    data = csv_bytes(pd.DataFrame({"token": texts, "value": -1.5})).decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(data)))[1:]
    assert [row[0] for row in rows] == [f"'{text}" for text in texts[:6]] + texts[6:]
    assert {row[1] for row in rows} == {"-1.5"}
    assert '"a;=4"' in data
