import pytest

from derivations.notation import hints, read


def hinted(*sources):
    return [line.split()[0] for line in hints(*(read(source).term for source in sources))]


@pytest.mark.parametrize("source", ["e**x > 0", "log(e) = 1", "log(x, e)"])
def test_an_e_that_looks_like_eulers_number_gets_a_hint(source):
    assert hinted(source) == ["e"]


@pytest.mark.parametrize(
    "source", ["1 - pi", r"\frac{\pi}{1-\pi}", "P(y=1) = pi", "0 < pi < 1", "1 >= pi", "pi = 0.3"]
)
def test_a_pi_that_looks_like_a_prior_gets_a_hint(source):
    assert hinted(source) == ["pi"]


@pytest.mark.parametrize(
    "source",
    ["$e^x$", "np.e**x", "e + x**e", "Sum(e**2, (e, 1, n))", "pi > 1", "0 < pi < 4", "1 - pi/4", "1 - pi_1"],
)
def test_other_uses_get_none(source):
    assert hinted(source) == []


def test_each_hint_is_given_once():
    assert hinted("e**x", "1 - pi", "log(e) < 1 - pi") == ["e", "pi"]
