"""The kernel takes distinct names to be unrelated. This finds where the text suggests otherwise."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...kernel import SCOPES, Term, subterms
from ..formulas.atoms import is_extremum, is_indexed, is_moment, is_name, label
from ..formulas.calculus import UNSTATED
from .expansion import Expander
from .linearity import random_atoms

_MOST_DEFINITIONS = 30


def _ingredients(name: Term, expander: Expander, *, past_moments: bool = True) -> list[Term]:
    """The names in its definition, in theirs, and so on. A definition's own parameters are left out."""
    found, waiting = dict[Term, None](), [name]
    for _ in range(_MOST_DEFINITIONS):
        if not waiting:
            break
        for rule in expander.rules_for(waiting.pop())[:1]:
            parts = _names(rule.value, rule.parameters, past_moments)
            new = [part for part in parts if part not in found]
            found.update(dict.fromkeys(new))
            waiting += new
    return list(found)


def _names(term: Term, bound: frozenset[str], past_moments: bool) -> Iterator[Term]:
    if not past_moments and (term.op == "prob" or (is_moment(term) and len(term.args) == 1)):
        return
    if not past_moments and term.op == "covariance":
        return
    if term.op == "apply" or (term.op == "var" and term.data not in bound):
        yield term
    own = {label(term.args[1])} if is_extremum(term) else {term.data} if term.op in SCOPES else set()
    for place, arg in enumerate(term.args):
        yield from _names(arg, bound | own if place == 0 or is_extremum(term) else bound, past_moments)


def random_names(terms: Sequence[Term], expander: Expander) -> frozenset[str]:
    """What was declared to be random, and the names here that are defined from such things."""
    declared = frozenset(expander.knowledge.random)
    parts = dict.fromkeys(part for term in terms for part in subterms(term))
    if not any(map(is_moment, parts)):
        return declared
    derived = set()
    for name in (part for part in parts if part.op in ("var", "apply") and not is_moment(part)):
        inside = list(filter(is_name, _ingredients(name, expander, past_moments=False)))
        if random_atoms(inside, declared):
            derived.add(label(name))
    return declared | derived


def shown_dependence(term: Term) -> Iterator[tuple[str, str]]:
    """Whoever writes dy/dx takes y to be a function of x."""
    for part in subterms(term):
        if part.op == "diff" and part.args[0].op == "var" and part.args[0].data != part.data:
            yield part.args[0].data, part.data


def hidden_dependence(term: Term, expander: Expander, variables: tuple[Term, ...] = ()) -> Iterator[str]:
    """Names that stand under a derivative, integral, sum or extremum and may depend on its variable."""
    if term.op in ("var", "apply") and term not in variables:
        for variable in variables:
            if _may_vary(term, variable, expander, variables):
                yield f"{_described(term)} does not vary with {label(variable)}"
    if is_extremum(term):
        yield from hidden_dependence(term.args[0], expander, (*variables, term.args[1]))
        return
    inner = variables
    if term.op in SCOPES:
        is_by_atom = term.op == "diff" and label(term.args[1]) == term.data
        inner = (*variables, term.args[1] if is_by_atom else Term("var", (), term.data))
    for place, arg in enumerate(term.args):
        if place == 0 or term.op != "diff":
            yield from hidden_dependence(arg, expander, inner if place == 0 else variables)


def _described(name: Term) -> str:
    text = label(name)
    return f"the range {text.partition('_of_')[2]}" if text.startswith(UNSTATED) else text


def _may_vary(name: Term, variable: Term, expander: Expander, variables: tuple[Term, ...]) -> bool:
    text = label(variable)
    head = str(name.data if name.op == "var" else name.data.name)
    is_shown = variable in subterms(name)
    if is_indexed(variable) and head.removesuffix("_bar") == variable.data.name:
        return not is_indexed(name) or _may_coincide(name, variable, variables)
    is_labelled = f"_{text}_" in f"{head}_" and head not in (each + text for each in UNSTATED)
    if is_labelled and not is_shown:  # p_theta(x), or the range N(i)
        return True
    if (head, text) in expander.knowledge.dependent and name.op == "var":
        return True
    return not is_moment(name) and variable in _ingredients(name, expander)


def _may_coincide(entry: Term, other: Term, variables: tuple[Term, ...]) -> bool:
    """Whether x_j may be x_i. Where j is summed over, the lowering takes care of that."""
    if len(entry.args) != len(other.args) or any(each.data in entry.free for each in variables):
        return False
    pairs = [(a, b) for a, b in zip(entry.args, other.args, strict=True) if a != b]
    return all(a.free != b.free for a, b in pairs) and all(a.free and b.free for a, b in pairs)
