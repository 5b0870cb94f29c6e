import pytest

import derivations as dv

HARMONIC = "Sum(1/k, (k, 1, oo))"


@pytest.mark.parametrize(
    "claim",
    [
        "Integral(1/x, (x, 1, oo)) = limit(Integral(1/x, (x, 1, b)), b, oo)",
        f"{HARMONIC} >= Integral(1/x, (x, 1, oo))",
        f"{HARMONIC} > 5",
        f"5 < {HARMONIC} = oo",
        f"1/{HARMONIC} = 0",
        "limit(log(x), x, 0, '+') < 0",
    ],
)
def test_a_claim_that_holds_with_infinity_as_a_value_is_not_refuted(claim):
    assert dv.prove(claim).status == "undecided"


@pytest.mark.parametrize(
    "claim",
    [
        f"{HARMONIC} = 5",
        f"2*{HARMONIC} + 1 = 5",
        f"{HARMONIC} <= 5",
        f"0 < {HARMONIC} < 5",
        f"{HARMONIC} = -oo",
        "limit(x, x, oo) = limit(-x, x, oo)",
        "Integral(1/x, (x, -1, 1)) = 0",
    ],
)
def test_a_claim_that_fails_even_then_is_refuted(claim):
    assert dv.prove(claim).status == "refuted"
