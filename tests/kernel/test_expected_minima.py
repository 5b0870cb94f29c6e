import pytest
from kernel.scene import given, refused, search, span, term, terms

from derivations.kernel.expected_minima import elicited
from derivations.kernel.replay import replay

LINE = "(-oo, oo)"


def found(loss, cuts=(), *premises, domain=LINE, around=None, scale="1"):
    arguments = span(domain), span(around or domain), terms(*cuts), term(scale), search
    return elicited(given(*premises), term(loss), ("F", "y"), *arguments)


def test_the_levels_on_either_side_of_a_kink_differ_only_there():
    result = found("Abs(y - F)", ["y"])
    replay(result)
    assert not result.is_unique
    assert given("F = y").shows(term("1 = 1").with_args([result.right, -result.left]))
    assert given("F != y").shows(term("1 = 1").with_args([result.right, result.left]))


def test_a_level_that_is_flat_with_one_sign_only_leaves_one_minimiser():
    assert found("Piecewise((y - F, F <= y), ((F - y)**2, True))", ["y"]).is_unique
    assert not found("Max(0, Abs(y - F) - 1)**2", ["y - 1", "y", "y + 1"]).is_unique


def test_a_scale_makes_a_loss_convex_through_its_link():
    assert found("(y - exp(F))**2", (), "y > 0", scale="exp(F)").is_unique
    with refused():
        found("(y - exp(F))**2", (), "y > 0")


@pytest.mark.parametrize(
    ("loss", "cuts", "premises", "options"),
    [
        pytest.param("log(1 + (y - F)**2)", (), (), {}, id="not convex"),
        pytest.param("(y - F)**2 - Abs(y - F)", ["y"], (), {}, id="slope drops at the kink"),
        pytest.param("(y - F)**2 + Indicator(F > y)", ["y"], (), {}, id="jump"),
        pytest.param("Abs(y - F)", (), (), {}, id="kink left out"),
        pytest.param("exp(F) - y*F", (), ["y >= 0"], {}, id="no minimiser if y is 0"),
        pytest.param("Max(0, y - F)", ["y"], (), {}, id="no minimiser if y is unbounded"),
        pytest.param("(y - F)**2", (), (), {"domain": "(0, oo)"}, id="open end"),
        pytest.param("(y - F)**2", (), (), {"around": "[0, 1]"}, id="domain reaches past what is shown"),
        pytest.param("-(y - F)**2", (), (), {"scale": "-1"}, id="negative scale"),
        pytest.param("(y - F)**2", (), (), {"scale": "exp(y)"}, id="scale varies with y"),
        pytest.param("(y - F)**2", (), (), {"domain": "[y, oo)"}, id="domain varies with y"),
    ],
)
def test_what_the_rule_does_not_cover_is_refused(loss, cuts, premises, options):
    with refused():
        found(loss, cuts, *premises, **options)
