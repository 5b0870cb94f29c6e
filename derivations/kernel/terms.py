"""Terms and formulas: immutable trees that are never simplified as they are built.

| op | data | args |
|---|---|---|
| num, var | fmpq, name | |
| pi, oo, true, false | | |
| add, mul | | two or more operands |
| neg, div, pow | | operands |
| call | a name in `functions.FUNCTIONS` | arguments |
| apply | `Head` of an unknown function or indexed variable | arguments |
| cases | | value, condition, value, condition, ...; undefined where no condition holds |
| named | the term to display | the value that it stands for |
| diff, antiderivative | bound name | body, the point at which it is taken |
| integral, sum, product | bound name | body, lower, upper |
| limit | bound name | body, point, side (-1, 0 for both, or 1) |
| prob | | event, given; an event is a formula in which a bare variable may stand as an atom |
| expect, variance, covariance | | operands, and then what is given, if anything; see `moment_parts` |
| partial | | body, the entry of an indexed variable by which it is differentiated |
| = != < <= > >= | | left, right |
| and, or, not, implies, iff | | formulas |
| integer | | a term whose value is an integer |
| exists | | a derivative, integral, sum, product or limit that has a finite value |
| differentiable | (function name, order) | the point |
| forall | bound name | formula; see `for_all` for one with a range |
| declare | the word, such as "random" | the names as variables; for "array" one name and then its sizes |
| lambda | bound name | body, domain; what an extremum in a document is taken of |
| argmin | bound name | objective, domain, the formula that describes its minimisers |
| infimum | bound name | objective, domain, value, whether it is attained (true or false) |
| entry | | an array and its indices, of which `every` stands for a whole row or column |
| inner | | two arrays |

`arrays/sorts.py` has the other ops of `ARRAY_OPS`. As they are read, those may still lack their sizes.

The ops of `SYNTAX_OPS` get their meaning in `elaboration/` and `probability/`. The kernel judges no claim
that still has one.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from threading import RLock
from typing import Any, NamedTuple
from weakref import ref

from flint import fmpq

RELATIONS = ("=", "!=", "<", "<=", ">", ">=")
CONNECTIVES = ("and", "or", "not", "implies", "iff")
FORMULA_OPS = frozenset(
    (*RELATIONS, *CONNECTIVES, "true", "false", "integer", "exists", "differentiable", "forall")
) | {"argmin", "infimum", "declare", "definite"}
OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
DERIVATIVE_OPS = frozenset(("diff", "gradient", "hessian"))
CALCULUS_OPS = DERIVATIVE_OPS | {"antiderivative", "integral", "sum", "product", "limit"}
ARRAY_OPS = frozenset((
    "array", "matrix", "identity", "ones", "basis", "matmul", "transpose", "inverse", "det", "trace", "norm",
    "diag", "gradient", "hessian", "definite", "entry", "every", "inner",
))  # fmt: skip
PROBABILITY_OPS = frozenset(("prob", "expect", "variance", "covariance"))
SYNTAX_OPS = PROBABILITY_OPS | {"partial", "declare", "antiderivative", "entry", "every", "inner", "lambda"}
# For each binder, how many leading arguments lie in the scope of its variable.
SCOPES = {**dict.fromkeys(CALCULUS_OPS, 1), "forall": 1, "argmin": 3, "infimum": 2, "lambda": 2}

_NOTHING: frozenset[str] = frozenset()
_SWEPT_AFTER = 20_000  # new terms


class Head(NamedTuple):
    """An unknown function. `orders` counts its derivatives in each argument, and is empty for none."""

    name: str
    orders: tuple[int, ...] = ()
    indexed: bool = False


class _Table:
    """The terms that exist. A WeakValueDictionary would run Python code for each one that is freed."""

    def __init__(self) -> None:
        self.entries: dict[Hashable, ref[Term]] = {}
        self._lock, self._limit = RLock(), _SWEPT_AFTER

    def add(self, key: Hashable, term: Term) -> Term:
        with self._lock:  # another thread may have made the same term
            if (entry := self.entries.get(key)) and (known := entry()) is not None:
                return known
            self.entries[key] = ref(term)
            if len(self.entries) > self._limit:
                self._sweep()
        return term

    def _sweep(self) -> None:
        """The latest first, since the key of a term that is gone still holds its parts."""
        keys = list(self.entries)
        while keys:
            if self.entries[key := keys.pop()]() is None:
                del self.entries[key]
        self._limit = 2 * len(self.entries) + _SWEPT_AFTER


_TERMS = _Table()


class Term:
    """A node. `free` holds its free variables, `ops` every op in it, and `size` counts nodes as a tree.

    Equal terms are one object, so comparing or hashing a term does not walk through it.
    """

    __slots__ = ("__weakref__", "args", "data", "depth", "free", "op", "ops", "size")
    op: str
    args: tuple[Term, ...]
    data: Any
    free: frozenset[str]
    ops: frozenset[str]
    size: int
    depth: int

    def __new__(cls, op: str, args: tuple[Term, ...] = (), data: Any = None) -> Term:
        key = op, args, (int(data.p), int(data.q)) if op == "num" else data
        if (entry := _TERMS.entries.get(key)) and (known := entry()) is not None:
            return known
        self = super().__new__(cls)
        free = frozenset((data,)) if op == "var" else _NOTHING
        ops, size, depth = args[0].ops if args else _NOTHING, 1, 0
        scope = SCOPES.get(op, 0)
        for index, arg in enumerate(args):  # a set that gains nothing is shared
            own = arg.free - {data} if index < scope else arg.free
            if not own <= free:
                free = free | own if free else own
            if not arg.ops <= ops:
                ops |= arg.ops
            size += arg.size
            if arg.depth > depth:
                depth = arg.depth
        if op not in ops:
            ops |= {op}
        self.op, self.args, self.data = op, args, data
        self.free, self.ops, self.size, self.depth = free, ops, size, depth + 1
        return _TERMS.add(key, self)

    def __repr__(self) -> str:
        if self.op in ("num", "var"):
            return str(self.data)
        parts = ([] if self.data is None else [self.data]) + list(self.args)
        return f"{self.op}({', '.join(map(str, parts))})"

    def __reduce__(self) -> tuple[Any, ...]:
        if self.op == "num":
            return num, (int(self.data.p), int(self.data.q))
        return Term, (self.op, self.args, self.data)

    def __add__(self, other: Term | int) -> Term:
        return Term("add", (self, _term(other)))

    def __radd__(self, other: int) -> Term:
        return num(other) + self

    def __sub__(self, other: Term | int) -> Term:
        return self + -_term(other)

    def __rsub__(self, other: int) -> Term:
        return num(other) - self

    def __mul__(self, other: Term | int) -> Term:
        return Term("mul", (self, _term(other)))

    def __rmul__(self, other: int) -> Term:
        return num(other) * self

    def __truediv__(self, other: Term | int) -> Term:
        return Term("div", (self, _term(other)))

    def __rtruediv__(self, other: int) -> Term:
        return num(other) / self

    def __pow__(self, other: Term | int) -> Term:
        return Term("pow", (self, _term(other)))

    def __neg__(self) -> Term:
        return Term("neg", (self,))

    @property
    def is_formula(self) -> bool:
        return self.op in FORMULA_OPS

    def with_args(self, args: Iterable[Term]) -> Term:
        new = tuple(args)
        return self if new == self.args else Term(self.op, new, self.data)


def _term(value: Term | int) -> Term:
    return value if isinstance(value, Term) else num(value)


def num(value: int | fmpq, denominator: int = 1) -> Term:
    return Term("num", (), fmpq(value) / denominator)


def var(name: str) -> Term:
    return Term("var", (), name)


ZERO, ONE, TWO, HALF, MINUS_ONE = num(0), num(1), num(2), num(1, 2), num(-1)
PI, INFINITY, TRUE, FALSE = Term("pi"), Term("oo"), Term("true"), Term("false")
MINUS_INFINITY = -INFINITY
UNDEFINED = Term("cases")


def add(*terms: Term) -> Term:
    return Term("add", terms) if len(terms) > 1 else terms[0] if terms else ZERO


def mul(*terms: Term) -> Term:
    return Term("mul", terms) if len(terms) > 1 else terms[0] if terms else ONE


def call(name: str, *args: Term) -> Term:
    return Term("call", args, name)


def apply(head: Head, *args: Term) -> Term:
    return Term("apply", args, head)


def cases(*branches: tuple[Term, Term]) -> Term:
    """The value of the first (value, condition) pair whose condition holds."""
    return Term("cases", tuple(part for branch in branches for part in branch))


def branches(term: Term) -> list[tuple[Term, Term]]:
    return list(zip(term.args[::2], term.args[1::2], strict=True))


def indicator(condition: Term) -> Term:
    return cases((ONE, condition), (ZERO, TRUE))


def bind(op: str, name: str, *args: Term) -> Term:
    return Term(op, args, name)


def diff(body: Term, name: str) -> Term:
    return bind("diff", name, body, var(name))


def relation(left: Term | int, op: str, right: Term | int) -> Term:
    return Term(op, (_term(left), _term(right)))


def is_integer(term: Term) -> Term:
    return Term("integer", (term,))


def all_of(*formulas: Term) -> Term:
    return Term("and", formulas) if len(formulas) > 1 else formulas[0] if formulas else TRUE


def any_of(*formulas: Term) -> Term:
    return Term("or", formulas) if len(formulas) > 1 else formulas[0] if formulas else FALSE


def implies(premise: Term, conclusion: Term) -> Term:
    return Term("implies", (premise, conclusion))


def iff(left: Term, right: Term) -> Term:
    return Term("iff", (left, right))


def for_all(name: str, lower: Term, upper: Term, formula: Term) -> Term:
    """That the formula is true at each integer of a range. The name must not be free in the bounds."""
    index = var(name)
    within = all_of(is_integer(index), relation(lower, "<=", index), relation(index, "<=", upper))
    return bind("forall", name, implies(within, formula))


def range_of(formula: Term) -> tuple[Term, Term] | None:
    """The bounds of a formula that `for_all` built."""
    if formula.op != "forall" or formula.args[0].op != "implies":
        return None
    within, conclusion = formula.args[0].args
    if [part.op for part in within.args] != ["integer", "<=", "<="]:
        return None
    lower, upper = within.args[1].args[0], within.args[2].args[1]
    is_fixed = formula.data not in lower.free | upper.free
    return (lower, upper) if is_fixed and formula == for_all(formula.data, lower, upper, conclusion) else None


def at_its_point(term: Term, derivative: Term) -> Term:
    """With the point of a derivative in the place of its variable."""
    name, point = derivative.data, derivative.args[1]
    return term if point.op == "array" and point.args[0] == var(name) else substitute(term, {name: point})


def moment_parts(node: Term) -> tuple[tuple[Term, ...], Term]:
    """The operands of a probability or a moment, and what it is given: TRUE if nothing."""
    count = 2 if node.op == "covariance" else 1
    return node.args[:count], node.args[count] if len(node.args) > count else TRUE


def negate(formula: Term) -> Term:
    """The negation, pushed inwards where that leaves it defined at the same points."""
    if formula.op in OPPOSITE:
        return Term(OPPOSITE[formula.op], formula.args)
    if formula.op in ("and", "or"):
        return Term("or" if formula.op == "and" else "and", tuple(map(negate, formula.args)))
    if formula.op == "not":
        return formula.args[0]
    return {TRUE: FALSE, FALSE: TRUE}.get(formula) or Term("not", (formula,))


def conjuncts(formula: Term) -> list[Term]:
    if formula.op == "and":
        return [part for arg in formula.args for part in conjuncts(arg)]
    return [] if formula.op == "true" else [formula]


def subterms(term: Term, *, inside_binders: bool = True) -> Iterator[Term]:
    """Each distinct subterm once, inner ones first."""
    found: dict[Term, None] = {}
    _gather(term, found, {} if inside_binders else SCOPES)
    return iter(found)


def _gather(node: Term, found: dict[Term, None], skipped: Mapping[str, int]) -> None:
    for arg in node.args[skipped.get(node.op, 0) :] if skipped else node.args:
        if arg not in found:
            _gather(arg, found, skipped)
    found[node] = None


def fresh_name(stem: str, taken: Iterable[str]) -> str:
    used = set(taken)
    while stem in used:
        stem += "_"
    return stem


def rename_bound(binder: Term, taken: Iterable[str]) -> Term:
    """The same binder, with a variable that is neither in `taken` nor free in the binder."""
    name = fresh_name(binder.data, {*taken, *binder.free})
    if name == binder.data:
        return binder
    scope = SCOPES[binder.op]
    inside = (substitute(arg, {binder.data: var(name)}) for arg in binder.args[:scope])
    return bind(binder.op, name, *inside, *binder.args[scope:])


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free variables, all at once, renaming bound ones that would capture."""
    return _substitute(term, values, {})


def _substitute(node: Term, values: Mapping[str, Term], done: dict[Term, Term]) -> Term:
    if node.free.isdisjoint(values):
        return node
    if node.op == "var":
        return values[node.data]
    if node not in done and node.op in SCOPES:
        done[node] = _substitute_binder(node, values)
    elif node not in done:
        done[node] = node.with_args([_substitute(arg, values, done) for arg in node.args])
    return done[node]


def _substitute_binder(binder: Term, values: Mapping[str, Term]) -> Term:
    scope = SCOPES[binder.op]
    inner = {name: value for name, value in values.items() if name != binder.data and name in binder.free}
    incoming = {name for value in inner.values() for name in value.free}
    if binder.data in incoming:
        binder = rename_bound(binder, incoming)
    return binder.with_args(
        substitute(arg, inner if index < scope else values) for index, arg in enumerate(binder.args)
    )


def map_args(term: Term, change: Callable[[Term], Term]) -> Term:
    return term.with_args(map(change, term.args)) if term.args else term


def rewrite(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply `rule` to every node, inner ones first. The rule must not bring in variables that are bound."""
    done: dict[Term, Term] = {}
    for node in subterms(term):
        done[node] = rule(node.with_args(map(done.__getitem__, node.args)) if node.args else node)
    return done[term]


def replace(term: Term, old: Term, new: Term) -> Term:
    """Replace a subterm wherever it stands outside the scope of a binder."""
    if term == old:
        return new
    if term.size <= old.size:
        return term
    scope = SCOPES.get(term.op, 0)
    return term.with_args((*term.args[:scope], *(replace(arg, old, new) for arg in term.args[scope:])))
