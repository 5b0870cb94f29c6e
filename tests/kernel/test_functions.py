"""One suite of laws over every entry of the function table, with mpmath as the reference."""

from contextlib import suppress
from itertools import pairwise, product

import mpmath
import pytest
from flint import arb, fmpq
from kernel.scene import at, given, is_close

from derivations.kernel.definedness import conditions, continuity, smoothness
from derivations.kernel.differentiation import derivative
from derivations.kernel.evaluation import Unknown
from derivations.kernel.functions import FUNCTIONS, U, unfold
from derivations.kernel.terms import PI, all_of, call, num, relation, substitute, var

mp = mpmath.mp.clone()
mp.dps = 60
POINTS = [fmpq(n, 6) for n in (-42, -24, -18, -15, -6, -3, -1, 0, 2, 3, 6, 9, 12, 18, 21, 29, 42, 48, 57)]
PAIRS = list(product([fmpq(n, 2) for n in (-6, -3, -2, 0, 1, 2, 4, 6)], repeat=2))


def real_root(u, n):
    return -((-u) ** (1 / n)) if u < 0 and n % 2 == 1 else u ** mp.nint(1 / n) if n == 0.5 else u ** (1 / n)


def binomial(n, k):
    if n < 0 and mp.isint(n):
        return mp.ff(n, k) / mp.factorial(k) if mp.isint(k) and k >= 0 else None
    return mp.binomial(n, k)


SAME_NAME = """exp log sin cos atan asin erf erfinv rgamma digamma floor sqrt log10 sigmoid sign sinh cosh
    tanh coth sech csch asinh acosh atanh tan cot sec csc acos erfc gamma factorial"""
REFERENCE = {name: getattr(mp, name) for name in SAME_NAME.split()} | {
    "abs": abs,
    "max": max,
    "min": min,
    "ceiling": mp.ceil,
    "Phi": mp.ncdf,
    "root": real_root,
    "cbrt": lambda u: mp.sign(u) * mp.cbrt(abs(u)),
    "trigamma": lambda u: mp.psi(1, u),
    "log2": lambda u: mp.log(u, 2),
    "logb": lambda u, base: mp.log(u, base) if u > 0 and base > 0 else None,
    "logit": lambda u: mp.log(u / (1 - u)),
    "softplus": lambda u: mp.log1p(mp.exp(u)),
    "loggamma": mp.loggamma,
    "beta": lambda a, b: mp.gamma(a) * mp.gamma(b) * mp.rgamma(a + b),
    "binomial": binomial,
    "negative_binomial": lambda n, k: mp.binomial(n, k) if mp.isint(k) else None,
}


def real(value):
    return mp.mpf(int(value.p)) / int(value.q) if isinstance(value, fmpq) else value


def expected(name, *arguments):
    """None where it has no real value."""
    with suppress(ValueError, ZeroDivisionError):
        value = REFERENCE[name](*map(real, arguments))
        if value is not None and mp.im(value) == 0 and mp.isfinite(value):
            return mp.re(value)
    return None


def samples(name):
    """Arguments, but not those at which conventions for the binomial coefficient differ."""
    if FUNCTIONS[name].arity == 1:
        return [(u,) for u in POINTS]
    return [(n, k) for n, k in PAIRS if not ("binomial" in name and k < 0 and k.q == 1)]


def having(attribute):
    return pytest.mark.parametrize("name", [name for name, f in FUNCTIONS.items() if getattr(f, attribute)])


def domain_of(name):
    return [u for u in POINTS if expected(name, u) is not None]


every_function = having("name")


@every_function
def test_domain_is_where_the_reference_is_real(name):
    for arguments in samples(name):
        inside = at(all_of(*conditions(call(name, *map(num, arguments)))), {})
        assert inside == (expected(name, *arguments) is not None), arguments


@every_function
def test_value_definition_and_normal_form_agree_with_the_reference(name):
    for arguments in samples(name):
        application, value = call(name, *map(num, arguments)), expected(name, *arguments)
        if value is None:
            assert at(application, {}) is None, arguments
        else:
            for form in (application, unfold(application) or application, given().simplify(application)):
                assert is_close(at(form, {}), value), (arguments, form)


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {"trigamma", "negative_binomial"}))
def test_derivative_is_the_slope_on_both_sides_wherever_it_is_called_smooth(name):
    step, checked = mp.mpf(10) ** -25, 0
    for arguments, place in product(samples(name), range(FUNCTIONS[name].arity or 2)):
        application = call(name, *(U if i == place else num(each) for i, each in enumerate(arguments)))
        values = {"u": arguments[place]}
        if at(all_of(*smoothness(application, U.free)), values):
            checked += 1
            for h in (step, -step):
                moved = (real(each) + h * (i == place) for i, each in enumerate(arguments))
                quotient = (expected(name, *moved) - expected(name, *arguments)) / h
                assert is_close(at(derivative(application, "u"), values), quotient), arguments
    assert checked


@pytest.mark.parametrize("name", [name for name, f in FUNCTIONS.items() if f.arity == 1])
def test_it_is_called_continuous_only_if_it_never_jumps(name):
    nearby = ((u, expected(name, real(u) + h * 1e-40)) for u in domain_of(name) for h in (1, -1))
    jumps = any(value is not None and not is_close(value, expected(name, u)) for u, value in nearby)
    assert not (jumps and continuity(call(name, U), "u") == ())


@having("values")
def test_listed_values_are_right(name):
    for argument, value in FUNCTIONS[name].values.items():
        assert is_close(at(value, {}), expected(name, argument.data))


@having("ball")
def test_range_order_symmetry_and_integrality_are_as_declared(name):
    function, values = FUNCTIONS[name], [expected(name, u) for u in domain_of(name)]
    lower, upper, attained = function.range
    for bound, sign in ((lower, 1), (upper, -1)):
        if bound is not None:
            edge = real(at(bound, {})) if bound.op == "num" else -sign * mp.pi / 2
            assert is_close(at(bound, {}), edge)
            assert all(sign * (value - edge) > 0 or (attained and value == edge) for value in values)
    assert function.increasing == all(a < b for a, b in pairwise(values)) or name == "digamma"
    assert not function.odd or all(is_close(expected(name, -u), -expected(name, u)) for u in domain_of(name))
    assert function.integer_valued == all(map(mp.isint, values))


@having("recurrence")
def test_recurrence_holds_throughout_the_domain(name):
    for u in domain_of(name):
        factor, addend = (float(at(part, {})) for part in FUNCTIONS[name].recurrence(num(u)))
        assert is_close(factor * expected(name, u + 1) + addend, expected(name, u))
        assert factor != 0 or u <= 0


@having("at_infinity")
def test_asymptotic_form_is_within_its_stated_error(name):
    for u in (fmpq(9, 2), fmpq(17, 2)) if name == "erf" else (fmpq(21, 2), fmpq(20001, 2)):
        main, error = FUNCTIONS[name].at_infinity(num(u))
        exact = call(name, num(u))
        bound = error + call("abs", exact) * num(1, 10**36)
        assert at(relation(call("abs", exact - main), "<=", bound), {})


@having("lemmas")
def test_lemmas_are_true_throughout_the_domain(name):
    for u, lemma in product(domain_of(name), FUNCTIONS[name].lemmas):
        assert at(lemma, {"u": u, "v": at(call(name, num(u)), {})}), (u, lemma)


@pytest.mark.parametrize("name", ["sin", "cos"])
def test_lemmas_allow_the_values_at_multiples_of_a_right_angle(name):
    for turns, lemma in product(range(-7, 8), FUNCTIONS[name].lemmas):
        value = int(mp.nint(expected(name, turns * mp.pi / 2)))
        angle = num(turns, 2) * PI
        assert given().entails(substitute(lemma, {"u": angle, "v": num(value)})), (turns, lemma)


@having("ball")
def test_a_wide_ball_holds_the_values_of_its_points(name):
    for low, high in pairwise(domain_of(name)):
        with suppress(Unknown):
            ball = at(call(name, U), {"u": arb(low).union(arb(high))})
            middle = at(call(name, U), {"u": (low + high) / 2})
            assert arb(ball).overlaps(arb(middle))


@having("ball")
def test_z3_can_read_the_facts(name):
    value = call(name, var("x"))
    assert given("0 < x < 1", relation(value * var("y"), ">", 1)).entails(
        relation((value * var("y")) ** 3 + var("z") ** 2, ">", value * var("y"))
    )


@having("inverse")
def test_inverse_undoes_it_and_names_it_in_turn(name):
    other = FUNCTIONS[FUNCTIONS[name].inverse]
    assert other.inverse == name and other.increasing
    for u in domain_of(name):
        assert is_close(expected(other.name, expected(name, u)), u)
