"""Rigorous numeric values of integrals over a finite range, by Arb's integration in the complex plane."""

from __future__ import annotations

from math import prod
from typing import Any

import flint
from flint import acb

from .definedness import literal
from .evaluation import Evaluator, Undefined, Unknown, Value
from .functions import FUNCTIONS, unfold
from .terms import Term

_HIGHEST_PRECISION = 400
_ENTIRE = ("exp", "sin", "cos", "erf", "rgamma")


class _NotAnalytic(Exception):
    """The ball may meet a branch cut or a singularity."""


class IntegratingEvaluator(Evaluator):
    def _calculus(self, term: Term) -> Value:
        if term.op != "integral" or "oo" in term.ops or flint.ctx.prec > _HIGHEST_PRECISION:
            raise Unknown
        body, lower, upper = term.args
        start, end = self.value(lower), self.value(upper)

        interruptions: list[BaseException] = []

        def integrand(z: Any, _analytic: bool) -> Any:
            if interruptions:
                return acb(0)  # which ends the integration at once
            try:
                self.session.spend(0)  # looks at the clock
                return self._holomorphic(body, term.data, z, {})
            except (_NotAnalytic, Undefined, Unknown):
                pass
            except BaseException as interruption:  # it cannot pass through Arb, so it is raised afterwards
                interruptions.append(interruption)
            return acb("nan")

        self.session.spend(500 * body.size)
        result = acb.integral(integrand, acb(start), acb(end), eval_limit=3000)
        if interruptions:
            raise interruptions[0]
        if not result.is_finite():
            raise Unknown
        return result.real

    def _holomorphic(self, term: Term, name: str, z: Any, known: dict[Term, Any]) -> Any:
        """A continuation that is holomorphic on the ball, and whose source is defined on its real points."""
        if (
            term not in known
        ):  # definitions repeat their arguments, so nested calls would take exponential time
            known[term] = self._continued(term, name, z, known)
        return known[term]

    def _continued(self, term: Term, name: str, z: Any, known: dict[Term, Any]) -> Any:
        if name not in term.free:
            return acb(self.value(term))
        if term.op == "var":
            return z
        if term.op not in ("add", "mul", "neg", "div", "pow", "call", "named"):
            raise _NotAnalytic
        if term.op == "call" and FUNCTIONS[term.data].definition:
            return self._defined_call(term, name, z, known)
        args = [self._holomorphic(arg, name, z, known) for arg in term.args]
        if not all(arg.is_finite() for arg in args):
            raise _NotAnalytic
        if term.op in ("add", "named"):
            return sum(args)
        if term.op == "mul":
            return prod(args)
        if term.op == "neg":
            return -args[0]
        if term.op == "div":
            return args[0] / args[1]
        if term.op == "pow":
            whole = literal(term.args[1])
            if whole is not None and whole.q == 1 and abs(whole) <= 100:
                power = prod([args[0]] * abs(int(whole.p)), start=acb(1))
                return power if whole >= 0 else 1 / power
            return (_right_half(args[0]).log() * args[1]).exp()
        return _primitive(term.data, args[0])

    def _defined_call(self, term: Term, name: str, z: Any, known: dict[Term, Any]) -> Any:
        """The real parts of a ball include its real points, so the domain is checked on them."""
        definition = unfold(term)
        on_the_axis = Evaluator({**self.values, name: z.real}, self.session)
        on_the_axis.value(term)
        if definition is None:
            raise _NotAnalytic
        return self._holomorphic(definition, name, z, known)


def _right_half(z: Any) -> Any:
    if z.real > 0:
        return z
    raise _NotAnalytic


def _primitive(name: str, z: Any) -> Any:
    if name in _ENTIRE:
        return getattr(z, name)()
    if name == "log":
        return _right_half(z).log()
    if name == "abs":
        return -z if z.real < 0 else _right_half(z)
    if (name == "atan" and abs(z.imag) < 1) or (name == "asin" and abs(z.real) < 1):
        return getattr(z, name)()
    raise _NotAnalytic
