"""Asks z3's nonlinear real arithmetic whether a proposition can hold together with a context's facts.

Generators become free variables, constrained only by true lemmas, so `unsat` is a proof and a model is no
more than a suggestion. No division reaches z3: each quotient is a guarded product.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from itertools import combinations
from typing import Any, NamedTuple, Protocol

from flint import fmpq, fmpz

from ..support.defaults import DEFAULT_BUDGET
from .evaluation import NEGATIVE, NIL, POSITIVE
from .functions import FUNCTIONS, U
from .propositions import RELATION_OF, Atom, Interval, Proposition, Sign
from .ring import Generator, Polynomial, Ratio, Ring
from .session import Session
from .terms import Term

# z3's resource units for each level of effort, under the default budget.
_RESOURCES = (0, 30_000, 400_000)
_RESOURCES_PER_WORK = 10
_SHARE_OF_TIME = 0.1
_LARGEST_DEGREE, _MOST_MONOMIALS, _MOST_BITS, _MOST_PAIRED = 48, 600, 5000, 12
_OPERATORS = {"add": "+", "mul": "*", "neg": "-", "implies": "=>", "!=": "distinct"}


class Knowledge(Protocol):
    """What holds at every point of a context."""

    ring: Ring
    facts: list[Proposition]

    def interval(self, generator: Generator) -> Interval: ...

    def lemmas_for(self, proposition: Proposition) -> list[Proposition]: ...


class Answer(NamedTuple):
    impossible: bool
    model: dict[int, fmpq] | None = None  # by generator index, and rounded where irrational


class _TooHard(Exception):
    """A polynomial is beyond the sizes that z3 handles within its resource limit."""


def _number(value: fmpq) -> str:
    if value.height_bits() > _MOST_BITS:
        raise _TooHard
    text = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {text})" if value < 0 else text


class _Script:
    def __init__(self, signs: Knowledge) -> None:
        self.signs, self.ring = signs, signs.ring
        self.reals: dict[str, None] = {}
        self.atoms: dict[Term, str] = {}
        self.used: list[Generator] = []
        self.assertions: list[str] = []

    def name(self, generator: Generator) -> str:
        name = "pi_" if generator.term.op == "pi" else f"g{generator.index}"
        if generator not in self.used:
            self.used.append(generator)
            self.reals[name] = None
        return name

    def polynomial(self, polynomial: Polynomial) -> str:
        if len(polynomial) > _MOST_MONOMIALS or polynomial.total_degree() > _LARGEST_DEGREE:
            raise _TooHard
        used = [(generator.index, self.name(generator)) for generator, _ in self.ring.powers(polynomial)]
        summands = (
            f"(* {_number(coefficient)}{''.join(f' {name}' * int(exponents[i]) for i, name in used)} 1.0)"
            for exponents, coefficient in polynomial.terms()
        )
        return f"(+ 0.0 {' '.join(summands)})"

    def proposition(self, proposition: Proposition) -> str:
        if isinstance(proposition, bool):
            return str(proposition).lower()
        if isinstance(proposition, Sign):
            return self.sign(*proposition)
        if isinstance(proposition, Atom):
            name = self.atoms.setdefault(proposition.formula, f"b{len(self.atoms)}")
            return name if proposition.value else f"(not {name})"
        parts = " ".join(map(self.proposition, proposition.parts))
        return f"({'and' if proposition.conjunctive else 'or'} {parts})"

    def sign(self, polynomial: Polynomial, signs: int) -> str:
        text = self.polynomial(polynomial)
        if self.ring.is_integer(polynomial):  # so it takes no value strictly between 0 and 1 or -1
            options = (
                (NEGATIVE, f"(<= {text} (- 1.0))"),
                (NIL, f"(= {text} 0.0)"),
                (POSITIVE, f"(>= {text} 1.0)"),
            )
            return f"(or false {' '.join(option for sign, option in options if signs & sign)})"
        op = RELATION_OF[signs]
        return f"({_OPERATORS.get(op, op)} {text} 0.0)"

    def equals(self, name: str, ratio: Ratio) -> str:
        if ratio.bottom.is_one():
            return f"(= {name} {self.polynomial(ratio.top)})"
        bottom = self.polynomial(ratio.bottom)
        return f"(or (= {bottom} 0.0) (= (* {name} {bottom}) {self.polynomial(ratio.top)}))"

    def argument(self, generator: Generator, position: int = 0) -> str:
        ratio = generator.args[position]
        if ratio.bottom.is_one():
            return self.polynomial(ratio.top)
        name = f"a{generator.index}_{position}"
        if name not in self.reals:
            definition = self.equals(name, ratio)
            self.reals[name] = None
            self.assertions.append(definition)
        return name

    def lemma(self, term: Term, u: str, v: str) -> str:
        if term.op == "var":
            return u if term.data == "u" else v
        if term.op == "num":
            return _number(term.data)
        if term.op == "pi":
            self.reals["pi_"] = None
            return "pi_"
        op = "/" if term.op == "div" else _OPERATORS.get(term.op, term.op)  # tables divide only by numbers
        return f"({op} {' '.join(self.lemma(arg, u, v) for arg in term.args)})"

    def about(self, generator: Generator) -> Iterator[str]:
        """What is true of one generator at every point."""
        name = self.name(generator)
        for bound, op in zip(self.signs.interval(generator), "><", strict=True):
            if bound:
                yield f"({op}{'' if bound.strict else '='} {name} {_number(bound.value)})"
        if generator.kind == "root":
            base = self.argument(generator)
            yield f"(or (< {base} 0.0) (= (*{f' {name}' * generator.detail}) {base}))"
        elif generator.kind == "parity":
            yield f"(or (= {name} 1.0) (= {name} (- 1.0)))"
        elif generator.kind == "choice":
            chosen, other = (self.equals(name, ratio) for ratio in generator.args)
            yield f"(ite {self.proposition(generator.detail)} {chosen} {other})"
        elif generator.kind == "call":
            yield from self.about_call(generator, self.argument(generator), name)

    def about_call(self, generator: Generator, u: str, v: str) -> Iterator[str]:
        function = FUNCTIONS[generator.detail]
        lower, upper, attained = function.range
        for bound, op in ((lower, ">"), (upper, "<")):
            if bound is not None and "pi" in bound.ops:
                yield f"({op}{'=' if attained else ''} {v} {self.lemma(bound, u, v)})"
        for at, value in function.values.items():
            if "call" not in value.ops:
                at_text, value_text = self.lemma(at, u, v), self.lemma(value, u, v)
                yield self.compare(generator, (u, v), (at_text, value_text))
                if function.odd and at.data:
                    yield self.compare(generator, (u, v), (f"(- {at_text})", f"(- {value_text})"))
        if generator.term.free or function.exact:
            yield from (self.lemma(lemma, u, v) for lemma in function.lemmas)
        if function.name == "sin":
            other = self.name(
                self.ring.generators[generator.index + 1]
            )  # its cosine is adjoined just before it
            yield f"(= (+ (* {v} {v}) (* {other} {other})) 1.0)"

    def compare(self, generator: Generator, first: tuple[str, str], second: tuple[str, str]) -> str:
        """How two values of the generator's function compare, given how its arguments do."""
        (u, v), (s, t) = first, second
        function = FUNCTIONS[generator.detail]
        same = f"(=> (= {u} {s}) (= {v} {t}))"
        if not function.increasing:
            return same
        domain = function.domain(U) if function.domain else []
        inside = " ".join(self.lemma(condition, at, "") for condition in domain for at in (u, s))
        return (
            f"(=> (and true {inside}) (and {same} (=> (< {u} {s}) (< {v} {t})) (=> (> {u} {s}) (> {v} {t}))))"
        )

    def about_pair(self, first: Generator, second: Generator) -> Iterator[str]:
        if first.kind == "call" and second.kind == "call":
            mine, theirs = ((self.argument(each), self.name(each)) for each in (first, second))
            if first.detail == second.detail and (first.term.free or second.term.free):
                yield self.compare(first, mine, theirs)
                if FUNCTIONS[first.detail].odd:
                    yield self.compare(first, mine, (f"(- {theirs[0]})", f"(- {theirs[1]})"))
            elif {first.detail, second.detail} == {"exp", "log"}:
                exp, power, (u, v) = (first, mine, theirs) if first.is_call("exp") else (second, theirs, mine)
                yield f"(or (<= {u} 0.0) {self.compare(exp, power, (v, u))})"  # since exp(log(u)) = u
            elif FUNCTIONS[first.detail].inverse == second.detail:
                yield from self.about_inverses(first, second)
        elif first.kind == "apply" == second.kind and first.detail == second.detail:
            places = range(len(first.args))
            same = " ".join(f"(= {self.argument(first, i)} {self.argument(second, i)})" for i in places)
            yield f"(=> (and true {same}) (= {self.name(first)} {self.name(second)}))"

    def about_inverses(self, first: Generator, second: Generator) -> Iterator[str]:
        """Where the second takes u to v, the first takes v to u."""
        u, v, domain = self.argument(second), self.name(second), FUNCTIONS[second.detail].domain
        inside = " ".join(self.lemma(condition, u, v) for condition in (domain(U) if domain else []))
        mine = self.argument(first), self.name(first)
        yield f"(=> (and true {inside}) {self.compare(first, mine, (v, u))})"

    def add_if_small(self, texts: Iterator[str]) -> None:
        """Leaving a hypothesis out only weakens what can be proved."""
        try:
            for text in texts:
                self.assertions.append(text)
        except _TooHard:
            pass

    def text(self, proposition: Proposition, effort: int) -> str:
        self.assertions.append(self.proposition(proposition))
        for fact in self.signs.facts:
            self.add_if_small(map(self.proposition, [fact]))
        for lemma in self.signs.lemmas_for(proposition):
            self.add_if_small(map(self.proposition, [lemma]))
        for generator in self.used:  # grows as the lemmas mention further generators
            self.add_if_small(self.about(generator))
        functions = [generator for generator in self.used if generator.kind in ("call", "apply")]
        if effort > 1 or len(functions) <= 3:
            for pair in combinations(functions[:_MOST_PAIRED], 2):
                self.add_if_small(self.about_pair(*pair))
        if "pi_" in self.reals:
            self.assertions.append("(< 3.14159265 pi_ 3.14159266)")
        return "".join(
            [
                *(f"(declare-const {name} Real)" for name in self.reals),
                *(f"(declare-const {name} Bool)" for name in self.atoms.values()),
                *(f"(assert {assertion})\n" for assertion in self.assertions),
            ]
        )


def check(signs: Knowledge, proposition: Proposition, effort: int, *, with_model: bool = False) -> Answer:
    session = signs.ring.session
    try:
        script = _Script(signs).text(proposition, effort)
    except _TooHard:
        return Answer(False)
    key = f"{effort}{with_model}{script}"
    if key not in session.answers:
        session.spend(100 + len(script) // 20)
        session.answers[key] = _solve(script, session, effort, with_model)
    answer: Answer = session.answers[key]
    return answer


def _solve(script: str, session: Session, effort: int, with_model: bool) -> Answer:
    import z3

    if session.solver is None:  # one of its own, so that earlier calls and other threads cannot sway it
        session.solver = [z3.Tactic("qfnra-nlsat", z3.Context()), 0]
    solver = session.solver[0].solver()
    resources = int(_RESOURCES[effort] * max(1, session.budget / DEFAULT_BUDGET))
    # z3 does not count all of its work, so one question may only take a part of the time.
    seconds = min(max(session.seconds_left, 0), session.seconds * _SHARE_OF_TIME, 1e6)
    started = time.monotonic()
    solver.set(rlimit=min(resources, 2**31), timeout=int(seconds * 1000) + 1, ctrl_c=False)
    try:
        solver.from_string(script)
        outcome = solver.check()
    except z3.Z3Exception:
        return Answer(False)
    if outcome == z3.unknown and time.monotonic() - started >= seconds:
        session.remark("z3 reached its time limit, so another run may differ")
        session.spend(session.budget // 5)
    counted = _resources_used(solver) or session.solver[1]
    used, session.solver[1] = counted - session.solver[1], counted
    session.spend(max(used, 0) // _RESOURCES_PER_WORK)
    return Answer(outcome == z3.unsat, _model(solver.model()) if with_model and outcome == z3.sat else None)


def _model(model: Any) -> dict[int, fmpq]:
    import z3

    values = {}
    for declaration in model.decls():
        name, value = declaration.name(), model[declaration]
        if name[0] == "g" and name[1:].isdigit():
            value = value.approx(30) if z3.is_algebraic_value(value) else value
            if z3.is_rational_value(value):
                parts = (fmpz(part.as_string()) for part in (value.numerator(), value.denominator()))
                values[int(name[1:])] = fmpq(*parts)
    return values


def _resources_used(solver: Any) -> int:
    """In all calls so far; 0 if z3 does not say."""
    statistics = solver.statistics()
    return int(statistics.get_key_value("rlimit count")) if "rlimit count" in statistics.keys() else 0  # noqa: SIM118
