"""sympy objects as terms, node by node and without any further evaluation."""

from collections.abc import Callable, Iterator, Mapping, Set
from contextlib import suppress
from typing import Any

import sympy
from mpmath import libmp
from sympy.core.function import AppliedUndef

from .. import kernel
from ..errors import InputError
from ..kernel import PROBABILITY_OPS, TRUE, Head, Term, bind, cases, exp, relation, sqrt, var
from . import build, numerals
from .latex import looks_like_latex, read_latex
from .limits import (
    MAX_DEPTH,
    MAX_DIGITS,
    MAX_FLOAT_DIGITS,
    MAX_NAMES,
    TOO_DEEP,
    TOO_MANY_DIGITS,
    TOO_MANY_NAMES,
    within_limits,
)
from .names import KNOWN_FUNCTIONS, canonical_name, is_probability_name
from .reading import Reading
from .shapes import variable_names
from .sympy_matrices import read_matrix_node
from .sympy_premises import premises, real_facts
from .text_reader import read_text
from .text_tokens import tokenize

_CONSTANTS = {
    type(sympy.pi): kernel.PI,
    type(sympy.E): exp(kernel.ONE),
    type(sympy.oo): kernel.INFINITY,
    type(-sympy.oo): kernel.MINUS_INFINITY,
    type(sympy.true): TRUE,
    type(sympy.false): kernel.FALSE,
    type(sympy.EulerGamma): -kernel.call("digamma", kernel.ONE),
    type(sympy.GoldenRatio): (1 + sqrt(kernel.num(5))) / 2,
}
_RELATIONS = {sympy.Eq: "=", sympy.Ne: "!=", sympy.Lt: "<", sympy.Le: "<=", sympy.Gt: ">", sympy.Ge: ">="}
_CONNECTIVES = {sympy.And: "and", sympy.Or: "or", sympy.Not: "not", sympy.Implies: "implies"}
_RANGED = {sympy.Integral: "integral", sympy.Sum: "sum", sympy.Product: "product"}
_FUNCTIONS = {
    getattr(sympy, function.sympy): function for function in KNOWN_FUNCTIONS.values() if function.sympy
}
_SIDES = {"+": 1, "-": -1, "+-": 0}
_NOT_REAL = (type(sympy.I), type(sympy.zoo), type(sympy.nan))


def from_sympy(expr: Any, dummy_name: Callable[[Any], str] | None = None) -> Reading:
    """The term of a sympy object, and the premises of its free Symbols.

    `dummy_name` names the Dummies, where they are shared with other formulas.
    """
    try:
        return _SympyReader(expr, dummy_name or DummyNames([expr])).read()
    except RecursionError:
        raise InputError(TOO_DEEP) from None


def symbols_by_name(*exprs: Any) -> dict[str, Any]:
    """The Symbols of sympy objects under the names that they have in terms, for `to_sympy`."""
    symbols = (node for expr in exprs for node in _nodes(expr) if type(node) is sympy.Symbol)
    return {_symbol_name(symbol.name): symbol for symbol in symbols}


class DummyNames:
    """Gives each Dummy a name that nothing else in the sources has: its own, if that is free."""

    def __init__(self, sources: list[Any]) -> None:
        self.sources = sources  # the owner may add to them
        self.names: dict[Any, str] = {}
        self._searched = 0
        self._taken: set[str] = set()
        self._in_doubt = False  # whether there is a text whose names are not known

    def __call__(self, dummy: Any) -> str:
        if dummy not in self.names:
            for source in _leaves(self.sources[self._searched :]):
                try:
                    self._taken.update(_names_in(source))
                except InputError:
                    self._in_doubt = True
            self._searched = len(self.sources)
            name = _symbol_name(dummy.name) + "_" * (self._in_doubt or is_probability_name(dummy.name))
            self.names[dummy] = kernel.fresh_name(name, self._taken)
            self._taken.add(self.names[dummy])
        return self.names[dummy]

    def check(self, source: Any) -> None:
        """A source that was not known when a Dummy got its name may have that name too."""
        shared: set[str] = set()
        with suppress(InputError):
            shared = set(_names_in(source)).intersection(self.names.values())
        if shared:
            raise InputError(f"{min(shared)} is the name of both a Dummy and another variable; rename one")


def _leaves(pending: list[Any]) -> Iterator[Any]:
    """What nested lists, tuples, sets and dicts hold."""
    seen = set()
    while pending:
        item = pending.pop()
        if not isinstance(item, list | tuple | Set | Mapping):
            yield item
        elif id(item) not in seen:
            seen.add(id(item))
            pending += [*item, *item.values()] if isinstance(item, Mapping) else item


def _names_in(source: Any) -> Iterator[str]:
    """Every name that a source may use, apart from those of its Dummies."""
    if not isinstance(source, str):
        for node in _nodes(source):
            if isinstance(node, AppliedUndef):
                yield _symbol_name(node.func.__name__)
            elif type(node) is sympy.Symbol:
                yield from (
                    _names_in(node.name) if is_probability_name(node.name) else [_symbol_name(node.name)]
                )
    elif looks_like_latex(source):
        term = read_latex(source)
        yield from variable_names(term)
        yield from (part.data.name for part in kernel.subterms(term) if part.op == "apply")
    else:
        yield from (token.strip("'\"") for token in tokenize(source))


def _nodes(expr: Any) -> Iterator[Any]:
    """Each node once, without recursion: the tree may be too deep, or share its branches."""
    seen, pending = set(), [expr]
    while pending:
        node = pending.pop()
        if id(node) not in seen and isinstance(node, sympy.Basic):
            seen.add(id(node))
            yield node
            pending.extend(reversed(node.args))


def _symbol_name(written: str) -> str:
    """The name under which text refers to the same variable."""
    try:
        if not looks_like_latex(written) and "^" not in written:
            return canonical_name(written)
        term = read_latex(written)
    except InputError:
        return written
    return term.data if term.op == "var" else written


def _float(value: Any) -> Term:
    _, _, exponent, bits = value._mpf_
    if abs(exponent + bits) > 4 * MAX_DIGITS:
        raise InputError(TOO_MANY_DIGITS)
    literal = libmp.to_str(value._mpf_, MAX_FLOAT_DIGITS)
    if libmp.from_str(literal, value._prec, libmp.round_nearest) != value._mpf_:
        raise numerals.inexact(libmp.to_str(value._mpf_, 17))
    return numerals.decimal(literal)


class _SympyReader:
    def __init__(self, root: Any, dummy_name: Callable[[Any], str]) -> None:
        self.root = root
        self.done: dict[int, tuple[Any, Term]] = {}  # holding each node keeps its id from being reused
        self.symbols: dict[Term, Any] = {}
        self.dummy_name = dummy_name
        self.shapes: dict[str, tuple[int, bool]] = {}
        self.ranged_indices: set[str] = set()
        self.arrays: dict[Term, None] = {}  # the declarations of the MatrixSymbols
        self.nesting = 0

    def read(self) -> Reading:
        term = self.term(self.root)
        if ranged := sorted(self.ranged_indices & term.free):
            raise InputError(f"the free index {ranged[0]} has a range; use a Symbol and assume its bounds")
        found, sizes = list(self.arrays), kernel.all_of(*self.arrays).free
        for subject, symbol in self.symbols.items():
            facts = real_facts(symbol.name, symbol.assumptions0)
            # A bound symbol ranges over what its binder says, whatever it assumes.
            if subject.free <= term.free | sizes:
                found += premises(subject, facts)
            elif facts and subject.op != "var":
                raise InputError(f"{symbol.name} depends on a bound variable, so it cannot have assumptions")
        return Reading(term, tuple(found))

    def term(self, node: Any) -> Term:
        if id(node) not in self.done:
            self.nesting += 1
            if self.nesting > 2 * MAX_DEPTH:
                raise InputError(TOO_DEEP)
            self.done[id(node)] = node, within_limits(self.convert(node))
            self.nesting -= 1
        return self.done[id(node)][1]

    def expression(self, node: Any) -> Term:
        term = self.term(node)
        if term.is_formula:
            raise InputError("a condition stands where a value is needed; use a Piecewise for 0 or 1")
        return term

    def formula(self, node: Any) -> Term:
        term = self.term(node)
        if not term.is_formula:
            raise InputError("a value stands where a condition is needed; write a relation, such as x > 0")
        return term

    def convert(self, node: Any) -> Term:
        kind = type(node)
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if isinstance(node, sympy.Rational):
            return numerals.rational(int(node.p), int(node.q))
        if kind in _RELATIONS:
            return Term(_RELATIONS[kind], tuple(map(self.expression, node.args)))
        if kind in _CONNECTIVES:
            return Term(_CONNECTIVES[kind], tuple(map(self.formula, node.args)))
        if kind in _FUNCTIONS:
            return build.known_call(_FUNCTIONS[kind], kind.__name__, list(map(self.expression, node.args)))
        if kind in _RANGED:
            return self.ranged(_RANGED[kind], node)
        if isinstance(node, AppliedUndef):
            return self.unknown_function(node)
        if (array := read_matrix_node(node, self.expression)) is not None:
            return array
        method = getattr(self, f"read_{kind.__name__}", None)
        if method and kind is getattr(sympy, kind.__name__):
            converted: Term = method(node)
            return converted
        if kind in _NOT_REAL:
            raise InputError(f"sympy's {node} is not a real number; as text, a formula is kept as written")
        raise InputError(f"sympy's {kind.__name__} is not supported; write it with real scalar functions")

    def read_Float(self, node: Any) -> Term:
        return _float(node)

    def read_Symbol(self, node: Any) -> Term:
        if not is_probability_name(node.name):
            return self.register(var(_symbol_name(node.name)), node)
        term = read_text(node.name)
        if term.op not in PROBABILITY_OPS:
            raise InputError(f"the Symbol {node.name} must be named after one probability or expectation")
        return self.register(term, node)

    def read_MatrixSymbol(self, node: Any) -> Term:
        name, sizes = var(_symbol_name(node.name)), list(map(self.expression, node.shape))
        self.arrays[build.array(name, sizes[:1] if sizes[1] == kernel.ONE else sizes)] = None
        return name

    def read_Dummy(self, node: Any) -> Term:
        return self.register(var(self.dummy_name(node)), node)

    def register(self, term: Term, symbol: Any) -> Term:
        known = self.symbols.setdefault(term, symbol)
        if known != symbol and (term.op == "var" or known.assumptions0 != symbol.assumptions0):
            raise InputError(
                f"two different Symbols are both called {symbol.name}; create it once, with one set of "
                "assumptions"
            )
        if len(self.symbols) > MAX_NAMES:
            raise InputError(TOO_MANY_NAMES)
        return term

    def bound_name(self, node: Any, *, continuous: bool = False) -> str:
        term = self.term(node)
        if term.op != "var":
            raise InputError("only a plain Symbol can be differentiated by, summed over or integrated over")
        if continuous and node.is_integer:
            raise InputError(f"limits and integrals run over the reals, so {term.data} cannot be an integer")
        return str(term.data)

    def read_Idx(self, node: Any) -> Term:
        term = self.expression(node.label)
        if len(node.args) > 1:
            self.ranged_indices |= term.free
        return term

    def read_UnevaluatedExpr(self, node: Any) -> Term:
        return self.term(node.args[0])

    def read_Add(self, node: Any) -> Term:
        operands = list(map(self.expression, node.args))
        operands = [
            -kernel.num(-term.data) if term.op == "num" and term.data < 0 else term for term in operands
        ]
        return kernel.add(*sorted(operands, key=lambda term: term.op == "neg"))

    def read_Mul(self, node: Any) -> Term:
        """As sympy prints it: a sign, a numerator and a denominator."""
        above, below, negative = [], [], False
        for factor in map(self.expression, node.args):
            if factor.op == "num":
                negative ^= factor.data < 0
                above.append(kernel.num(abs(factor.data.p)))
                below.append(kernel.num(factor.data.q))
            elif factor.op == "div" and factor.args[0] == kernel.ONE:
                below.append(factor.args[1])
            else:
                above.append(factor)
        numerator, denominator = (
            kernel.mul(*(f for f in part if f != kernel.ONE)) for part in (above, below)
        )
        quotient = numerator if denominator == kernel.ONE else numerator / denominator
        return -quotient if negative else quotient

    def read_Pow(self, node: Any) -> Term:
        base, exponent = map(self.expression, node.args)
        if node.args[0] is sympy.E:
            return exp(exponent)
        inverted = exponent.op == "num" and exponent.data < 0
        if inverted:
            exponent = kernel.num(-exponent.data)
        power = base if exponent == kernel.ONE else sqrt(base) if exponent == kernel.HALF else base**exponent
        return 1 / power if inverted else power

    def read_polygamma(self, node: Any) -> Term:
        return build.polygamma(*map(self.expression, node.args))

    def read_Piecewise(self, node: Any) -> Term:
        return cases(*[(self.expression(piece.expr), self.formula(piece.cond)) for piece in node.args])

    def read_Heaviside(self, node: Any) -> Term:
        argument = self.expression(node.args[0])
        pieces = [(kernel.ONE, relation(argument, ">", 0)), (kernel.ZERO, relation(argument, "<", 0))]
        if node.args[1] is not sympy.nan:
            pieces.append((self.expression(node.args[1]), TRUE))
        return cases(*pieces)

    def read_KroneckerDelta(self, node: Any) -> Term:
        if len(node.args) != 2:
            raise InputError("a KroneckerDelta with a range is not supported; leave the range out")
        return kernel.indicator(Term("=", tuple(map(self.expression, node.args))))

    def read_Equivalent(self, node: Any) -> Term:
        return build.equivalence(list(map(self.formula, node.args)))

    def read_ITE(self, node: Any) -> Term:
        condition, then, otherwise = map(self.formula, node.args)
        return kernel.any_of(
            kernel.all_of(condition, then), kernel.all_of(kernel.negate(condition), otherwise)
        )

    def read_Contains(self, node: Any) -> Term:
        element, container = self.expression(node.args[0]), node.args[1]
        if container is sympy.Integers:
            return kernel.is_integer(element)
        if container is sympy.Naturals or container is sympy.Naturals0:
            least = int(container is sympy.Naturals)
            return kernel.all_of(kernel.is_integer(element), relation(element, ">=", least))
        if isinstance(container, sympy.FiniteSet):
            return build.in_set(element, map(self.expression, container.args))
        if isinstance(container, sympy.Interval):
            lower, upper = self.expression(container.start), self.expression(container.end)
            return build.in_interval(element, lower, upper, container.left_open, container.right_open)
        raise InputError("Contains is supported for Integers, Naturals, a FiniteSet and an Interval")

    def unknown_function(self, node: Any) -> Term:
        name = _symbol_name(node.func.__name__)
        if name in KNOWN_FUNCTIONS:
            raise InputError(
                f"the undefined Function {name} has the name of a known function; rename it, or give the "
                "formula as text to use the known one"
            )
        return self.application(Head(name), node.args, dict(node.func.default_assumptions))

    def read_Indexed(self, node: Any) -> Term:
        if not isinstance(node.base, sympy.IndexedBase) or not node.base.label.is_Symbol:
            raise InputError("only an IndexedBase with a plain name can be indexed")
        label = node.base.label
        head = Head(self.dummy_name(label) if label.is_Dummy else _symbol_name(label.name), indexed=True)
        return self.application(head, node.indices, node.base.assumptions0)

    def application(self, head: Head, args: Any, assumptions: dict[str, Any]) -> Term:
        if real_facts(head.name, {fact: value for fact, value in assumptions.items() if value is not None}):
            raise InputError(f"{head.name} cannot carry assumptions; state them for the values that are used")
        return build.application(head, list(map(self.expression, args)), self.shapes)

    def read_Derivative(self, node: Any) -> Term:
        body = self.expression(node.expr)
        for variable, count in node.variable_count:
            by = self.term(variable) if isinstance(variable, sympy.Indexed) else self.bound_name(variable)
            body = build.derivative(body, by, build.derivative_order(self.term(count)))
        return body

    def read_Subs(self, node: Any) -> Term:
        names, points = map(self.bound_name, node.variables), map(self.expression, node.point)
        values = dict(zip(names, points, strict=True))
        # sympy substitutes one after the other, and only then is that the same as all at once.
        if any(not point.free.isdisjoint(values.keys() - {name}) for name, point in values.items()):
            raise InputError("in a Subs with several variables, no point may hold another of them; nest them")
        return build.evaluated_at(self.expression(node.expr), values)

    def ranged(self, op: str, node: Any) -> Term:
        body = self.expression(node.function)
        for variable, *bounds in node.limits:
            name = self.bound_name(variable, continuous=op == "integral")
            ends = list(map(self.expression, bounds))
            if len(ends) == 2:
                body = within_limits(bind(op, name, body, *ends))
            elif op == "integral":
                body = within_limits(bind("antiderivative", name, body, *(ends or [var(name)])))
            else:
                raise InputError(f"a {op} needs a lower and an upper bound")
        return body

    def read_Limit(self, node: Any) -> Term:
        body, variable, point, side = node.args
        name = self.bound_name(variable, continuous=True)
        return build.limit(self.expression(body), name, self.expression(point), _SIDES[str(side)])
