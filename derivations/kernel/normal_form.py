"""Terms as rational functions in generators, under a context's facts. Zero proves an equality; nothing else
about a normal form proves anything.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from . import exponentials, sign_lemmas, sums_products, trigonometry
from .definedness import is_finite_fold
from .evaluation import ALLOWED, NEGATIVE, POSITIVE, constant_value
from .forms import Choices, Parts
from .functions import FUNCTIONS, exp, log, unfold
from .propositions import Atom, Proposition, Sign, formula_of, junction, negation
from .ring import Generator, Ratio, Restart, Ring
from .session import NotShown, TooLarge
from .signs import Signs, flipped
from .terms import (
    ARRAY_OPS,
    ONE,
    PI,
    RELATIONS,
    SCOPES,
    SYNTAX_OPS,
    TRUE,
    TWO,
    ZERO,
    Term,
    branches,
    call,
    cases,
    is_integer,
    num,
    relation,
    rewrite,
    substitute,
    var,
)

_LONGEST_SHIFT = 40
_LONGEST_NUMERIC_SHIFT = 3000


class Normalizer:
    """`constrained` holds the variables that the context's facts may be about."""

    def __init__(
        self,
        ring: Ring,
        choices: Choices,
        constrained: frozenset[str],
        summands: Callable[[Term], Parts],
    ) -> None:
        self.ring, self.choices, self.constrained, self.summands = ring, choices, constrained, summands
        self.signs = Signs(ring, lambda polynomial: sign_lemmas.same_sign(self, polynomial))
        self.known: dict[Term, Ratio] = {}

    def ratio(self, term: Term) -> Ratio:
        found = self.known.get(term)
        if found is None:
            self.ring.session.spend(1)
            found = self.known[term] = self._compute(term)
        return found

    def _compute(self, term: Term) -> Ratio:
        op, args, ring = term.op, term.args, self.ring
        if op == "num":
            return ring.number(term.data)
        if op == "var":
            solved = self.choices.solved.get(term.data)
            return self.opaque(term, "var") if solved is None else self.ratio(solved)
        if op in ("add", "mul", "named"):
            total = self.ratio(args[0])
            for arg in args[1:]:
                total = total + self.ratio(arg) if op == "add" else total * self.ratio(arg)
            return total
        if op == "neg":
            return -self.ratio(args[0])
        if op == "div":
            return self.ratio(args[0]) / self.ratio(args[1])
        if op == "pow":
            return self._power(term)
        if op == "call":
            return self._call(term)
        if op == "apply":
            arguments = tuple(map(self.ratio, args))
            key = (term.data, *(argument.key for argument in arguments))
            return ring.find(key) or ring.adjoin(
                key, Generator("apply", term.with_args(map(ring.term, arguments)), arguments, term.data)
            )
        if op == "cases":
            return self._cases(branches(term))
        if is_finite_fold(term):
            return sums_products.fold(self, term)
        if op == "oo" or op in SYNTAX_OPS or term.is_formula or not term.ops.isdisjoint(ARRAY_OPS):
            raise NotShown
        return self.opaque(term)

    def opaque(self, term: Term, kind: str = "opaque") -> Ratio:
        key = canonical(term)
        return self.ring.find(key) or self.ring.adjoin(key, Generator(kind, term))

    def primitive(self, name: str, argument: Ratio) -> Ratio:
        """The generator for a function's value, with no rewriting."""
        key = (name, argument.key)
        found = self.ring.find(key)
        if found is None:
            term = call(name, self.ring.term(argument))
            generator = Generator("call", term, (argument,), name, FUNCTIONS[name].integer_valued)
            found = self.ring.adjoin(key, generator, (2, argument.top**2) if name == "abs" else None)
        return found

    def _power(self, term: Term) -> Ratio:
        if term.args[1] == TWO and term.args[0].op == "call" and term.args[0].data == "sqrt":
            return self.ratio(term.args[0].args[0])
        base, exponent = map(self.ratio, term.args)
        value = exponent.constant
        with suppress(TooLarge):
            if value is not None and value.q == 1:
                return base ** int(value.p)
            if value is not None and value.q <= exponentials.FINEST_ROOT:
                return exponentials.magnitude_power(
                    self, base, value
                )  # the base is >= 0 where this is defined
        if self.signs.quick_ratio(base) == POSITIVE:
            with suppress(TooLarge):
                return exponentials.exponential(self, exponent * exponentials.logarithm(self, base))
        elif value is None or value.q > exponentials.FINEST_ROOT:
            b, e = term.args
            by_sign = cases(
                (exp(e * log(b)), relation(b, ">", 0)),
                (exp(e * log(-b)) * call("cos", PI * e), relation(b, "<", 0)),  # where e is an integer
                (ONE, relation(e, "=", 0)),
                (ZERO, TRUE),
            )
            return self.ratio(by_sign)
        self.ring.session.remark("a power is too large to expand")
        return self.opaque(self.ring.term(base) ** self.ring.term(exponent))

    def _call(self, term: Term) -> Ratio:
        function = FUNCTIONS[term.data]
        if function.definition:
            if function.arity == 2:  # a definition may tell cases apart by a literal argument
                term = term.with_args(self.ring.term(self.ratio(arg)) for arg in term.args)
            definition = unfold(term)
            return self.opaque(term) if definition is None else self.ratio(definition)
        if function.name == "atan" and (angle := trigonometry.principal_angle(self, term.args[0])):
            return angle
        argument = self.ratio(term.args[0])
        if function.name == "exp":
            return exponentials.exponential(self, argument)
        if function.name == "log":
            return exponentials.logarithm(self, argument)
        if function.name == "abs":
            return exponentials.magnitude_power(self, argument, fmpq(1))
        if function.name in ("cos", "sin"):
            return trigonometry.cosine_and_sine(self, argument)[function.name == "sin"]
        return self._tabled(function.name, argument)

    def _tabled(self, name: str, argument: Ratio) -> Ratio:
        function, value = FUNCTIONS[name], argument.constant
        if function.odd and not argument.top.is_zero() and argument.top.leading_coefficient() < 0:
            return -self._tabled(name, -argument)
        if value is not None and num(value) in function.values:
            return self.ratio(function.values[num(value)])
        if function.inverse and argument.bottom.is_one():
            inner = self.ring.as_generator(argument.top)
            if inner and inner.is_call(function.inverse):
                return inner.args[0]
        if function.exact and function.ball and value is not None:
            return self.ring.number(function.ball(value))
        if name == "floor" and argument.bottom.is_one():
            whole = self._whole_part(argument)
            if not whole.top.is_zero():
                return whole + self._tabled(name, argument - whole)
        if function.recurrence:
            return self._shifted(name, argument)
        return self.primitive(name, argument)

    def _whole_part(self, argument: Ratio) -> Ratio:
        ring, whole = self.ring, self.ring.number(0)
        for coefficient, monomial in ring.monomials(argument.top):
            if ring.is_integer(monomial):
                whole += ring.whole(monomial * coefficient.floor())
        return whole

    def _shifted(self, name: str, argument: Ratio) -> Ratio:
        """Use the recurrence to reach one argument for all that differ by small integers.

        Symbolic arguments only move up, since moving down could meet a pole.
        """
        ring, recurrence = self.ring, FUNCTIONS[name].recurrence
        offset = next((c for c, piece in ring.pieces(argument) if piece.constant is not None), fmpq(0))
        if argument.constant is not None:
            steps = 1 - int(offset.ceil())
            steps = steps if abs(steps) <= _LONGEST_NUMERIC_SHIFT else 0
        else:
            family = (name, ring.term(argument - ring.number(offset)), offset - offset.floor())
            steps = int((self.choices.shifts.setdefault(family, offset) - offset).p)
            if -_LONGEST_SHIFT <= steps < 0:
                self.choices.shifts[family] = offset
                raise Restart
            steps = steps if abs(steps) <= _LONGEST_SHIFT else 0
        if steps == 0 or recurrence is None:
            return self.primitive(name, argument)
        value = self._tabled(name, argument + ring.number(steps))
        for shift in reversed(range(steps)) if steps > 0 else range(steps, 0):
            factor, addend = map(self.ratio, recurrence(ring.term(argument + ring.number(shift))))
            value = factor * value + addend if steps > 0 else (value - addend) / factor
        return value

    def _cases(self, remaining: list[tuple[Term, Term]]) -> Ratio:
        if len(remaining) <= 1:  # where the term is defined, the last branch is the only one left
            return self.ratio(remaining[0][0] if remaining else ZERO)
        (value, condition), *rest = remaining
        test = self.signs.simplified(self.proposition(condition))
        if test is True or (test is not False and self.signs.entails(test)):
            return self.ratio(value)
        if test is False or self.signs.entails(negation(test)):
            return self._cases(rest)
        ring, chosen, other = self.ring, self.ratio(value), self._cases(rest)
        if chosen.key == other.key:
            return chosen
        term = cases((ring.term(chosen), formula_of(test, ring)), (ring.term(other), TRUE))
        integer = all(part.bottom.is_one() and ring.is_integer(part.top) for part in (chosen, other))
        return ring.find(term) or ring.adjoin(term, Generator("choice", term, (chosen, other), test, integer))

    def proposition(self, formula: Term) -> Proposition:
        op, args = formula.op, formula.args
        if op in RELATIONS:
            return self._sign_of(self.ratio(args[0]) - self.ratio(args[1]), ALLOWED[op])
        if op in ("and", "or"):
            return junction(op == "and", map(self.proposition, args))
        if op == "not":
            return negation(self.proposition(args[0]))
        if op in ("implies", "iff"):
            left, right = map(self.proposition, args)
            if self._alike(left, right):
                return True
            forwards = junction(False, (negation(left), right))
            return (
                forwards
                if op == "implies"
                else junction(True, (forwards, junction(False, (left, negation(right)))))
            )
        if op in ("true", "false"):
            return op == "true"
        if op == "integer":
            return self._integrality(self.ratio(args[0]))
        if op == "differentiable":
            return Atom(formula.with_args(self.ring.term(self.ratio(arg)) for arg in args), True)
        return Atom(canonical(formula), True)

    def _alike(self, left: Proposition, right: Proposition) -> bool:
        """Whether both allow the same signs to one polynomial, up to a constant factor."""
        if not (isinstance(left, Sign) and isinstance(right, Sign)):
            return False
        scale = left.polynomial.leading_coefficient() / right.polynomial.leading_coefficient()
        signs = right.signs if scale > 0 else flipped(right.signs)
        return left.signs == signs and bool(left.polynomial == right.polynomial * scale)

    def _sign_of(self, ratio: Ratio, signs: int) -> Proposition:
        polynomial = ratio.top
        if signs != flipped(signs) and not ratio.bottom.is_one():
            below = self.signs.quick(ratio.bottom)
            if below & NEGATIVE:
                polynomial = self.ring.times(polynomial, ratio.bottom) if below & POSITIVE else -polynomial
        if polynomial.is_constant():
            return bool(self.signs.quick(polynomial) & signs)
        return Sign(polynomial, signs)

    def _integrality(self, ratio: Ratio) -> Proposition:
        if ratio.bottom.is_one():
            ratio -= self._whole_part(ratio)
        if ratio.constant is not None:
            return not ratio.constant
        term = self.ring.term(ratio)
        if not term.free:
            value = constant_value(term, self.ring.session)
            if value is not None and not isinstance(value, fmpq) and not value.contains_integer():
                return False
        return Atom(is_integer(term), True)


def canonical(term: Term) -> Term:
    """The term with its bound variables named by depth, so that renaming them makes no difference."""
    if term.ops.isdisjoint(SCOPES):
        return term

    def rename(node: Term) -> Term:
        if node.op not in SCOPES:
            return node
        scope, name = SCOPES[node.op], f"#{node.depth}"
        while name in node.free:
            name += "#"
        inside = (substitute(arg, {node.data: var(name)}) for arg in node.args[:scope])
        return Term(node.op, (*inside, *node.args[scope:]), name)

    return rewrite(term, rename)
