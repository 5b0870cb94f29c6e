import pytest
from flint import fmpq
from kernel.scene import posed, refused, search, term

from derivations.kernel.mean_value import by_intervals, by_monotonicity


def monotone(case, anchor, side):
    context, goal = posed(case)
    return by_monotonicity(context, goal, "x", term(anchor), side, search).statement == goal


@pytest.mark.parametrize(
    "certificate",
    [
        ("exp(x) >= 1 + x; x >= 0", "0", 1),
        ("exp(x) > 1 + x; x < 0", "0", -1),
        ("sqrt(x) + 1 > 0", "0", 1),
        ("x*log(x) < 0; 0 < x < 1/3", "0", 1),
        ("log(1 + 1/x) < 1/x; x > 0", "oo", -1),
    ],
    ids=str,
)
def test_gap_that_starts_at_zero_and_grows_is_positive(certificate):
    assert monotone(*certificate)


@pytest.mark.parametrize(
    "certificate",
    [
        pytest.param(("x >= 0", "0", 1), id="the variable may be on the other side"),
        pytest.param(("x <= 0", "0", -1), id="the variable may be above"),
        pytest.param(("x > 0; x >= 0", "0", 1), id="strict at the anchor"),
        pytest.param(("0*x > 0; x > 0", "0", 1), id="strict without a strict slope"),
        pytest.param(("x >= 1; x >= 0", "0", 1), id="negative start"),
        pytest.param(("-x >= 0; x >= 0", "0", 1), id="falling"),
        pytest.param(("x <= 0; x <= 0", "0", 0), id="no side"),
        pytest.param(("x >= 0; x <= 0", "0", 0), id="no side and no slope"),
        pytest.param(("x*(x - 3) >= 0; x >= 2", "0", 1), id="falling outside the premises"),
        pytest.param(("x*(x - 3) >= 0; x = 2", "0", 1), id="falling off an equation"),
        pytest.param(("1/(1 - x) >= 0; x > 1", "0", 1), id="pole on the way"),
        pytest.param(("-floor(x) >= 0; 0 <= x <= 1", "0", 1), id="jump at the far end"),
        pytest.param(("-Indicator(x > 0) >= 0; x > 0", "0", 1), id="jump at the anchor"),
        pytest.param(("0**x >= 1; x > 0", "0", 1), id="power that jumps at the anchor"),
        pytest.param(("log(x) >= 0; x > 0", "0", 1), id="infinite start"),
        pytest.param(("x >= 0", "-oo", 1), id="infinite start at infinity"),
        pytest.param(("atan(x) >= 0", "oo", 1), id="beyond infinity"),
        pytest.param(("atan(x) <= 0", "-oo", -1), id="below minus infinity"),
        pytest.param(("x*(x - 1) >= 0; x > 0", "x - x", 1), id="moving anchor"),
        pytest.param(("x >= 0", "Abs(x) - 2*Abs(x)", 1), id="anchor that follows"),
        pytest.param(("x + 0/y > 0; x > 0", "1/z - 1/z", 1), id="undefined anchor"),
        pytest.param(("x = 0; x >= 0", "0", 1), id="equation"),
        pytest.param(("0 = x; x >= 0", "0", 1), id="equation with a rising gap"),
        pytest.param(("Indicator(x >= 1) <= 0; 0 < x <= 1", "0", 1), id="jump just at the far end"),
        pytest.param(("x*(x - 3) >= 0; sqrt(x - 2) >= 0", "0", 1), id="premise undefined on the way"),
        pytest.param(("x >= 0; x >= 0", "0*y/y", 1), id="anchor undefined at one value"),
    ],
)
def test_monotonicity_is_refused(certificate):
    with refused():
        monotone(*certificate)


def boxed(case, **box):
    context, goal = posed(case)
    return by_intervals(context, goal, {name: tuple(map(fmpq, ends)) for name, ends in box.items()})


def test_boxes_cover_a_strict_inequality():
    assert boxed("exp(x) - 2*x + y > 0.6; 0 <= x <= 1; 0 <= y <= 1", x=(0, 1), y=(0, 1)).rule


@pytest.mark.parametrize(
    "case",
    [
        "x < 2; x >= 0",
        "x > -1; x <= 1",
        "x*y < 9; 0 <= x <= 1",
        "x > 0; 0 <= x <= 1",
        "x < 1; 0 <= x <= 1",
        "x < 0.9; 0 <= x <= 1",
        "(3*x - 1)**2 > 0; 0 <= x <= 1",
        "exp(x) - 2*x > 0.62; 0 <= x <= 1",
        "floor(x + 1/4) < 1; 0 <= x <= 1",
        "0*log(x + 1) + floor(x + 1/4) < 1; 0 <= x <= 1",
        "x > 2 or x < 0; 0 <= x <= 1",
    ],
)
def test_boxes_must_contain_the_context_and_all_pass(case):
    with refused():
        boxed(case, x=(0, 1))
