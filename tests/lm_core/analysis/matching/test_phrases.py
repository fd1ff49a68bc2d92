import numpy as np
import pytest

from lm_core.analysis.matching import phrases


@pytest.mark.parametrize("length", [1, 2, 3, 5, 8, 13, 20, 41])
def test_runs_share_a_hash_only_if_they_are_equal(length):
    ids = np.tile(np.random.default_rng(length).integers(0, 2, 150, np.uint8), 2)
    windows = [tuple(ids[at : at + length]) for at in range(len(ids) - length + 1)]
    hashes = phrases.window_hashes(ids, length).tolist()
    assert len(set(windows)) == len(set(hashes)) == len(set(zip(windows, hashes, strict=True)))
    assert not any(len(phrases.window_hashes(ids[:n], length)) for n in range(length))
    assert len(phrases.window_hashes(ids[:length], length)) == 1


def test_occurrences_are_found_across_the_edges_of_blocks(monkeypatch):
    monkeypatch.setattr(phrases, "_BLOCK", 7)
    ids = np.tile(np.arange(5), 10)
    _, positions = phrases.find_hashes(ids, phrases.window_hashes(ids[3:9], 6), 6)
    assert positions.tolist() == list(range(3, 44, 5))
