import pytest

from lm_core import Corpus, SettingsError, Split, split
from lm_core.text.splitting import at_most


def numbers(count):
    return Corpus.from_texts(str(number) for number in range(count))


def test_every_text_lands_in_one_part():
    parts = split(numbers(100)).parts().values()
    assert [len(part) for part in parts] == [80, 10, 10]
    assert sorted(text for part in parts for text in part) == sorted(numbers(100))


def test_the_seed_alone_decides_the_test_text():
    test = list(split(numbers(100)).test)
    assert list(split(numbers(100), development=0.3).test) == test
    assert list(split(numbers(100), seed=1).test) != test


def test_an_exercise_is_trained_on_whole():
    assert list(split(numbers(19)).parts()) == ["training"]
    assert [len(part) for part in split(numbers(20), 0, 0.01).parts().values()] == [19, 1]


@pytest.mark.parametrize("shares", [(0.5, 0.5), (-0.1, 0.1), (0.98, 0.01)])
def test_impossible_shares_are_refused(shares):
    with pytest.raises(SettingsError):
        split(numbers(20), *shares)


def test_held_out_texts_that_occur_in_training_are_counted():
    assert Split(numbers(5)).also_in_training(Corpus.from_texts(["1", "1", "4", "x"])) == 3


def test_a_sample_fits_its_size():
    assert len(at_most(numbers(10), 4)) == 4
    assert len(at_most(numbers(10), 10)) == 10
