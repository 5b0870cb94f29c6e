"""Exact points, and what is certainly true at one."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from .arrays.sorts import array, has_arrays
from .arrays.writing_out import Writer, writer_at
from .calculus_values import Resolver
from .context import context_of
from .definedness import conditions, smoothness
from .differentiation import derivative
from .evaluation import PRECISIONS, Evaluator, Undefined, Unknown, Value, precision
from .facts import holds
from .quadrature import IntegratingEvaluator
from .session import NotShown, Session
from .terms import (
    CALCULUS_OPS,
    ONE,
    RELATIONS,
    Term,
    add,
    all_of,
    cases,
    map_args,
    relation,
    rewrite,
    substitute,
)

Result = TypeVar("Result")


class Lambda(NamedTuple):
    """An instance of an unknown function. Its body has no other free variable and no unknown function."""

    parameters: tuple[str, ...]
    body: Term


@dataclass(frozen=True)
class Point:
    """Closed terms for the variables, and instances for the unknown functions."""

    values: Mapping[str, Term]
    functions: Mapping[str, Lambda] = field(default_factory=dict)

    def is_concrete(self, session: Session) -> bool:
        """Whether every value is a real number and every instance is a function on all the reals."""
        if any(value.free for value in self.values.values()):
            return False
        for parameters, body in self.functions.values():
            if len(set(parameters)) < len(parameters) or not body.free <= set(parameters):
                return False
        terms = (*self.values.values(), *(function.body for function in self.functions.values()))
        if any(term.is_formula or not term.ops.isdisjoint(("apply", "oo")) for term in terms):
            return False
        needs = [condition for term in terms for condition in conditions(term)]
        return not needs or holds(context_of(session, ()), *needs)

    def with_functions(self, term: Term) -> Term:
        return rewrite(term, self._instance) if self.functions and not term.ops.isdisjoint(_UNKNOWN) else term

    def _instance(self, node: Term) -> Term:
        if node.op not in _UNKNOWN or node.data[0] not in self.functions:
            return node
        parameters, body = self.functions[node.data[0]]
        if len(parameters) != len(node.args):
            raise NotShown
        if (node.op == "differentiable" or node.data.orders) and smoothness(body, frozenset(parameters)):
            raise NotShown
        if node.op == "differentiable":  # true, wherever its arguments are defined
            return relation(0 * add(*node.args), "=", 0)
        for parameter, order in zip(parameters, node.data.orders, strict=False):
            for _ in range(order):
                body = derivative(body, parameter)
        value = substitute(body, dict(zip(parameters, node.args, strict=True)))
        needs = [condition for arg in node.args for condition in conditions(arg)]
        return cases((value, all_of(*needs))) if needs else value  # a body may ignore an undefined argument

    def closed(self, term: Term) -> Term:
        return substitute(self.with_functions(term), self.values)


_UNKNOWN = ("apply", "differentiable")


def _with_shapes(term: Term) -> Term:
    """The value of a function is a number, unless it is marked as an array."""
    if term.op == "array" and term.args[0].op == "apply":
        return term.with_args((map_args(term.args[0], _with_shapes), *term.args[1:]))
    new = map_args(term, _with_shapes) if "apply" in term.ops else term
    return array(new, ONE) if term.op == "apply" and not term.data.indexed else new


class Inspector:
    """Answers about one point. A careful one also resolves calculus there, and settles ties by proof."""

    def __init__(self, session: Session, point: Point, *, careful: bool) -> None:
        self.session, self.point, self.careful = session, point, careful
        self._evaluators: dict[int, Evaluator] = {}
        self._writer: Writer | None = None

    def written_out(self, term: Term) -> Term:
        """A term with arrays as one without, at this point; an array as a `matrix` of its entries."""
        if not has_arrays(term):
            return term
        self._writer = self._writer or writer_at(self.session, self.point.values)
        if "apply" in term.ops:  # whatever its instance does with an array, it must give the right shape
            term = _with_shapes(term)
        return self._writer.term(self.point.with_functions(term))

    def _evaluator(self, bits: int) -> Evaluator:
        if bits not in self._evaluators:
            constants = Evaluator({}, self.session)
            values = {
                name: constants.value(value)
                for name, value in self.point.values.items()
                if not has_arrays(value)
            }
            self._evaluators[bits] = (IntegratingEvaluator if self.careful else Evaluator)(
                values, self.session
            )
        return self._evaluators[bits]

    def _prepared(self, term: Term) -> Term:
        term = self.written_out(term)
        if self.careful and not term.ops.isdisjoint(CALCULUS_OPS):
            return Resolver().resolve(context_of(self.session, ()), self.point.closed(term))
        return self.point.with_functions(term)

    def _ask(self, term: Term, question: Callable[[Evaluator, Term], Result]) -> Result:
        """Raises Undefined, or Unknown once the highest precision has failed."""
        try:
            term = self._prepared(term)
        except NotShown:
            raise Unknown from None
        for bits in PRECISIONS if self.careful else PRECISIONS[:2]:
            self.session.spend(1 + term.size * (1 + bits // 1024) // 4)
            try:
                with precision(bits):
                    return question(self._evaluator(bits), term)
            except Unknown:
                continue
        raise Unknown

    def _by_proof(self, *formulas: Term) -> bool:
        if not self.careful:
            return False
        try:
            closed = [
                Resolver().resolve(context_of(self.session, ()), self.point.closed(self.written_out(f)))
                for f in formulas
            ]
        except NotShown:
            return False
        return not any(f.free or "apply" in f.ops for f in closed) and holds(
            context_of(self.session, ()), *closed
        )

    def is_true(self, formula: Term) -> bool | None:
        """True if it is defined and true here, False if it is not, and None if neither was shown."""
        try:
            return self._ask(formula, Evaluator.truth)
        except Undefined:
            return False
        except Unknown:
            return self._by_proof(formula) or None

    def is_defined(self, formula: Term) -> bool | None:
        needs = conditions(formula)
        if not needs:
            return True
        if formula.op not in RELATIONS or has_arrays(formula):
            return self.is_true(all_of(*needs))
        try:
            return all(self._ask(side, Evaluator.is_defined) for side in formula.args)
        except Undefined:
            return False
        except Unknown:
            return self._by_proof(*needs) or None

    def value(self, term: Term, digits: int) -> Value | None:
        """A rational, or a ball with that many correct digits if they can be had."""
        found = None

        def accurate(evaluator: Evaluator, prepared: Term) -> None:
            nonlocal found
            found = evaluator.value(prepared)
            if hasattr(found, "rel_accuracy_bits") and found.rel_accuracy_bits() < digits * 10 / 3 + 4:
                raise Unknown

        with suppress(Undefined, Unknown):
            self._ask(term, accurate)
        return found
