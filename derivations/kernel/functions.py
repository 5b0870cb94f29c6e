"""Every function that a formula may name. A new function is one entry here.

An entry either has a `definition` in terms of other entries, or is primitive and states its own facts.
The facts are trusted, and tests/kernel/test_functions.py checks each of them numerically.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from flint import acb

from .terms import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    call,
    cases,
    implies,
    is_integer,
    mul,
    negate,
    num,
    relation,
    var,
)

# In a lemma, U is the argument and V the function's value there.
U, V = var("u"), var("v")
_LONGEST_FALLING_FACTORIAL = 64


class Range(NamedTuple):
    """Constant bounds on a function's values; None is no bound."""

    lower: Term | None = None
    upper: Term | None = None
    attained: bool = False


@dataclass(frozen=True)
class Function:
    name: str
    latex: str  # a command, or a template in which #1 and #2 stand for the arguments
    sympy: str | None = None  # sympy's name for it, where sympy has one that agrees on the reals
    aliases: tuple[str, ...] = ()
    arity: int | None = 1  # None: two or more
    # Where it is defined. None: where its definition is, or everywhere for a primitive.
    domain: Callable[..., list[Term]] | None = None
    # Defined, and equal to the function, throughout the domain. None for a call that has no such form.
    definition: Callable[..., Term | None] | None = None
    ball: Callable[..., Any] | None = None  # on Arb balls inside the domain
    exact: bool = False  # `ball` also takes a rational, and gives one
    derivative: Callable[[Term], Term] | None = None
    # Open conditions under which it is analytic. None: the domain, which is then open.
    smooth: Callable[[Term], list[Term]] | None = None
    continuous: bool = True  # throughout its domain
    values: Mapping[Term, Term] = field(default_factory=dict)
    range: Range = Range()  # noqa: RUF009 (a tuple)
    increasing: bool = False  # strictly, throughout its domain
    odd: bool = False
    inverse: str | None = None  # an increasing primitive that undoes it, and that it undoes
    integer_valued: bool = False
    # (a, b) such that f(u) = a*f(u + 1) + b throughout the domain; a is not 0 where u > 0.
    recurrence: Callable[[Term], tuple[Term, Term]] | None = None
    # (main, error) such that f(u) = main + O(error) as u tends to +oo.
    at_infinity: Callable[[Term], tuple[Term, Term]] | None = None
    lemmas: tuple[Term, ...] = ()  # polynomial in U, V and pi, and true for every U that each one admits


def exp(u: Term) -> Term:
    return call("exp", u)


def log(u: Term) -> Term:
    return call("log", u)


def sqrt(u: Term) -> Term:
    return call("sqrt", u)


def absolute(u: Term) -> Term:
    return call("abs", u)


def gamma(u: Term) -> Term:
    return call("gamma", u)


def _everywhere(*_: Term) -> list[Term]:
    return []


def _positive(u: Term) -> list[Term]:
    return [relation(u, ">", 0)]


def _nonzero(u: Term) -> list[Term]:
    return [relation(u, "!=", 0)]


def _from_minus_one_to_one(u: Term) -> list[Term]:
    return [relation(u, ">=", -1), relation(u, "<=", 1)]


def _between_minus_one_and_one(u: Term) -> list[Term]:
    return [relation(u, ">", -1), relation(u, "<", 1)]


def _off_the_poles(u: Term) -> list[Term]:
    return [any_of(relation(u, ">", 0), negate(is_integer(u)))]


def _maximum(*args: Term) -> Term:
    return reduce(lambda a, b: (a + b + absolute(a - b)) / 2, args)


def _minimum(*args: Term) -> Term:
    return reduce(lambda a, b: (a + b - absolute(a - b)) / 2, args)


def _sign(u: Term) -> Term:
    return cases((ONE, relation(u, ">", 0)), (MINUS_ONE, relation(u, "<", 0)), (ZERO, TRUE))


def _real_root(u: Term, index: Term) -> Term:
    if index.op == "num" and index.data.q == 1 and index.data > 0:
        exponent = num(1 / index.data)
        return u**exponent if index.data.p % 2 == 0 else _sign(u) * absolute(u) ** exponent
    mirrored = all_of(relation(u, "<", 0), is_integer((index - 1) / 2))
    return cases((-((-u) ** (1 / index)), mirrored), (u ** (1 / index), TRUE))


def _binomial(n: Term, k: Term) -> Term:
    if k.op == "num" and k.data.q == 1 and 0 <= k.data <= _LONGEST_FALLING_FACTORIAL:
        return mul(*((n - j) / (j + 1) for j in range(int(k.data.p))))
    by_gamma = gamma(n + 1) * call("rgamma", k + 1) * call("rgamma", n - k + 1)
    return cases((by_gamma, _off_the_poles(n + 1)[0]), (call("negative_binomial", n, k), TRUE))


def _negative_binomial(n: Term, k: Term) -> Term | None:
    """Conventions differ when both arguments are negative integers, so those values stay unknown."""
    literal = k.op == "num" and k.data.q == 1 and 0 <= k.data <= _LONGEST_FALLING_FACTORIAL
    return _binomial(n, k) if literal else None


def _stirling(u: Term) -> Term:
    return exp(u - (u - HALF) * log(u) - 1 / (12 * u)) / sqrt(2 * PI)


def _when_positive(*facts: Term) -> Term:
    return implies(relation(U, ">", 0), all_of(*facts))


def _when_negative(*facts: Term) -> Term:
    return implies(relation(U, "<", 0), all_of(*facts))


def _in_quarter_turns(low: int, high: int) -> Term:
    """That |U| lies strictly between these multiples of pi/2."""
    return all_of(relation(4 * U * U, ">", low**2 * PI * PI), relation(4 * U * U, "<", high**2 * PI * PI))


def _at_quarter_turns(*counts: int) -> Term:
    return any_of(*(relation(4 * U * U, "=", count**2 * PI * PI) for count in counts))


_EULER_GAMMA = -call("digamma", ONE)

_PRIMITIVES = (
    Function(
        "exp", r"\exp", "exp",
        ball=lambda u: u.exp(), derivative=exp, values={ZERO: ONE}, range=Range(ZERO), increasing=True,
        lemmas=(any_of(relation(U, "=", 0), relation(V, ">", 1 + U)), relation(V * (1 - U), "<=", 1)),
    ),
    Function(
        "log", r"\log", "log", ("ln",),
        domain=_positive, ball=lambda u: u.log(), derivative=lambda u: 1 / u, values={ONE: ZERO},
        increasing=True,
        lemmas=(_when_positive(any_of(relation(U, "=", 1), all_of(
            relation(V, "<", U - 1), relation(U * V, ">", U - 1)
        ))),),
    ),
    Function(
        "abs", r"\left|#1\right|", "Abs", ("Abs",),
        ball=abs, exact=True, derivative=lambda u: u / absolute(u), smooth=_nonzero,
        range=Range(ZERO, attained=True),
        lemmas=(any_of(relation(V, "=", U), relation(V, "=", -U)),),
    ),
    Function(
        "sin", r"\sin", "sin",
        ball=lambda u: u.sin(), derivative=lambda u: call("cos", u), values={ZERO: ZERO},
        range=Range(MINUS_ONE, ONE, attained=True),
        lemmas=(
            _when_positive(relation(V, "<", U), implies(relation(U, "<", PI), relation(V, ">", 0))),
            _when_negative(relation(V, ">", U), implies(relation(U, ">", -PI), relation(V, "<", 0))),
            implies(_in_quarter_turns(2, 4), relation(U * V, "<", 0)),
            implies(_at_quarter_turns(2, 4), relation(V, "=", 0)),
        ),
    ),
    Function(
        "cos", r"\cos", "cos",
        ball=lambda u: u.cos(), derivative=lambda u: -call("sin", u), values={ZERO: ONE},
        range=Range(MINUS_ONE, ONE, attained=True),
        lemmas=(
            implies(relation(4 * U * U, "<", PI * PI), relation(V, ">", 0)),
            implies(_in_quarter_turns(1, 3), relation(V, "<", 0)),
            implies(_in_quarter_turns(3, 5), relation(V, ">", 0)),
            implies(_at_quarter_turns(1, 3), relation(V, "=", 0)),
            implies(_in_quarter_turns(0, 4), relation(V, "<", 1)),
            implies(any_of(_in_quarter_turns(0, 2), _in_quarter_turns(2, 6)), relation(V, ">", -1)),
        ),
    ),
    Function(
        "atan", r"\arctan", "atan", ("arctan",),
        ball=lambda u: u.atan(), derivative=lambda u: 1 / (1 + u**2), values={ZERO: ZERO, ONE: PI / 4},
        range=Range(-PI / 2, PI / 2), increasing=True, odd=True,
        at_infinity=lambda u: (PI / 2 - call("atan", 1 / u), ZERO),
        lemmas=(_when_positive(relation(V, "<", U)), _when_negative(relation(V, ">", U))),
    ),
    Function(
        "asin", r"\arcsin", "asin", ("arcsin",),
        domain=_from_minus_one_to_one, smooth=_between_minus_one_and_one,
        ball=lambda u: u.asin(), derivative=lambda u: 1 / sqrt(1 - u**2),
        values={ZERO: ZERO, HALF: PI / 6, ONE: PI / 2},
        range=Range(-PI / 2, PI / 2, attained=True), increasing=True, odd=True,
    ),
    Function(
        "erf", r"\operatorname{erf}", "erf",
        ball=lambda u: u.erf(), derivative=lambda u: 2 * exp(-(u**2)) / sqrt(PI), values={ZERO: ZERO},
        range=Range(MINUS_ONE, ONE), increasing=True, odd=True, inverse="erfinv",
        at_infinity=lambda u: (1 - exp(-(u**2)) / sqrt(PI) * (1 / u - HALF / u**3), exp(-(u**2)) / u**5),
    ),
    Function(
        "erfinv", r"\operatorname{erfinv}", "erfinv",
        domain=_between_minus_one_and_one, ball=lambda u: u.erfinv(), values={ZERO: ZERO},
        derivative=lambda u: sqrt(PI) / 2 * exp(call("erfinv", u) ** 2),
        increasing=True, odd=True, inverse="erf",
    ),
    # 1/gamma has no poles, so its recurrence needs no side condition.
    Function(
        "rgamma", r"\operatorname{rgamma}",
        ball=lambda u: u.rgamma(), derivative=lambda u: -call("rgamma", u) * call("digamma", u),
        smooth=_off_the_poles, values={ONE: ONE, HALF: 1 / sqrt(PI)},
        at_infinity=lambda u: (_stirling(u), _stirling(u) / u**3),
        recurrence=lambda u: (u, ZERO), lemmas=(_when_positive(relation(V, ">", 0)),),
    ),
    Function(
        "digamma", r"\psi", "digamma",
        domain=_off_the_poles, ball=lambda u: u.digamma(), derivative=lambda u: call("trigamma", u),
        values={HALF: -_EULER_GAMMA - 2 * log(num(2))}, recurrence=lambda u: (ONE, -1 / u),
        at_infinity=lambda u: (log(u) - HALF / u - 1 / (12 * u**2), 1 / u**4),
    ),
    Function(
        "trigamma", r"\operatorname{trigamma}", "trigamma",
        domain=_off_the_poles, ball=lambda u: acb(u).polygamma(1).real,
        values={ONE: PI * PI / 6, HALF: PI * PI / 2}, recurrence=lambda u: (ONE, 1 / u**2),
        at_infinity=lambda u: (1 / u + HALF / u**2, 1 / u**3),
        lemmas=(_when_positive(relation(U * V, ">", 1)),),
    ),
    Function(
        "floor", r"\left\lfloor #1\right\rfloor", "floor",
        ball=lambda u: u.floor(), derivative=lambda _: ZERO, smooth=lambda u: [negate(is_integer(u))],
        exact=True, continuous=False, integer_valued=True, at_infinity=lambda u: (u, ONE),
        lemmas=(relation(V, "<=", U), relation(U, "<", V + 1)),
    ),
)  # fmt: skip

_DEFINED = (
    Function("sqrt", r"\sqrt{#1}", "sqrt", domain=lambda u: [relation(u, ">=", 0)],
             definition=lambda u: u**HALF),
    Function("cbrt", r"\sqrt[3]{#1}", domain=_everywhere, definition=lambda u: _real_root(u, num(3))),
    Function("root", r"\sqrt[#2]{#1}", aliases=("real_root",), arity=2, definition=_real_root),
    Function("logb", r"\log_{#2}\left(#1\right)", arity=2, definition=lambda u, base: log(u) / log(base),
             domain=lambda u, base: [*_positive(u), *_positive(base), relation(base, "!=", 1)]),
    Function("log2", r"\log_2", domain=_positive, definition=lambda u: log(u) / log(num(2))),
    Function("log10", r"\log_{10}", domain=_positive, definition=lambda u: log(u) / log(num(10))),
    Function("sigmoid", r"\operatorname{sigmoid}", aliases=("expit",), domain=_everywhere,
             definition=lambda u: 1 / (1 + exp(-u))),
    Function("logit", r"\operatorname{logit}", domain=lambda u: [*_positive(u), relation(u, "<", 1)],
             definition=lambda u: log(u / (1 - u))),
    Function("softplus", r"\operatorname{softplus}", domain=_everywhere,
             definition=lambda u: log(1 + exp(u))),
    Function("sign", r"\operatorname{sign}", "sign", ("sgn",), domain=_everywhere, definition=_sign),
    Function("max", r"\max", "Max", ("Max",), None, _everywhere, _maximum),
    Function("min", r"\min", "Min", ("Min",), None, _everywhere, _minimum),
    Function("ceiling", r"\left\lceil #1\right\rceil", "ceiling", ("ceil",),
             definition=lambda u: -call("floor", -u)),
    Function("sinh", r"\sinh", "sinh", definition=lambda u: (exp(u) - exp(-u)) / 2),
    Function("cosh", r"\cosh", "cosh", definition=lambda u: (exp(u) + exp(-u)) / 2),
    Function("tanh", r"\tanh", "tanh", domain=_everywhere, definition=lambda u: 1 - 2 / (exp(2 * u) + 1)),
    Function("coth", r"\coth", "coth", domain=_nonzero, definition=lambda u: 1 / call("tanh", u)),
    Function("sech", r"\operatorname{sech}", "sech", domain=_everywhere,
             definition=lambda u: 1 / call("cosh", u)),
    Function("csch", r"\operatorname{csch}", "csch", domain=_nonzero,
             definition=lambda u: 1 / call("sinh", u)),
    Function("asinh", r"\operatorname{arsinh}", "asinh", ("arsinh", "arcsinh"), domain=_everywhere,
             definition=lambda u: log(u + sqrt(u**2 + 1))),
    Function("acosh", r"\operatorname{arcosh}", "acosh", ("arcosh", "arccosh"),
             domain=lambda u: [relation(u, ">=", 1)], definition=lambda u: log(u + sqrt(u**2 - 1))),
    Function("atanh", r"\operatorname{artanh}", "atanh", ("artanh", "arctanh"),
             domain=_between_minus_one_and_one, definition=lambda u: log((1 + u) / (1 - u)) / 2),
    Function("tan", r"\tan", "tan", definition=lambda u: call("sin", u) / call("cos", u)),
    Function("cot", r"\cot", "cot", definition=lambda u: call("cos", u) / call("sin", u)),
    Function("sec", r"\sec", "sec", definition=lambda u: 1 / call("cos", u)),
    Function("csc", r"\csc", "csc", definition=lambda u: 1 / call("sin", u)),
    Function("acos", r"\arccos", "acos", ("arccos",), definition=lambda u: PI / 2 - call("asin", u)),
    Function("erfc", r"\operatorname{erfc}", "erfc", definition=lambda u: 1 - call("erf", u)),
    Function("Phi", r"\Phi", aliases=("normal_cdf",), domain=_everywhere,
             definition=lambda u: (1 + call("erf", u / sqrt(num(2)))) / 2),
    Function("gamma", r"\Gamma", "gamma", ("Gamma",), domain=_off_the_poles,
             definition=lambda u: 1 / call("rgamma", u)),
    Function("loggamma", r"\operatorname{loggamma}", "loggamma", ("lgamma",), domain=_positive,
             definition=lambda u: log(gamma(u))),
    Function("factorial", r"#1!", "factorial", definition=lambda u: gamma(u + 1)),
    Function("beta", r"\mathrm{B}", "beta", arity=2,
             domain=lambda a, b: _off_the_poles(a) + _off_the_poles(b),
             definition=lambda a, b: gamma(a) * gamma(b) * call("rgamma", a + b)),
    Function("binomial", r"\binom{#1}{#2}", "binomial", arity=2, definition=_binomial,
             domain=lambda n, k: [any_of(is_integer(k), *_off_the_poles(n + 1)[0].args)]),
    Function("negative_binomial", r"\binom{#1}{#2}", arity=2, domain=lambda _, k: [is_integer(k)],
             definition=_negative_binomial),
)  # fmt: skip

FUNCTIONS: Mapping[str, Function] = {function.name: function for function in (*_PRIMITIVES, *_DEFINED)}
# Helpers of other entries, which no reader offers.
INTERNAL = frozenset(("rgamma", "negative_binomial"))


@lru_cache(maxsize=4096)
def unfold(term: Term) -> Term | None:
    """The definition of a call, or None if it has none."""
    definition = FUNCTIONS[term.data].definition
    return definition(*term.args) if definition else None
