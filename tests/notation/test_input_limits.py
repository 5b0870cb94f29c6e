"""Any input ends quickly in a term or an InputError."""

import time
from contextlib import suppress
from pathlib import Path

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.errors import InputError
from derivations.notation import limits, read, to_latex, to_text

MANY = 20_000
TEXT_PIECES = (
    "x y f P E n 0 1 2.5 1e9 pi oo True η ² ( ( ) ) [ ] { } , , + - * / ** ^ ! = != < >= => <=> & | ~ ' '+' "
    ". and or not in Integers Reals dir log( max( diff( Subs( Sum( Integral( limit( Piecewise(( P( E[ Var( "
    "Symbol( Function( Indicator( And( Eq( Contains( polygamma("
)
LATEX_PIECES = (
    r"x y f d e i P E T 0 1 2 . ( ( ) ) [ ] { { } } \{ \} , + - * / ^ _ ^{ _{ ! = < | ' & \\ ~ $ \, \quad "
    r"\pi \eta \Gamma \infty \frac \frac{d}{dx} \partial \sqrt \binom \log \sin \max exp \left( \right) dx "
    r"\right| \mid \lvert \lfloor \sum \sum_{i=1}^n \prod \int \int_0^1 \lim \lim_{x\to \to \hat \bar "
    r"\mathop \mathit{x} \text{if} \text{otherwise} \mathrm{d} \operatorname{f} \mathbb{1} \mathbb{E} \in "
    r"\mathbf \left. \mathbb{Z} \neg \land \implies \begin{cases} \end{cases}"
)


def soup(pieces):
    return st.lists(st.sampled_from([*pieces.split(), " "]), max_size=12).map("".join)


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.text(max_size=8) | soup(TEXT_PIECES) | soup(LATEX_PIECES).map("${}$".format))
def test_only_an_input_error_comes_out_of_read(source):
    try:
        term = read(source).term
    except InputError as error:
        assert error.source == source
        assert 0 <= error.position <= len(source)
    else:
        assert to_text(term)
        assert to_latex(term)


def nested(opener, closer, count):
    return opener * count + "x" + closer * count


EXCESSES = {
    "length": "x+" * limits.MAX_LENGTH,
    "brackets": nested("(", ")", MANY),
    "signs": "-" * MANY + "x",
    "powers": "x**" * MANY + "x",
    "quotients": "x/" * MANY + "x",
    "negations": "~" * MANY + "x>0",
    "calls": nested("exp(", ")", limits.MAX_DEPTH),
    "order": "diff(x, x, 999999999)",
    "ranges": "Sum(x" + ",(k,1,2)" * 5000 + ")",
    "sharing": nested("Indicator(0<", "<1)", 30),
    "substitutions": nested("Subs(", ",x,x+x+x+x)", 40),
    "repeated substitutions": "Subs(" * 150 + "+".join(f"x*{i}" for i in range(5000)) + ",x,x)" * 150,
    "names": "+".join(f"x{i}" for i in range(limits.MAX_NAMES + 1)),
    "exponent": "1e999999999",
    "long exponent": "1e-" + "9" * 5000,
    "digits": "9" * 5000,
    "integer": 10**5000,
    "latex braces": "$" + nested("{", "}", MANY) + "$",
    "latex functions": r"\log" * MANY + " x",
    "latex roots": r"\sqrt" * 10_000 + " x",
    "latex scripts": nested("x_{", "}", MANY),
    "latex signs": "$" + "-" * MANY + "x$",
    "latex accents": r"\hat" * MANY,
    "latex digits": "$" + "9" * 5000 + "$",
    "latex names": "+".join(f"x_{{{i}}}" for i in range(5000)),
}


@pytest.mark.parametrize("source", EXCESSES.values(), ids=EXCESSES)
def test_input_past_a_limit_is_refused_quickly(source):
    start = time.process_time()
    with pytest.raises(InputError):
        read(source)
    assert time.process_time() - start < 3


@pytest.mark.parametrize(
    ("opener", "closer"), [("exp(", ")"), ("-(", ")"), ("f(", ")"), ("1/(", ")"), ("x**(", ")")]
)
def test_the_deepest_term_is_read_and_printed_in_both_notations(opener, closer):
    term = read(nested(opener, closer, limits.MAX_DEPTH - 1)).term
    assert term.depth == limits.MAX_DEPTH
    assert read(to_text(term)).term == term
    assert read(f"${to_latex(term)}$").term == term


def test_a_long_sum_stays_flat():
    assert read("x+" * MANY + "x").term.depth == 2


def test_a_sympy_object_may_not_be_deep_or_share_its_way_to_a_huge_size():
    deep = shared = sympy.Symbol("x")
    for _ in range(limits.MAX_DEPTH):
        deep = sympy.sin(deep, evaluate=False)
    for _ in range(40):
        shared = sympy.Pow(shared, shared, evaluate=False)
    for expr in (deep, shared):
        with pytest.raises(InputError):
            read(expr)


def test_a_deep_call_stack_gives_no_recursion_error():
    def read_at_depth(levels):
        if levels:
            return read_at_depth(levels - 1)
        with suppress(InputError):
            return read(nested("exp(", ")", 90))

    read_at_depth(800)


def test_the_manual_states_each_limit():
    manual = (Path(__file__).parents[2] / "docs" / "notation.md").read_text(encoding="utf-8")
    for name in (name for name in vars(limits) if name.startswith("MAX_")):
        assert f"| `{name}` | {getattr(limits, name):,} |" in manual
