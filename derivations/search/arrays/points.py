"""Points with small exact arrays that meet a claim's assumptions.

Once the sizes are fixed, the unknowns get their values one after the other. Each assumption falls to the last
unknown in it, which takes a value from an equation, solves the linear ones, or is drawn until all hold.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice, product
from typing import NamedTuple

from flint import fmpq

from ...kernel import (
    FALSE,
    ONE,
    SCALAR,
    SCOPES,
    TRUE,
    Dimensions,
    Lambda,
    NotShown,
    Point,
    Problem,
    Term,
    add,
    all_of,
    cases,
    conjuncts,
    dimensions,
    has_arrays,
    matrices,
    num,
    range_of,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ...kernel.rules import Grid, Writer, differentiated, entries_of, matrix_of
from ..sampling import Sampler, truth
from .samples import MAKERS, NUMBERS, Draws, Maker, solution

LARGEST_SIZE = 4
BALANCED = -1  # in the place of a richness: families have the mean 0, and are uncorrelated
_LARGEST_DRAWN = 50_000  # entries
_SIGNS = ((1, 1, 1), (-1, 1, -1), (1, -1, -1), (-1, -1, 1))  # three columns of Hadamard's matrix
_MOST_SIZINGS, _LARGEST_SOLVED, _LONGEST_FAMILY = 400, 40, 64
_TRIES = 2 * len(MAKERS)


class _Unknown(NamedTuple):
    """A variable, or one member of a family."""

    name: str
    rows: int
    columns: int


def _value(grid: Grid) -> Term:
    matrix = matrix_of(grid)
    return matrix.args[0] if len(matrix.args) == 1 else matrix


def _size_names(terms: Sequence[Term]) -> list[str]:
    """The variables in sizes, and in the ends of ranges."""
    names: dict[str, None] = {}
    for term in terms:
        ends = (
            end
            for part in subterms(term)
            for end in (part.args[1:] if part.op in ("sum", "product") else range_of(part) or ())
        )
        names |= dict.fromkeys(
            name for each in (*matrices.sizes_in([term]), *ends) for name in sorted(each.free & term.free)
        )
    return list(names)


def _index_names(terms: Sequence[Term]) -> list[str]:
    """The variables that say which member or entry is meant."""
    places = (
        (term, index)
        for term in terms
        for part in subterms(term)
        for index in (
            part.args[:1]
            if part.op == "basis"
            else part.args
            if part.op == "apply" and part.data.indexed
            else ()
        )
    )
    return list(dict.fromkeys(name for term, index in places for name in sorted(index.free & term.free)))


class Points:
    """`wish` is a further condition, for which the variable `last` is solved."""

    def __init__(self, problem: Problem, wish: Term = TRUE, last: str = "") -> None:
        self.problem, self.session, self.draws, self.last = problem, problem.session, Draws(), last
        self.premises = [
            differentiated(self.session, part)[0]
            for each in (*problem.assumptions, *problem.concrete, wish)
            for part in conjuncts(each)
        ]
        self.terms = [problem.goal, *self.premises]
        self.sizes = _size_names(self.terms)
        self.indices = [name for name in _index_names(self.terms) if name not in self.sizes]
        self._suggested: dict[str, Term] | None = None

    def sizings(self) -> list[dict[str, int]]:
        """The sizes that the assumptions allow, the smallest first."""
        bounds = [each for each in self.premises if each.free <= set(self.sizes) and "apply" not in each.ops]
        options = []
        for name in self.sizes:
            own = [each for each in bounds if each.free == {name}]
            mentioned = (
                int(p.data.floor()) for each in own for p in subterms(each) if p.op == "num" and p.data < 2000
            )
            near = (each + step for each in mentioned for step in (0, 1, 2))
            values = [
                v
                for v in dict.fromkeys((*range(1, LARGEST_SIZE + 2), 0, *near))
                if self._allow(own, {name: v})
            ]
            options.append(values[: LARGEST_SIZE + (len(self.sizes) == 1) if len(self.sizes) <= 4 else 2])
        if len(options) > 8:
            choices: Iterable[Sequence[int]] = (
                [self.draws.random.choice(each[: 1 + turn]) for each in options]
                for turn in range(40 * all(options))
            )
        else:
            choices = product(*options)
        shared = [each for each in bounds if len(each.free) != 1]
        found = (dict(zip(self.sizes, choice, strict=True)) for choice in choices)
        return sorted(
            (each for each in found if self._allow(shared, each)),
            key=lambda each: sum(v**2 for v in each.values()),
        )[:_MOST_SIZINGS]

    def _allow(self, formulas: list[Term], values: dict[str, int]) -> bool:
        writer = Writer(self.session, {name: [[fmpq(value)]] for name, value in values.items()})
        return all(self.holds(writer, each) for each in formulas)

    def holds(self, writer: Writer, formula: Term) -> bool:
        """Whether it was not seen to fail."""
        try:
            written = writer.term(formula)
        except NotShown:
            return False
        return written == TRUE or (written != FALSE and truth(self.session, written, {}) is not False)

    def at(self, sizes: dict[str, int], richness: int) -> Point | None:
        self.draws.richness = max(richness, 0)
        fixed = dict(sizes)
        for name in self.indices:
            fixed[name] = self.draws.random.randint(
                1, max(1, self.draws.random.choice([*sizes.values()] or [2]))
            )
        with suppress(NotShown):
            return _Builder(self, fixed, is_balanced=richness == BALANCED).point()
        return None

    def suggested(self, name: str) -> Term | None:
        """A value for a number whose assumptions no simple one meets."""
        if self._suggested is None:
            context = self.problem.context.keeping(
                lambda each: not has_arrays(each) and "apply" not in each.ops
            )
            sampler = Sampler(context, ())
            self._suggested = next(iter(sampler.suggested(context)), None) or next(
                iter(sampler.simplest()), {}
            )
        return self._suggested.get(name)


class _Builder:
    """One try at a point with these sizes and indices."""

    def __init__(self, points: Points, fixed: dict[str, int], *, is_balanced: bool) -> None:
        self.is_balanced = is_balanced
        self.first_choices: dict[str, Grid] = {}
        self.huge: dict[str, Term] = {}
        self.points, self.session, self.draws = points, points.session, points.draws
        self.sorts, self.fixed = points.problem.sorts, {name: num(value) for name, value in fixed.items()}
        self.values: dict[str, Grid] = {name: [[fmpq(value)]] for name, value in fixed.items()}
        self.constants = Writer(self.session, dict(self.values))
        self.members: dict[tuple[str, tuple[Term, ...]], str] = {}
        self.functions = self._functions()

    def _functions(self) -> dict[str, Lambda]:
        """A quadratic for each unknown function."""
        found = {}
        for each in self.points.problem.unknown_functions:
            if not each.data.indexed and each.data.name not in found:
                names = [f"t{place + 1}" if len(each.args) > 1 else "t" for place in range(len(each.args))]
                squares = (
                    Term("norm", (var(name),)) ** 2
                    if has_arrays(arg) and dimensions(arg) != SCALAR
                    else var(name) ** 2
                    for name, arg in zip(names, each.args, strict=True)
                )
                body = self.draws.random.choice((1, 2, -1)[: 1 + self.draws.richness]) * add(*squares)
                if (shape := self.sorts[each.data.name]) != SCALAR:
                    start, slope = (_value(self.draws.plain(*map(self._whole, shape)).tolist()) for _ in "ab")
                    body = start + body * slope
                found[each.data.name] = Lambda(tuple(names), body)
        return found

    def _flat(self, term: Term) -> list[Term]:
        """With each member of a family as a variable of its own, and each `forall` written out."""
        term = Point({}, self.functions).with_functions(term)
        if term.ops.isdisjoint(("apply", "forall")):
            return [term]
        return conjuncts(rewrite(self._unrolled(substitute(term, self.fixed)), self._member))

    def _unrolled(self, term: Term) -> Term:
        if term.ops.isdisjoint(SCOPES):
            return term
        ends = term.args[1:] if term.op in ("sum", "product") and "apply" in term.ops else range_of(term)
        if ends is None and term.op != "forall":
            return term.with_args(map(self._unrolled, term.args))
        longest = max((int(each.data.p) for each in self.fixed.values()), default=2)
        first, last = (self._whole(end) for end in ends) if ends else (1, longest)
        if last - first > _LONGEST_FAMILY:
            raise NotShown
        body = term.args[0].args[1] if ends and term.op == "forall" else term.args[0]
        self.session.spend(body.size * max(1, last - first) // 4)
        items = [
            self._unrolled(substitute(body, {term.data: num(index)})) for index in range(first, last + 1)
        ]
        if term.op == "forall":
            kept = (
                item.args[1]
                if item.op == "implies"
                and not item.args[0].free
                and self.points.holds(self.constants, item.args[0])
                else item
                for item in items
            )
            return all_of(*kept)
        if not items:
            return matrices.zeros(dimensions(term)) if term.op == "sum" else ONE
        return items[0] if len(items) == 1 else Term("add" if term.op == "sum" else "mul", tuple(items))

    def _whole(self, term: Term) -> int:
        value = self.constants.number(term)
        if not isinstance(value, fmpq):
            raise NotShown
        return int(value.floor())

    def _member(self, node: Term) -> Term:
        if node.op != "apply":
            return node
        place = tuple(num(self._whole(arg)) for arg in node.args)
        return var(self.members.setdefault((node.data.name, place), f"member#{len(self.members)}"))

    def point(self) -> Point | None:
        problem = self.points.problem
        premises = [part for each in self.points.premises for part in self._flat(each)]
        if "apply" in problem.goal.ops:
            self._flat(problem.goal)
        shapes = {name: self.sorts[name] for name in sorted(problem.variables - self.values.keys())}
        shapes |= {variable: self.sorts[family] for (family, _), variable in self.members.items()}
        self.first_choices = self._balanced() if self.is_balanced else {}
        if not self._assign(shapes, premises):
            return None
        tables = {
            each.data.name: self._table(each) for each in problem.unknown_functions if each.data.indexed
        }
        values = {name: self.huge.get(name) or _value(self.values[name]) for name in problem.variables}
        return Point(values, self.functions | tables)

    def _balanced(self) -> dict[str, Grid]:
        """Each entry of the families of arrays takes one column of signs. Families of numbers are 1."""
        found, starts, used = {}, dict[str, int](), 0
        for (family, place), variable in self.members.items():
            rows, columns = map(self._whole, self.sorts[family])
            if self.sorts[family] == SCALAR:
                found[variable] = [[fmpq(1)]]
                continue
            if family not in starts:
                starts[family], used = used, used + rows * columns
            signs = cycle(_SIGNS[(self._whole(place[-1]) - 1) % len(_SIGNS)])
            entries = islice(map(fmpq, signs), starts[family], None)
            found[variable] = [list(islice(entries, columns)) for _ in range(rows)]
        return found

    def _table(self, member: Term) -> Lambda:
        name, arity = member.data.name, len(member.args)
        parameters = ("t",) if arity == 1 else tuple(f"t{place + 1}" for place in range(arity))
        rows = [
            (
                _value(self.values[variable]),
                all_of(*(relation(var(p), "=", at) for p, at in zip(parameters, place, strict=True))),
            )
            for (family, place), variable in self.members.items()
            if family == name
        ]
        if not rows:
            return Lambda(parameters, _value(self.draws.zero(*map(self._whole, self.sorts[name])).tolist()))
        return Lambda(parameters, cases(*rows, (rows[-1][0], TRUE)))

    def _order(self, names: list[str], premises: list[Term]) -> list[str]:
        """Those that an equation gives come last, each after what it is given by."""
        self.draws.random.shuffle(names)
        given: dict[str, frozenset[str]] = {}
        for premise in premises:
            for name, value in _definitions(premise):
                if name in names and name not in given and name not in value.free:
                    given[name] = value.free
                    break
        own = {name: sum(each.free - self.values.keys() == {name} for each in premises) for name in names}
        free = (name for name in names if name not in given)
        found = sorted(
            free, key=lambda name: (name == self.points.last, name not in self.first_choices, not own[name])
        )
        while given:
            ready = [name for name, needs in given.items() if needs.isdisjoint(given)] or [next(iter(given))]
            found += ready
            given = {name: needs for name, needs in given.items() if name not in ready}
        return found

    def _assign(self, shapes: dict[str, Dimensions], premises: list[Term]) -> bool:
        order = self._order(list(shapes), premises)
        place = {name: position for position, name in enumerate(order)}
        duties: dict[int, list[Term]] = {}
        for premise in premises:
            duties.setdefault(max((place.get(name, -1) for name in premise.free), default=-1), []).append(
                premise
            )
        if not all(self.points.holds(self.constants, each) for each in duties.get(-1, ())):
            return False
        for position, name in enumerate(order):
            unknown = _Unknown(name, *map(self._whole, shapes[name]))
            own, count = (
                sorted(duties.get(position, []), key=lambda each: each.size),
                unknown.rows * unknown.columns,
            )
            if (
                count > _LARGEST_DRAWN
                and name in self.sorts
                and not any(name in each.free for each in premises)
            ):
                self.huge[name] = substitute(matrices.zeros(shapes[name]), self.fixed)
                continue
            if count > _LARGEST_DRAWN:
                self.session.remark("an array is too large to try with numbers; give its size a name")
            if min(unknown[1:]) < 1 or count > _LARGEST_DRAWN:
                raise NotShown
            self.session.spend(1 + count // 8)
            fitting = (each for each in self._options(unknown, own) if self._meets(name, each, own))
            if (value := next(fitting, None)) is None:
                return False
            self.values[name] = value
        return True

    def _writer(self, name: str, value: Grid) -> Writer:
        return Writer(self.session, {**self.values, name: value})

    def _meets(self, name: str, value: Grid, premises: list[Term]) -> bool:
        writer = self._writer(name, value)
        return all(self.points.holds(writer, each) for each in premises)

    def _options(self, unknown: _Unknown, premises: list[Term]) -> Iterator[Grid]:
        name, rows, columns = unknown
        if (given := self._given(unknown, premises)) is not None:
            yield given
            return
        if name in self.first_choices:
            yield self.first_choices[name]
        is_number = self.sorts.get(name) == SCALAR or (
            rows == columns == 1 and self.draws.random.random() < 0.3
        )
        usual: Maker = Draws.number if is_number else Draws.plain
        if any(each.op == "definite" and each.args[0].args[:1] == (var(name),) for each in premises):
            usual = (
                Draws.definite
                if any(each.op == "definite" and each.data for each in premises)
                else Draws.gram
            )
        elif not is_number and self.draws.random.random() < 0.15 * (self.draws.richness > 0):
            usual = self.draws.random.choice(MAKERS)
        yield usual(self.draws, rows, columns).tolist()
        equations = [each for each in premises if each.op == "="]
        if equations and rows * columns <= _LARGEST_SOLVED:
            with suppress(NotShown):
                yield from self._solutions(unknown, equations)
        if rows == columns == 1:
            yield from ([[each]] for each in self.draws.random.sample(NUMBERS[:8], 8) + NUMBERS[8:])
            if is_number and (suggested := self.points.suggested(name)):
                yield self.constants.grid(suggested)
        else:
            yield usual(self.draws, rows, columns).tolist()
            makers = self.draws.random.sample(MAKERS[:-2], len(MAKERS) - 2) + list(MAKERS[-2:])
            yield from (make(self.draws, rows, columns).tolist() for make in makers)

    def _given(self, unknown: _Unknown, premises: list[Term]) -> Grid | None:
        """The value that an equation gives, or that equations give for each entry."""
        writer, entries = Writer(self.session, self.values), {}
        for premise in premises:
            for name, value in _definitions(premise, whole=True):
                if name == unknown.name and name not in value.free:
                    return writer.grid(value)
            for head, value in (premise.args, premise.args[::-1]) if premise.op == "=" else ():
                if _entry_of(head) == unknown.name and unknown.name not in value.free:
                    units = (part.args[0] for part in subterms(head) if part.op == "basis")
                    place = [self._whole(index) for index in units]
                    entries[place[0], place[-1] if len(head.args) == 3 else 1] = writer.number(value)
        places = (
            [[(i + 1, j + 1) for j in range(unknown.columns)] for i in range(unknown.rows)] if entries else []
        )
        is_complete = places and all(place in entries for row in places for place in row)
        return [[entries[place] for place in row] for row in places] if is_complete else None

    def _solutions(self, unknown: _Unknown, equations: list[Term]) -> Iterator[Grid]:
        """Equations that are linear in the unknown are known from their values at a few arrays."""
        name, rows, columns = unknown
        count = rows * columns

        def shaped(entries: Sequence[fmpq]) -> Grid:
            return [list(entries[start : start + columns]) for start in range(0, count, columns)]

        def residue(entries: Sequence[fmpq]) -> list[fmpq]:
            writer = self._writer(name, shaped(entries))
            found = list(entries_of(*(writer.grid(each.args[0] - each.args[1]) for each in equations)))
            if not all(isinstance(each, fmpq) for each in found):
                raise NotShown
            return found

        origin = self.draws.plain(count, 1).entries()
        base = residue(origin)
        slopes = []
        for place in range(count):
            moved = residue([each + (place == other) for other, each in enumerate(origin)])
            slopes.append([a - b for a, b in zip(moved, base, strict=True)])
        for _ in range(2):
            step = solution(slopes, [-each for each in base], self.draws.plain(count, 1).entries())
            if step is not None:
                yield shaped([a + b for a, b in zip(origin, step, strict=True)])


def _entry_of(term: Term) -> str | None:
    """The array variable of which the term is an entry."""
    inside = [each for each in term.args if "basis" not in each.ops] if term.op == "matmul" else []
    is_entry = len(inside) == 1 and inside[0].op == "array" and term.args[0].op == "transpose"
    return (
        inside[0].args[0].data
        if is_entry and inside[0].args[0].op == "var" and inside[0] == term.args[1]
        else None
    )


def _definitions(premise: Term, *, whole: bool = False) -> Iterator[tuple[str, Term]]:
    """The variable on one side of an equation, or unless `whole` its entry, with the other side."""
    for head, value in (premise.args, premise.args[::-1]) if premise.op == "=" else ():
        carrier = head.args[0] if head.op == "array" else head
        if name := carrier.data if carrier.op == "var" else None if whole else _entry_of(head):
            yield name, value
