"""Expectations as weighted sums over any finite number of outcomes.

That loses nothing. By Richter's theorem, finitely many integrable functions have the same expectations under
some distribution on finitely many of the possible outcomes. Apply it to one stage after the other: to the
functions' conditional expectations given the first, and then to each of the finitely many laws that remain.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, product
from math import inf

from ..kernel import (
    ONE,
    PROBABILITY_OPS,
    RELATIONS,
    SCOPES,
    TRUE,
    TWO,
    ZERO,
    Head,
    Point,
    Term,
    all_of,
    any_of,
    apply,
    bind,
    branches,
    cases,
    conditions,
    conjuncts,
    indicator,
    is_integer,
    map_args,
    matrices,
    moment_parts,
    mul,
    num,
    range_of,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ..notation import to_text
from .model import Model, Roles, Unsupported, bare_names, symbols_of
from .outcomes import COUNT, Space, Stage

_MOST_SHOWN = 64


def _is_internal(name: str) -> bool:
    return name.startswith(("outcome#", "weight#"))


@dataclass
class Mixture(Model):
    stages: Sequence[Stage] = ()
    values: dict[Term, Term] = field(default_factory=dict)  # each random symbol, as written and at an outcome

    def distribution(self, point: Point) -> dict[str, Term | list[Term]]:
        count, names = point.values[COUNT.data], [stage.outcome.data for stage in self.stages]
        if count.op != "num" or int(count.data.p) ** len(names) > _MOST_SHOWN:
            return {}
        numbers = product(map(num, range(1, int(count.data.p) + 1)), repeat=len(names))
        outcomes = [dict(zip(names, each, strict=True)) for each in numbers]
        chance = mul(*(stage.weight / stage.total(stage.weight) for stage in self.stages))
        shown = {to_text(symbol): value for symbol, value in self._entries(point)} | {
            "with probabilities": chance
        }
        found: dict[str, Term | list[Term]] = {
            label: [point.closed(substitute(value, outcome)) for outcome in outcomes]
            for label, value in shown.items()
        }
        if claimed := self.claim.free.intersection(names):
            here = (all(outcome[name] == point.values[name] for name in claimed) for outcome in outcomes)
            found["failing in outcome"] = num(list(here).index(True) + 1)
        return found

    def _entries(self, point: Point) -> Iterator[tuple[Term, Term]]:
        """A family is shown at the indices that its table has, or else at the first ones."""
        for symbol, value in sorted(self.values.items(), key=lambda pair: to_text(pair[0])):
            if (
                not {part.data.name for part in subterms(value) if part.op == "apply"}
                <= point.functions.keys()
            ):
                continue
            table = point.functions[value.data.name].body if symbol.args else ONE
            rows = [conjuncts(place) for _, place in branches(table)[:-1]] if table.op == "cases" else []
            places = [tuple(each.args[1] for each in row[: len(symbol.args)]) for row in rows]
            for place in dict.fromkeys(places or product((ONE, num(2)), repeat=len(symbol.args))):
                yield symbol.with_args(place), value.with_args((*place, *value.args[len(place) :]))

    def varies(self, term: Term) -> bool:
        return any(map(_is_internal, term.free))

    def as_written(self, condition: Term) -> Term | None:
        def plain(node: Term) -> Term:
            if node.op == "forall" and _is_internal(node.data) and range_of(node):
                return node.args[0].args[1]
            if node.op == "apply" and node.data.name in self.random:
                own = [arg for arg in node.args if not any(map(_is_internal, arg.free))]
                return node.with_args(own) if own else var(node.data.name)
            return node

        found = rewrite(condition, plain)
        return None if _is_total_weight(found) or found == is_integer(COUNT) else super().as_written(found)


def _is_total_weight(condition: Term) -> bool:
    """Whether it only says that the weights of a stage do not add up to 0."""
    body = condition.args[0].args[0] if condition.op == "!=" and condition.args[0].op == "sum" else condition
    return body.op == "apply" and _is_internal(body.data.name)


def _indicator(event: Term) -> Term:
    """As a polynomial in the indicators of its parts, if those are defined everywhere."""
    if event.op == "not":
        return 1 - _indicator(event.args[0])
    if event.op not in ("and", "or") or any(map(conditions, event.args)):
        return indicator(event)
    parts = map(_indicator, event.args)
    return mul(*parts) if event.op == "and" else 1 - mul(*(1 - part for part in parts))


def _conditioned_on(node: Term, roles: Roles) -> frozenset[str]:
    return bare_names(moment_parts(node)[1]) - roles.events


class _Translation:
    def __init__(self, roles: Roles, nodes: Sequence[Term], stated: Sequence[Term]) -> None:
        self.roles, self.values = roles, dict[Term, Term]()
        self.sizes: dict[str, tuple[Term, ...]] = {}  # of the arrays that have been met
        conditions = [_conditioned_on(node, roles) for node in nodes]
        self.formulas = self._formulas(stated, frozenset().union(*conditions, *roles.independent))
        drawn = roles.random - self.formulas.keys()
        self.space = Space(drawn, conditions, roles.independent)
        # Second moments need no more of independence than zero covariances, and one stage is far cheaper.
        if drawn - self.space.independent and all(self._degree(node) <= 2 for node in nodes):
            self.space = Space(drawn, conditions, ())

    def _degree(self, term: Term) -> float:
        """As a polynomial in the variables that are drawn; of a moment, that of what it averages."""
        if term.op in PROBABILITY_OPS:
            operands, given = moment_parts(term)
            degree = sum(map(self._degree, operands)) * (2 if term.op == "variance" else 1)
            return degree if given == TRUE and term.op != "prob" else inf
        if term.op == "var":
            return (
                self._degree(self.formulas[term.data])
                if term.data in self.formulas
                else term.data in self.roles.random
            )
        degrees = [0 if arg.op in PROBABILITY_OPS else self._degree(arg) for arg in term.args]
        if term.op in ("add", "neg", "mul"):
            return sum(degrees) if term.op == "mul" else max(degrees)
        if term.op == "pow" and term.args[1] == TWO:
            return 2 * degrees[0]
        if term.op == "div" and not degrees[1]:
            return degrees[0]
        return inf if any(degrees) or (term.op == "apply" and term.data.name in self.roles.random) else 0

    def _formulas(self, stated: Sequence[Term], drawn: frozenset[str]) -> dict[str, Term]:
        """The variables that an equation gives in terms of others. They need not be drawn."""
        found: dict[str, Term] = {}
        for left, right in (part.args for part in stated if part.op == "="):
            is_new = left.op == "var" and left.data in self.roles.random - drawn - found.keys()
            if (
                is_new
                and right.ops.isdisjoint(SCOPES)
                and left.data not in right.free.union(*(f.free for f in found.values()))
            ):
                found[left.data] = right
        return found

    def __call__(self, term: Term, bound: frozenset[str] = frozenset()) -> Term:
        """The term at an outcome."""
        if term.op == "var" and term.data in self.roles.random - bound:
            if term.data in self.formulas:
                value = self(self.formulas[term.data])
                if (value.free | self.formulas[term.data].free) & bound:
                    raise Unsupported(f"{term.data} is given by a name that is also bound where it is used")
                return self.values.setdefault(term, value)
            return self._drawn(term, term.data, ())
        if term.op in PROBABILITY_OPS:
            return Term("named", (self._moment(term, bound),), term)
        if term.op == "array":
            self.sizes[matrices.name_of(term.args[0])] = term.args[1:]
        scope = SCOPES.get(term.op, 0)
        args = [
            self(arg, bound | {term.data} if place < scope else bound) for place, arg in enumerate(term.args)
        ]
        if term.op == "apply" and term.data.name in self.roles.random:
            if any(term.data.orders):
                raise Unsupported(f"the random function {term.data.name} cannot yet be differentiated")
            return self._drawn(term.with_args(ONE for _ in args), term.data.name, args)
        return term.with_args(args)

    def _drawn(self, symbol: Term, name: str, indices: Sequence[Term]) -> Term:
        value = apply(Head(name, indexed=True), *indices, *self.space.stage_of(name).arguments)
        self.values.setdefault(symbol, value.with_args((*symbol.args, *value.args[len(indices) :])))
        return value

    def _event(self, event: Term, bound: frozenset[str]) -> Term:
        if event.op == "var":
            return relation(self(event, bound), ">", 0)
        if event.op in (*RELATIONS, "integer"):
            return self(event, bound)
        return map_args(event, lambda part: self._event(part, bound))

    def _moment(self, node: Term, bound: frozenset[str]) -> Term:
        (operands, given), known = moment_parts(node), _conditioned_on(node, self.roles)
        written = all_of(*(part for part in conjuncts(given) if part.op != "var" or part.data not in known))
        event = self._event(written, bound)

        def mean(body: Term) -> Term:
            if event == TRUE:
                return self.space.mean(body, known)
            label = Term("prob", (written, all_of(*map(var, sorted(known)))))
            chance = Term("named", (self.space.mean(_indicator(event), known),), label)
            within = cases((body, event), (ZERO, TRUE)) if conditions(body) else body * _indicator(event)
            return self.space.mean(within, known) / chance

        if node.op == "prob":
            return mean(_indicator(self._event(operands[0], bound)))
        bodies = [self(operand, bound) for operand in operands]
        if node.op == "expect":
            return mean(bodies[0])
        if event != TRUE:  # within the mean, the outer event would be asked of the inner one again
            return mean(mul(bodies[0], bodies[-1])) - mean(bodies[0]) * mean(bodies[-1])
        first, last = (body - mean(body) for body in (bodies[0], bodies[-1]))
        return mean(first**2 if first == last else first * last)

    def is_random(self, translated: Term) -> bool:
        return any(map(_is_internal, translated.free))

    def constant(self, name: str) -> Iterator[Term]:
        for symbol, value in list(self.values.items()):
            if symbols_of(symbol) == {name} or (symbol.op == "apply" and symbol.data.name == name):
                indices = [var(f"index#{place}") for place in range(len(symbol.args))]
                general = value.with_args((*indices, *value.args[len(indices) :])) if indices else value
                general = matrices.array(general, *self.sizes[name]) if name in self.sizes else general
                first = substitute(general, {stage.outcome.data: ONE for stage in self.space.stages})
                formula = self.space.everywhere(relation(general, "=", first))
                for index in indices:
                    formula = bind("forall", index.data, formula)
                yield formula


def _almost_surely(translate: _Translation, claim: Term) -> tuple[Term, list[Term]]:
    """The claim at any one outcome, and the assumptions that this adds.

    "X > 0 or X <= 0" is about one outcome and "X > 0 => E[X] > 0" about all, so few connectives are clear.
    """
    translated = translate(claim)
    if not translate.is_random(translated):
        return translated, []
    if claim.op == "implies" and not translate.is_random(translated.args[1]):
        _check_plain(translate, claim.args[0])
        return translated.with_args((translate.space.everywhere(translated.args[0]), translated.args[1])), []
    _check_plain(translate, claim)
    outcomes = [stage.outcome for stage in translate.space.stages if stage.outcome.data in translated.free]
    ranges = ((is_integer(each), relation(ONE, "<=", each), relation(each, "<=", COUNT)) for each in outcomes)
    return translated, [part for each in ranges for part in each]


def _check_plain(translate: _Translation, formula: Term) -> None:
    for link in conjuncts(formula):
        if (
            link.op not in ("=", "<", "<=", ">", ">=")
            and link.ops & PROBABILITY_OPS
            and translate.is_random(translate(link))
        ):
            raise Unsupported(
                f"'{to_text(link)[:60]}' is random, "
                "and may be meant outcome by outcome or of the variables as wholes; "
                "state equations and inequalities one by one, and premises in assume"
            )


def mix(claim: Term, stated: Sequence[Term], nodes: Sequence[Term], roles: Roles) -> Mixture:
    if roles.densities:
        raise Unsupported("a density cannot yet stand in one claim with an expectation or with independence")
    translate = _Translation(roles, nodes, stated)
    space = translate.space
    goal, premises = _almost_surely(translate, claim)
    for part in stated:
        if part.op != "forall":
            _check_plain(translate, part)
        is_used = (
            part.op == "="
            and part.args[0].op == "var"
            and translate.formulas.get(part.args[0].data) == part.args[1]
        )
        if not is_used or conditions(translate(part)):
            premises.append(space.everywhere(translate(part)))
    existing = [node for node in nodes if node.op != "prob" and symbols_of(node) & roles.random]
    unexpressed = [group for group in roles.independent if not set(group) <= space.independent]
    # Of independence that the stages do not express, a proof has only this.
    for group in unexpressed:
        names = [var(name) for name in group if var(name) in translate.values and name not in roles.events]
        names = [name for name in names if name.data not in translate.sizes]
        premises += (relation(translate(Term("covariance", pair)), "=", 0) for pair in combinations(names, 2))
        existing += (Term("expect", (name,)) for name in names)
    concrete = [formula for name in sorted(roles.doubtful) for formula in translate.constant(name)]
    # In a counterexample, those that vary are all independent by their stages, or there is only one.
    for group in unexpressed:
        varying = [space.independent] if space.independent.intersection(group) else [{each} for each in group]
        options = (
            (f for name in group if name not in own for f in translate.constant(name)) for own in varying
        )
        concrete += conjuncts(any_of(*(all_of(*each) for each in options)))
    for stage in space.observed:
        if any(symbol.args and symbol.data.name in stage.names for symbol in translate.values):
            raise Unsupported("a whole family of variables cannot yet be conditioned on")
        value = translate(var(name := min(stage.names)))
        if name in translate.sizes:
            value = Term("norm", (matrices.array(value, *translate.sizes[name]),)) ** 2
        concrete.append(space.told_apart(stage, value))
    return Mixture(
        goal,
        [*space.premises(), *premises],
        concrete,
        list(dict.fromkeys(existing)),
        roles.random,
        space.stages,
        translate.values,
    )
