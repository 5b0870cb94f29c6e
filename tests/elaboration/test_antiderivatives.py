import pytest
from kernel.scene import hurried


@pytest.mark.parametrize("assumption", ["x = 0", "x in Integers", "x**2 <= 0"])
def test_antiderivatives_are_not_compared_at_isolated_points(assumption):
    assert hurried(f"Integral(cos(pi*x)**2, x) = x; {assumption}") == "undecided"
