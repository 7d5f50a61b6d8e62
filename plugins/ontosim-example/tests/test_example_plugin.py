from math import exp, log

import pytest

import ontosim
from ontosim.testing import check_backend, check_ic_provider, check_measure


@pytest.fixture
def animals(tmp_path):
    path = tmp_path / "animals.outline"
    path.write_text("animal\n  mammal\n    dog\n    cat\n  bird\n")
    return path


def test_the_checks_pass(animals):
    check_measure("meng_exp")
    check_ic_provider("harispe")
    assert check_backend("outline", animals).parents("cat") == ("mammal",)


def test_all_three_together(animals):
    similarity = ontosim.Similarity(ontosim.load(animals), "meng_exp", ic="harispe")
    mammal, dog = log(2 * 3 / 2), log(3 * 3 / 1)
    assert similarity("dog", "cat") == pytest.approx(exp(mammal / dog) - 1)
