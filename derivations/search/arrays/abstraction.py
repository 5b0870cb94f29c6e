"""Finds the families of numbers in a claim about arrays, so that its sums can telescope, split or shift."""

from __future__ import annotations

from functools import partial

from ...kernel import (
    ARRAY_OPS,
    ONE,
    SCALAR,
    SCOPES,
    Fact,
    Head,
    Lambda,
    Term,
    apply,
    conditions,
    dimensions,
    has_arrays,
    literal,
    map_args,
    matrices,
    rewrite,
    rules,
    substitute,
    subterms,
    var,
)
from ...kernel.rules import Context, Tactic


class _Families:
    def __init__(self, goal: Term) -> None:
        self.bound = {part.data for part in subterms(goal) if part.op in SCOPES} - goal.free
        self.names: dict[Lambda, str] = {}

    def general(self, term: Term) -> Term:
        if term.op not in ARRAY_OPS:
            return map_args(term, self.general) if has_arrays(term) else term
        places: dict[Term, Term] = {}

        def pattern(part: Term) -> Term:
            if part.op == "apply" and part.data.indexed and part.free <= term.free:
                return map_args(part, lambda index: places.setdefault(index, var(f"place#{len(places)}")))
            return map_args(part, pattern)

        body = pattern(term)
        for name in sorted(body.free & self.bound):
            body = substitute(body, {name: places.setdefault(var(name), var(f"place#{len(places)}"))})
        places = places or {ONE: var("place#0")}
        meaning = Lambda(tuple(each.data for each in places.values()), body)
        return apply(Head(self.names.setdefault(meaning, f"a#{len(self.names) + 1}"), indexed=True), *places)


def is_about_sums(goal: Term) -> bool:
    """Whether it has a range or an index that the algebra of arrays does not align, or a root of a sum."""
    indices = goal.args if goal.op == "apply" else goal.args[1:] if goal.op == "sum" else ()
    is_shifted = any(each.op == "add" for each in indices) or (goal.op == "sum" and goal.args[1] != ONE)
    is_root = goal.data == "sqrt" or (goal.op == "pow" and (literal(goal.args[1]) or ONE.data).q > 1)
    return is_shifted or (is_root and "sum" in goal.ops) or any(map(is_about_sums, goal.args))


def as_numbers(context: Context, goal: Term, tactic: Tactic) -> Fact:
    """A norm and its square must be the same unknown, so the square is first written as one."""
    norms = (part for part in subterms(goal) if part.op == "norm")
    squares = {
        Term("trace", (matrices.matmul(matrices.transpose(n.args[0]), n.args[0]),)): n**2 for n in norms
    }
    if (alike := rewrite(goal, lambda part: squares.get(part, part))) != goal:
        same = partial(rules.by_matrix_algebra, lemmas=(), effort=1, tactic=tactic)
        return rules.using(context, goal, [alike], partial(as_numbers, tactic=tactic), same)
    families = _Families(goal)
    general, premises = families.general(rules.paired(goal) if goal.op == "=" else goal), []
    for premise in context.where_defined(goal).premises:
        known = dict(families.names)
        if _compares_numbers(premise):
            new = families.general(premise)
            if not any(conditions(each.body) for each in families.names.keys() - known.keys()):
                premises.append(new)
                continue
        families.names = known
    meanings = {name: meaning for meaning, name in families.names.items()}
    return rules.by_abstraction(context, goal, general, premises, meanings, tactic)


def _compares_numbers(formula: Term) -> bool:
    if formula.op in ("=", "!="):
        return dimensions(formula.args[0]) == SCALAR
    parts = (arg for arg in formula.args if arg.is_formula)
    return not has_arrays(formula) or (
        formula.op not in ("definite", "exists") and all(map(_compares_numbers, parts))
    )
