"""The rules for arrays. Each ends in a claim about numbers, or in the normal form of `algebra`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from enum import StrEnum
from typing import NamedTuple

from ..context import Context, context_of
from ..definedness import literal
from ..facts import Shown, Tactic, need, need_true, rule
from ..session import NotShown, Session, TooLarge
from ..terms import DERIVATIVE_OPS, FALSE, TRUE, Term, add, implies, relation, var
from .gradients import differentiated
from .positivity import Level
from .premises import Theory
from .sorts import (
    SCALAR,
    array,
    dimensions,
    inner,
    matmul,
    sorts_of,
    transpose,
    zeros,
)
from .writing_out import Writer, as_term, unknown_entries

# For each effort, the longest word and the number of words at which two rules are compared.
COMPLETIONS = ((0, 0), (4, 60), (6, 150), (9, 400))
_LARGEST_WRITTEN_OUT = 36


class Bound(StrEnum):
    """With <u, v> = tr(u.T @ S @ v) for a semidefinite S, which is the identity unless it is given last:"""

    SIGN = "sign"  # a number, or a matrix, is semidefinite or definite by the way in which it is built
    SQUARE = "square"  # <u, u> >= 0; for a definite S, it is 0 only if u is
    CAUCHY_SCHWARZ = "Cauchy-Schwarz"  # <u, v>**2 <= <u, u>*<v, v>
    TRIANGLE = "triangle"  # norm(u + v + ...) <= norm(u) + norm(v) + ..., also for the terms of one sum
    PRODUCT = "norm of a product"  # norm(u @ v) <= norm(u)*norm(v)


class Inequality(NamedTuple):
    bound: Bound
    terms: tuple[Term, ...]
    weight: Term | None = None


@contextmanager
def within_a_leaf(session: Session) -> Iterator[None]:
    """The algebra is a decision procedure, like the scalar normal form: its steps are not recorded."""
    frame, session.frame = session.frame, None
    try:
        yield
    except RecursionError:
        raise TooLarge from None
    finally:
        session.frame = frame


def _norm(term: Term) -> Term:
    return Term("norm", (term,))


def _use(theory: Theory, lemma: Inequality) -> None:
    bound, terms, weight = lemma
    for term in (*terms, *([weight] if weight else [])):
        theory.need_defined(term)
    if bound is Bound.SIGN:
        (term,) = terms
        if level := theory.level(term):
            theory.assume_definite(term, level)
        return
    if bound is Bound.TRIANGLE:
        whole, parts = add(*terms), add(*map(_norm, terms))
        parts = whole.with_args((_norm(whole.args[0]), *whole.args[1:])) if whole.op == "sum" else parts
        theory.numbers.learn(theory.scalar(relation(_norm(whole), "<=", parts)))
        return
    level = theory.level(weight) if weight else Level.DEFINITE
    if not level or (weight and bound is Bound.PRODUCT):
        raise NotShown
    squares = [as_term(theory.number(inner(term, term, weight))) for term in terms]
    facts = [relation(square, ">=", 0) for square in squares]
    if bound is Bound.SQUARE:
        plain = as_term(theory.number(inner(terms[0], terms[0])))
        is_zero, weighs_nothing = relation(plain, "=", 0), relation(squares[0], "=", 0)
        facts += (relation(plain, ">=", 0), implies(is_zero, weighs_nothing))
        facts += [implies(weighs_nothing, is_zero)] * (level is Level.DEFINITE)
        facts = facts if weight else facts[:1]
    elif bound is Bound.CAUCHY_SCHWARZ:
        u, v = terms
        facts.append(
            relation(as_term(theory.number(inner(u, v, weight))) ** 2, "<=", squares[0] * squares[1])
        )
    else:
        u, v = terms
        product = as_term(theory.number(inner(matmul(u, v), matmul(u, v))))
        facts += (relation(product, ">=", 0), relation(product, "<=", squares[0] * squares[1]))
    for fact in facts:
        theory.numbers.learn(fact)


def _is_definite(theory: Theory, goal: Term) -> bool:
    matrix, level = goal.args[0], theory.level(goal.args[0])
    if not level and not theory.difference(
        theory.words(matrix), theory.words(matmul(transpose(matrix), matrix))
    ):
        level = Level.SEMIDEFINITE  # a projection
    return level >= (Level.DEFINITE if goal.data else Level.SEMIDEFINITE)


def _reduced(theory: Theory, goal: Term, lemmas: Sequence[Inequality], effort: int) -> Term:
    """A formula about atoms that implies the goal."""
    for longest, most in COMPLETIONS[: effort + 1]:
        theory.settle(longest, most)
        if goal.op == "=":
            gap = goal.args[0] - goal.args[1]
            if theory.vanishes(theory.words(gap), dimensions(gap)):
                return TRUE
        elif not most:
            for side in goal.args if goal.op in ("definite", "<", "<=", ">", ">=", "!=") else ():
                theory.words(side)  # so that the rules of its inverses are completed too
    for lemma in lemmas:
        with suppress(NotShown):
            _use(theory, lemma)
    if theory.numbers.entails(FALSE, 0):
        return TRUE
    if goal.op == "definite":
        if not _is_definite(theory, goal):
            raise NotShown
        return TRUE
    if goal.op == "=" and dimensions(goal.args[0]) != SCALAR and not lemmas:
        return relation(as_term(theory.any_entry(theory.words(gap), dimensions(gap))), "=", 0)
    return theory.scalar(goal)


@rule("assumed")
def by_premise(context: Context, goal: Term) -> Shown:
    if goal not in context.premises:
        raise NotShown
    return Shown(goal)


@rule("matrix algebra")
def by_matrix_algebra(
    context: Context, goal: Term, lemmas: Sequence[Inequality], effort: int, tactic: Tactic
) -> Shown:
    """With traces, entries and determinants as unknown numbers, what is known of those implies the goal."""
    inside = context.where_defined(goal)
    parts = [term for lemma in lemmas for term in (*lemma.terms, *([lemma.weight] if lemma.weight else []))]
    if not goal.is_formula or any(term.is_formula for term in parts):
        raise NotShown
    with within_a_leaf(context.session):
        theory = Theory(inside, (goal, *parts), wants_signs=goal.op != "=" or bool(lemmas))
        reduced = _reduced(theory, goal, lemmas, effort)
        if reduced == TRUE:
            return Shown(goal)
        numbers = theory.scalar_context(reduced)
    names = (relation(var(name), "=", value) for name, value in theory.atoms.items() if name in reduced.free)
    return Shown(goal, tuple(names), (need(numbers, reduced, tactic),))


@rule("quadratic form")
def by_quadratic_form(context: Context, goal: Term, tactic: Tactic) -> Shown:
    """A symmetric M is semidefinite if z.T @ M @ z >= 0 for all z, and definite if it is > 0 for z != 0."""
    if goal.op != "definite":
        raise NotShown
    inside, matrix = context.where_defined(goal), goal.args[0]
    names = sorts_of((*inside.premises, goal))
    z = array(var(inside.fresh("z", *map(var, names))), dimensions(matrix).rows)
    symmetry = need(inside, relation(matrix, "=", transpose(matrix)), tactic)
    inside = inside.assuming(relation(z, "!=", zeros(dimensions(z)))) if goal.data else inside
    return Shown(
        goal,
        parts=(symmetry, need(inside, relation(inner(z, z, matrix), ">" if goal.data else ">=", 0), tactic)),
    )


@rule("definite, so invertible")
def by_definiteness(context: Context, goal: Term, tactic: Tactic) -> Shown:
    """A positive definite matrix has a positive determinant."""
    if goal.op not in ("!=", ">") or goal.args[0].op != "det" or literal(goal.args[1]) != 0:
        raise NotShown
    return Shown(
        goal, parts=(need(context.where_defined(goal), Term("definite", goal.args[0].args, True), tactic),)
    )


@rule("chain rule")
def by_differentiating(context: Context, goal: Term, tactic: Tactic) -> Shown:
    """Where a function is smooth, the chain rule gives its derivatives, in the goal and in the premises."""
    inside, session = context.where_defined(goal), context.session
    sorts_of((*inside.premises, goal))
    known = inside.keeping(lambda premise: premise.ops.isdisjoint(DERIVATIVE_OPS))

    def worked_out(formula: Term) -> Term:
        new, needs = differentiated(session, formula)
        for condition in dict.fromkeys(needs):
            if condition not in known.premises:
                need_true(known, condition, tactic)
        return new

    for premise in (each for each in inside.premises if each not in known.premises and each.op != "exists"):
        with suppress(NotShown):
            known = known.assuming(worked_out(premise))
    new = worked_out(goal)
    return Shown(goal, parts=() if new == TRUE else (need(known.where_defined(new), new, tactic),))


@rule("entry by entry")
def by_entries(context: Context, goal: Term, tactic: Tactic) -> Shown:
    """An array whose sizes are given as numbers is that many unknown numbers."""
    inside = context.where_defined(goal)
    sorts = sorts_of((*inside.premises, goal))
    if any(name.startswith("bound#") or "," in name for name in sorts):  # the names that it will make up
        raise NotShown
    values, free = {}, inside.free | goal.free
    for name, shape in sorts.items():
        if name in free and shape != SCALAR:
            rows, columns = map(literal, shape)
            if rows is None or columns is None or not 1 <= rows * columns <= _LARGEST_WRITTEN_OUT:
                raise NotShown
            values[name] = unknown_entries(name, int(rows.floor()), int(columns.floor()))
    writer, premises = Writer(context.session, values), []
    for premise in inside.premises:
        with suppress(NotShown):
            premises.append(writer.term(premise))
    written = writer.term(goal)
    return Shown(
        goal, parts=(need(context_of(context.session, premises).where_defined(written), written, tactic),)
    )
