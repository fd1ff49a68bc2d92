import numpy as np
import pytest

from lm_core.base.arrays import search, sort_with_order


@pytest.mark.parametrize("bits", [3, 53, 54, 62])
def test_sorting_is_right_even_where_key_and_position_overflow_one_integer(bits):
    keys = np.random.default_rng(0).integers(2**bits, size=1000)
    ordered, order = sort_with_order(keys)
    assert list(order) == list(np.argsort(keys, kind="stable"))
    assert list(ordered) == sorted(keys)


@pytest.mark.parametrize("number", [5, 5000])
def test_search_finds_the_last_value_that_is_no_greater(number):
    queries = np.random.default_rng(0).integers(100, size=number)
    assert list(search(np.arange(10, 100, 10), queries)) == list(queries // 10 - 1)
