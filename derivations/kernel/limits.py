"""Limits, read off asymptotic expansions."""

from __future__ import annotations

from math import factorial

from .context import Context
from .definedness import conditions, is_infinite, literal, own_conditions, smoothness
from .differentiation import derivative
from .evaluation import ALLOWED, NEGATIVE, NIL, POSITIVE, Undefined
from .expansions import UNIT, Algebra, Expansion, TooFewTerms, X, as_scale, decide, sign_of
from .functions import FUNCTIONS, U, exp, log, sqrt, unfold
from .session import NotShown
from .terms import (
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    RELATIONS,
    UNDEFINED,
    ZERO,
    Term,
    branches,
    call,
    is_integer,
    num,
    substitute,
    var,
)

_LENGTHS = (2, 4, 9)


class OutsideDomain(NotShown):
    """The function is undefined all along the approach."""


def require(context: Context, *terms: Term) -> None:
    """Raise Undefined if a term is undefined throughout the context, and Undetermined if that varies."""
    for term in terms:
        for condition in conditions(term):
            if not decide(context, condition):
                raise Undefined


class _Expander(Algebra):
    def __init__(self, context: Context, length: int, name: str, *, at_integers: bool) -> None:
        super().__init__(context, length)
        self.name, self.at_integers = name, at_integers
        self._known: dict[Term, Expansion] = {}

    def expand(self, term: Term) -> Expansion:
        """Succeeds only if the term is defined for all large x."""
        if term not in self._known:
            self._known[term] = self._compute(term)
        return self._known[term]

    def _compute(self, term: Term) -> Expansion:
        op, args = term.op, term.args
        if self.name not in term.free:
            require(self.context, term)
            return self.constant(term)
        if op == "var":
            return Expansion(((X, ONE),))
        if op in ("add", "named"):
            return self.add(*map(self.expand, args))
        if op == "neg":
            return self.times(self.expand(args[0]), MINUS_ONE)
        if op == "mul":
            product = self.expand(args[0])
            for arg in args[1:]:
                product = self.multiply(product, self.expand(arg))
            return product
        if op == "div":
            return self.multiply(self.expand(args[0]), self.expand(args[1] ** MINUS_ONE))
        if op == "pow":
            return self._power(*args)
        if op == "call":
            return self._call(term)
        if op == "cases":
            for value, condition in branches(term):
                if self.eventually(condition):
                    return self.expand(value)
            raise OutsideDomain
        raise NotShown

    def sign(self, term: Term) -> int:
        return self.led(self.expand(term))[0]

    def eventually(self, formula: Term) -> bool:
        """The one truth value that the formula has for all large x."""
        op, args = formula.op, formula.args
        if self.name not in formula.free:
            if not all(decide(self.context, condition) for condition in conditions(formula)):
                raise NotShown  # another part of a connective might still settle it
            return decide(self.context, formula)
        if op in RELATIONS:
            return bool(ALLOWED[op] & (NIL, POSITIVE, NEGATIVE)[self.sign(args[0] - args[1])])
        if op in ("and", "or"):
            try:
                return (all if op == "and" else any)(map(self.eventually, args))
            except (OutsideDomain, Undefined):
                raise NotShown from None
        if op == "not":
            return not self.eventually(args[0])
        if op == "integer":  # what tends to a constant without being constant is at last no integer
            growing, _, rest = self.parts(self.expand(args[0]))
            if not growing.terms and self.is_small(rest) and self.led(rest)[0]:
                return False
        raise NotShown

    def _power(self, base: Term, exponent: Term) -> Expansion:
        value = literal(exponent)
        whole = value is not None and value.q == 1
        if value is not None and whole and 0 <= value <= 8:
            product, factor = self.constant(ONE), self.expand(base)
            for _ in range(int(value.p)):
                product = self.multiply(product, factor)
            return product
        self.expand(exponent)
        sign, led = self.led(self.expand(base))
        if sign == 0:
            exponent_sign = self.sign(exponent)
            if exponent_sign < 0:
                raise OutsideDomain
            return self.constant(ZERO if exponent_sign else ONE)
        if sign < 0 and not whole:
            if self.at_integers:
                return Expansion((), self.expand((-base) ** exponent).size)
            if self.name in exponent.free:
                raise NotShown
            if not decide(self.context, is_integer(exponent)):
                raise OutsideDomain
        if self.name in exponent.free:
            return self.expand(exp(exponent * log(base)))
        coefficients = [ONE]
        for j in range(self.length):
            coefficients.append(self._tidy([coefficients[-1] * (exponent - j) / (j + 1)]))
        scale, constant = led.terms[0]
        series = self.taylor(coefficients, self.relative_rest(led))
        return self.times(series, constant**exponent, self.scale_power(scale, exponent))

    def _call(self, term: Term) -> Expansion:
        function = FUNCTIONS[term.data]
        for arg in term.args:
            self.expand(arg)
        if function.domain and not all(map(self.eventually, own_conditions(term))):
            raise OutsideDomain
        if function.definition:
            definition = unfold(term)
            if definition is None:
                raise NotShown
            return self.expand(definition)
        (u,) = term.args
        if function.name == "exp":
            return self._exp(self.expand(u))
        if function.name == "log":
            return self._log(self.led(self.expand(u))[1])
        if function.name == "abs":
            return self._abs(self.expand(u))
        if function.name == "asin":  # this form also holds at the ends of the domain
            return self.expand(2 * call("atan", u / (1 + sqrt(1 - u**2))))
        return self._tabled(function.name, u)

    def _exp(self, argument: Expansion) -> Expansion:
        growing, constant, rest = self.parts(argument)
        if rest.size is not None and self.compare(rest.size, UNIT) == 0:
            return Expansion((), growing.terms)
        series = self.taylor([num(1, factorial(j)) for j in range(self.length + 1)], rest)
        return self.times(series, exp(constant), growing.terms)

    def _log(self, led: Expansion) -> Expansion:
        scale, constant = led.terms[0]
        coefficients = [log(constant), *(num((-1) ** j, j + 1) for j in range(self.length))]
        of_scale = self.build((as_scale(atom), factor) for atom, factor in scale)
        return self.add(of_scale, self.taylor(coefficients, self.relative_rest(led)))

    def _abs(self, argument: Expansion) -> Expansion:
        return self.times(argument, num(self.led(argument)[0])) if argument.terms else argument

    def _tabled(self, name: str, u: Term) -> Expansion:
        function = FUNCTIONS[name]
        growing, centre, rest = self.parts(self.expand(u))
        direction = self.led(growing)[0]
        if direction > 0 and function.at_infinity:
            main, error = function.at_infinity(u)
            return self.add(self.expand(main), Expansion((), self.expand(error).size))
        if direction < 0 and function.odd:
            return self.expand(-call(name, -u))
        if direction or not self.is_small(rest):
            if function.range.lower is None or function.range.upper is None:
                raise NotShown if direction else TooFewTerms
            return Expansion((), UNIT)
        analytic = smoothness(call(name, U), frozenset(U.free))
        if all(decide(self.context, substitute(condition, {"u": centre})) for condition in analytic):
            return self.taylor(self._taylor_coefficients(name, centre), rest)
        value = literal(centre)
        if name == "floor":
            return self.constant(centre - 1 if self.led(rest)[0] < 0 else centre)
        if function.recurrence and value is not None and -20 < value <= 0:
            factor, addend = function.recurrence(u)
            return self.expand(factor * call(name, u + 1) + addend)
        raise NotShown

    def _taylor_coefficients(self, name: str, centre: Term) -> list[Term]:
        found: list[Term] = []
        current = call(name, U)
        while len(found) <= self.length and "cases" not in current.ops and current.size < 2000:
            found.append(substitute(current, {"u": centre}) / factorial(len(found)))
            current = derivative(current, "u")
        return found

    def limit(self, term: Term) -> Term:
        growing, constant, rest = self.parts(self.expand(term))
        if direction := self.led(growing)[0]:
            return INFINITY if direction > 0 else MINUS_INFINITY
        if not self.is_small(rest):
            raise TooFewTerms
        return constant


def _approach(context: Context, term: Term, name: str, point: Term, side: int) -> Term:
    """The term in a variable that tends to +oo. `name` is free in neither the context nor the point."""
    x = var(name)
    if name in context.free or name in point.free:
        raise NotShown
    if is_infinite(point):
        return term if point == INFINITY else substitute(term, {name: -x})
    require(context, point)
    return substitute(term, {name: point + side / x})


def one_sided_limit(
    context: Context, body: Term, name: str, point: Term, side: int, *, at_integers: bool = False
) -> Term:
    """A constant that is defined throughout the context, or +oo or -oo.

    With `at_integers`, it is the limit of a sequence that is known to be defined at all large integers.
    """
    body = _approach(context, body, name, point, side)
    for length in _LENGTHS:
        try:
            return _Expander(context, length, name, at_integers=at_integers).limit(body)
        except TooFewTerms:
            continue
    raise NotShown


def limit(context: Context, body: Term, name: str, point: Term, side: int) -> Term:
    """As `one_sided_limit`, but side 0 asks for both sides, and gives UNDEFINED if they differ."""
    if side or is_infinite(point):
        return one_sided_limit(context, body, name, point, side)
    right, left = (one_sided_limit(context, body, name, point, each) for each in (1, -1))
    if is_infinite(right) or is_infinite(left):
        return right if right == left else UNDEFINED
    return UNDEFINED if sign_of(context, context.simplify(right - left)) else right
