"""The worker process: reads requests for sympy, and answers each with a list of candidate terms."""

from __future__ import annotations

import pickle
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_term
from sympy.integrals.manualintegrate import manualintegrate

from ..errors import InputError
from ..kernel import Term
from ..notation.sympy_bridge import from_sympy, to_sympy
from .sympy_integrals import by_rule

_MOST_BYTES = 900 * 2**20


def _solve(expression: Any, unknown: Any) -> Iterator[Any]:
    numerator, _ = sympy.together(expression).as_numer_denom()
    yield from sympy.solve(numerator, unknown, check=False, simplify=False)


def _real_forms(antiderivative: Any) -> Iterator[Any]:
    """Each branch, as it is and with log|u| for log(u)."""
    folded = sympy.piecewise_fold(antiderivative)
    for branch, _ in folded.args if folded.is_Piecewise else [(folded, True)]:
        logs = branch.replace(sympy.acosh, lambda u: sympy.log(u + sympy.sqrt(u**2 - 1)))
        yield from dict.fromkeys((branch, logs.replace(sympy.log, lambda u: sympy.log(sympy.Abs(u)))))


def _joined(integrand: Any) -> Any:
    """The normal form splits the root of a product, but sympy's rules know only the whole."""
    roots = [each for each in sympy.Mul.make_args(integrand) if each.is_Pow and abs(each.exp) == sympy.S.Half]
    if len(roots) < 2:
        return integrand
    radicand = sympy.Mul(*(each.base for each in roots))
    outside = sympy.Mul(*(each.base for each in roots if each.exp > 0))
    return integrand / sympy.Mul(*roots) * outside / sympy.sqrt(sympy.expand(radicand))


def _antidifference(expression: Any, index: Any) -> Iterator[Any]:
    with suppress(Exception):
        if (ratio := gosper_term(expression, index)) is not None:
            yield sympy.simplify(ratio * expression)
    if expression.is_rational_function(index):
        yield sum(
            _polygamma_part(part, index) for part in sympy.Add.make_args(sympy.apart(expression, index))
        )


def _polygamma_part(fraction: Any, index: Any) -> Any:
    """An antidifference of c/(a*k + b) or c/(a*k + b)**2."""
    constant, power = fraction.as_independent(index, as_Add=False)
    base, exponent = power.as_base_exp()
    slope, offset = sympy.Poly(base, index).all_coeffs()
    return (
        constant
        * slope**exponent
        * sympy.polygamma(-1 - exponent, index + offset / slope)
        * (-1) ** (1 - exponent)
    )


_JOBS: dict[str, Callable[[Any, Any], Iterator[Any]]] = {
    "solve": _solve,
    "integrate": lambda f, x: _real_forms(sympy.integrate(f, x, conds="none", meijerg=False)),
    "integrate by rule": lambda f, x: (form for each in by_rule(f, x) for form in _real_forms(each)),
    "integrate by hand": lambda f, x: _real_forms(manualintegrate(_joined(f), x)),
    "antidifference": _antidifference,
}


def answer(job: str, term: Term, name: str, positive: tuple[str, ...]) -> list[Term]:
    symbols = {
        each: sympy.Symbol(each, real=True, positive=each in positive or None) for each in {*term.free, name}
    }
    found = []
    with suppress(Exception):  # whatever goes wrong in sympy only means fewer candidates
        for candidate in _JOBS[job](to_sympy(term, symbols), symbols[name]):
            with suppress(InputError):
                if not candidate.has(sympy.Integral):
                    found.append(from_sympy(candidate).term)
    return found


def _limit_memory() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C ends
    _limit_memory()
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with suppress(EOFError):
        while True:
            pickle.dump(answer(*pickle.load(requests)), replies)
            replies.flush()


if __name__ == "__main__":
    serve()
