"""`josephus.guess`."""

import random

import numpy as np
import pytest

import josephus
from josephus import tables


def test_a_formula_holds_on_more_rows_of_its_table():
    [found] = josephus.guess(tables.survivor(n="1..", p=3))
    assert found.kind == "wrap" and found.confirmed > 5 * found.fitted
    assert len(list(tables.survivor(n="1..50000", p=3, assert_=found.formula))) == 50000


@pytest.mark.parametrize("convert", [list, tuple, iter, np.array])
def test_any_iterable_of_integers_is_a_sequence(convert):
    terms = [josephus.survivor(n, 2) for n in range(1, 400)]
    assert "digits" in [found.kind for found in josephus.guess(convert(terms))]


def test_the_offset_is_the_first_index():
    squares = [n * n for n in range(200)]
    from_zero, from_one = josephus.guess(squares, offset=0), josephus.guess(squares[1:])
    assert from_zero[0].formula == from_one[0].formula != josephus.guess(squares)[0].formula


def test_random_terms_have_no_formula():
    numbers = random.Random(1)
    assert josephus.guess([numbers.randint(1, n) for n in range(1, 1000)]) == []


def test_too_few_terms_are_told_so():
    with pytest.warns(Warning, match="too few terms"):
        assert josephus.guess([1, 2, 3, 4]) == []


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="several rows"):
        josephus.guess(tables.survivor(n="1..", p=[2, 3]))
    with pytest.raises(ValueError, match="offset"):
        josephus.guess(tables.survivor(n="1.."), offset=0)
    with pytest.raises(ValueError, match="budget"):
        josephus.guess(range(100), budget=0)
    with pytest.raises(TypeError, match="not text"):
        josephus.guess("1,2,3")
    with pytest.raises((TypeError, ValueError)):
        josephus.guess([0.5] * 100)
