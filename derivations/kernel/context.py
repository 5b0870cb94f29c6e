"""A context: the set of points at which some premises are defined and true."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from flint import fmpq

from . import smt, sums_products
from .definedness import conditions, index_range, is_finite
from .evaluation import ALLOWED, ANY_SIGN, NEGATIVE, NIL, POSITIVE
from .forms import Choices, Parts
from .normal_form import Normalizer
from .proofs import Fact, Leaf, Simplified
from .propositions import RELATION_OF, Sign
from .ring import RING_SIZES, Restart, Ring
from .session import NotShown, Session, TooLarge
from .terms import (
    ARRAY_OPS,
    ONE,
    RELATIONS,
    ZERO,
    Term,
    conjuncts,
    fresh_name,
    num,
    range_of,
    relation,
    rename_bound,
    substitute,
    var,
)

Result = TypeVar("Result")
_MOST_RESTARTS = 100
_FOLDS = ("sum", "product")


def context_of(session: Session, premises: Iterable[Term]) -> Context:
    """The points at which every premise is defined and true."""
    return context_with(session, _spelled_out(premises))


def _spelled_out(premises: Iterable[Term]) -> Iterator[Term]:
    """Each premise, after the conditions of definedness that its truth implies."""
    for premise in (conjunct for each in premises for conjunct in conjuncts(each)):
        for condition in conditions(premise):
            if not premise.op == condition.op == "or":  # that one would only restate the premise
                yield from conjuncts(condition)
        yield premise


def context_with(session: Session, premises: Iterable[Term]) -> Context:
    """The context with exactly these premises."""
    key = tuple(dict.fromkeys(premises))
    context: Context | None = session.contexts.get(key)
    if context is None:
        session.spend(len(key))
        context = session.contexts[key] = Context(session, key)
    return context


def _is_total(term: Term) -> bool:
    """Whether it is the sum of a family's entries, and so has no parts."""
    if term.op != "sum":
        return False
    entry, *ends = term.args
    is_entry = entry.op == "apply" and entry.args == (var(term.data),)
    return is_entry and all(end.ops.isdisjoint(_FOLDS) for end in ends)


def _is_nonzero_total(premise: Term) -> bool:
    return premise.op == "!=" and _is_total(premise.args[0]) and premise.args[1] == ZERO


class Context:
    def __init__(self, session: Session, premises: tuple[Term, ...]) -> None:
        self.session, self.premises = session, premises
        self.free: frozenset[str] = frozenset().union(*(premise.free for premise in premises))
        self.has_arrays = any(not premise.ops.isdisjoint(ARRAY_OPS) for premise in premises)
        self._choices = Choices()
        self._size = 0
        self._parts: dict[Term, Parts] = {}
        self._form: Normalizer | None = None

    def assuming(self, *formulas: Term) -> Context:
        if all(formula in self.premises for formula in formulas):
            return self
        narrower = context_with(self.session, (*self.premises, *_spelled_out(formulas)))
        if narrower._form is None:  # it would outgrow the same rings
            narrower._size = max(narrower._size, self._size)
        return narrower

    def where_defined(self, term: Term) -> Context:
        return self.assuming(*conditions(term))

    def keeping(self, keep: Callable[[Term], bool]) -> Context:
        """A context with fewer premises, and so with at least these points."""
        return context_with(self.session, filter(keep, self.premises))

    def without_folds(self) -> Context:
        return self.keeping(lambda premise: premise.ops.isdisjoint(_FOLDS))

    def fresh(self, stem: str, *terms: Term) -> str:
        """A name that is free neither here nor in the terms."""
        return fresh_name(stem, self.free.union(*(term.free for term in terms)))

    def fresh_binder(self, binder: Term) -> Term:
        return rename_bound(binder, self.free)

    def entering(self, name: str, *formulas: Term) -> Context:
        """The context inside a binder, whose variable `name` is fresh."""
        inside = self.assuming(*formulas)
        tied = frozenset().union(*(each.free for each in formulas))
        related = (each for each in inside.premises if each.op in RELATIONS and each.ops.isdisjoint(_FOLDS))
        tied = tied.union(*(each.free for each in related if each.free & tied))
        return inside.instantiated([var(name)], tied)

    def instantiated(self, terms: list[Term], tied: frozenset[str] | None = None) -> Context:
        """The same points, with each universal premise spelled out at those terms that are defined here.

        If the terms are `tied` to some variables only, ranges that end at others are passed over.
        """
        pending = [premise for premise in self.premises if premise.op == "forall"]
        terms = [term for term in terms if is_finite(term) and all(map(self.entails, conditions(term)))]
        instances = []
        for universal in pending:  # grows by the nested ones
            ends = frozenset().union(*(end.free for end in range_of(universal) or ()))
            for term in () if tied and ends and ends.isdisjoint(tied) else terms:
                self.session.spend(universal.size)
                instance = substitute(universal.args[0], {universal.data: term})
                if instance.op == "implies" and (
                    set(conjuncts(instance.args[0])) <= set(self.premises)
                    or self.without_folds().shows(instance.args[0])
                ):
                    instance = instance.args[1]
                instances.append(instance)
                if instance.op == "forall":
                    pending.append(instance)
        return self.assuming(*instances)

    def run(self, work: Callable[[Normalizer], Result]) -> Result:
        """Do some work on normal forms. It may be repeated, and no normal form may outlive it."""
        for _ in range(_MOST_RESTARTS):
            form, self._form = self._form, None  # so that an interrupted build is never reused
            ring = form.ring if form else Ring(self.session, RING_SIZES[self._size])
            try:
                form = form or self._load(ring)
                self._form = form
                return work(form)
            except Restart:
                self._form = None
                if len(ring.generators) == ring.size:
                    if self._size + 1 == len(RING_SIZES):
                        break
                    self._size += 1
        self.session.remark("the formula has too many different parts")
        raise TooLarge

    def _load(self, ring: Ring) -> Normalizer:
        form = Normalizer(ring, self._choices, self.free, self._summands)
        # Simple premises first, since their signs help to normalise the others.
        for premise in sorted(
            self.premises, key=lambda p: (p.op != "integer", len(p.ops & _COMPLEX), p.size)
        ):
            try:
                self._absorb(form, premise)
            except NotShown:  # leaving a premise out only weakens what can be proved
                continue
        form.known.clear()
        return form

    def _summands(self, fold: Term) -> Parts:
        frame, self.session.frame = self.session.frame, None  # this is within the normal form, a leaf
        try:
            fold = sums_products.with_plain_indices(self.fresh_binder(fold))
            if _is_total(fold):
                return [(ONE, fold)]
            # A branch may divide by a total, and can be taken apart only if that is known not to be 0.
            plain = self.keeping(
                lambda each: each.ops.isdisjoint(_FOLDS) or ("cases" in fold.ops and _is_nonzero_total(each))
            )
            if fold not in plain._parts:
                inside = plain.entering(fold.data, index_range(fold))
                plain._parts[fold] = inside.run(lambda form: sums_products.split(form, fold))
            return plain._parts[fold]
        finally:
            self.session.frame = frame

    def _absorb(self, form: Normalizer, premise: Term) -> None:
        fact = form.proposition(premise)
        if premise.op == "integer":
            ratio = form.ratio(premise.args[0])
            if ratio.bottom.is_one() and (generator := form.ring.as_generator(ratio.top)):
                generator.integer = True
                form.signs.forget()
        elif premise.op == "=" and isinstance(fact, Sign):
            self._solve(form, fact)
        form.signs.assume(form.signs.simplified(fact) if premise.op in ("or", "implies") else fact)

    def _solve(self, form: Normalizer, equation: Sign) -> None:
        """Given c*v + rest = 0 with c != 0, and v in neither, put -rest/c for v from now on."""
        ring, used = form.ring, form.ring.powers(equation.polynomial)
        options = []
        for generator, degree in used:
            name = generator.term.data
            if generator.kind != "var" or degree > 1:
                continue
            if any(other is not generator and name in other.term.free for other, _ in used):
                continue
            slope = equation.polynomial.derivative(generator.index)
            if not form.signs.quick(slope) & NIL:
                value = ring.fraction(slope * generator.polynomial - equation.polynomial, slope)
                if not generator.integer or (value.bottom.is_one() and ring.is_integer(value.top)):
                    options.append((name, value))
        if options:
            name, value = min(
                reversed(options), key=lambda option: len(option[1].bottom) + option[1].bottom.total_degree()
            )
            self._choices.solved[name] = ring.term(value)
            raise Restart

    def entails(self, formula: Term, effort: int = 1) -> bool:
        """Whether the formula was shown to be true wherever it is defined. Effort 0 does without z3."""
        if formula in self.premises:
            return True
        fact = self.session.ask(Fact, lambda: self.decided(formula, effort))
        return fact is not None and (fact.statement, fact.premises) == (formula, self.premises)

    def decided(self, formula: Term, effort: int) -> Fact | None:
        try:
            leaf = self.run(lambda form: form.signs.shown_by(form.proposition(formula), effort))
        except NotShown:
            return None
        is_identity = leaf is Leaf.SIGNS and formula.op == "="
        return (
            None if leaf is None else Fact(self.premises, formula, Leaf.NORMAL_FORM if is_identity else leaf)
        )

    def shows(self, formula: Term, effort: int = 1) -> bool:
        """Whether the formula was shown to be defined and true."""
        return all(self.entails(part, effort) for part in (*conditions(formula), formula))

    def signs(self, term: Term) -> int:
        """The signs that the term may have where it is defined."""

        def at_a_glance() -> Fact | None:
            op = RELATION_OF.get(self.run(lambda form: form.signs.quick_ratio(form.ratio(term))))
            return None if op is None else Fact(self.premises, relation(term, op, 0), Leaf.SIGNS)

        fact, possible = self.session.ask(Fact, at_a_glance), ANY_SIGN
        if fact and (fact.statement.args, fact.premises) == ((term, ZERO), self.premises):
            possible = ALLOWED.get(fact.statement.op, ANY_SIGN)
        for sign, op in ((NEGATIVE, ">="), (POSITIVE, "<="), (NIL, "!=")):
            if possible & sign and possible != sign and self.entails(relation(term, op, 0)):
                possible &= ANY_SIGN - sign
        return possible

    def simplify(self, term: Term) -> Term:
        """A term that is defined, and equal to this one, at each point of the context where this one is."""
        value = self._value(term, lambda form: form.ring.term(form.ratio(term)))
        if value is None:
            raise NotShown
        return value

    def constant(self, term: Term) -> fmpq | None:
        value = self._value(term, lambda form: None if (c := form.ratio(term).constant) is None else num(c))
        return value.data if value and value.op == "num" else None

    def _value(self, term: Term, work: Callable[[Normalizer], Term | None]) -> Term | None:
        def find() -> Simplified | None:
            value = self.run(work)
            return None if value is None else Simplified(self.premises, term, value)

        found = self.session.ask(Simplified, find)
        return found.value if found and (found.term, found.premises) == (term, self.premises) else None

    def solved(self) -> dict[str, Term]:
        """The variables that equations determine. Each value mentions only free or later ones."""
        return (
            self.run(lambda form: dict(form.choices.solved))
            if any(p.op == "=" for p in self.premises)
            else {}
        )

    def suggestion(self) -> dict[str, fmpq] | None:
        """Values for some variables, at which z3 finds the premises plausible. Nothing rests on them."""

        def ask(form: Normalizer) -> dict[str, fmpq] | None:
            model = smt.check(form.signs, True, 2, with_model=True).model
            if model is None:
                return None
            variables = (each for each in form.ring.generators.values() if each.kind == "var")
            return {each.term.data: model[each.index] for each in variables if each.index in model}

        return self.run(ask)


_COMPLEX = frozenset(("call", "cases", "pow", "div", "or", "sum", "product"))
