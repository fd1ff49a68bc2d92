import numpy as np

from lm_core.models.random_streams import RandomStreams


def test_the_rolls_are_splitmix64s():
    """Its first two outputs from the state 0."""
    rng = RandomStreams(0, 1)
    rng.states[0] = 0
    expected = [(output >> 11) / 2**53 for output in (0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4)]
    assert rng.uniform(np.array([0])).ravel().tolist() == expected
