"""Which names of a step are random: from its scope, and else from their letters and places."""

from __future__ import annotations

from collections.abc import Sequence

from ....kernel import (
    SCOPES,
    Term,
    conjuncts,
    moment_parts,
)
from ...formulas.atoms import (
    MOMENTS,
    is_name,
    name_of,
    parts,
    with_bound,
)
from ..context.ingredients import numeric_names
from ..context.scopes import Scope, Trait
from ..context.unfolding import Unfolder

_DATA = frozenset(("x", "y", "z", "e", "u", "epsilon", "xi"))


def moment_operands(moment: Term) -> tuple[tuple[Term, ...], Term]:
    return ((moment.args[0],), moment.args[1]) if moment.op == "mean" else moment_parts(moment)


def looks_random(name: str) -> bool:
    stem = name.partition("_")[0]
    return stem in _DATA or (len(stem) == 1 and stem.isupper()) or "_hat" in name


def _outcomes(term: Term) -> set[str]:
    """The x of p(x) and the X of P(A|X), outside any moment. A probability varies with them."""
    if term.op == "prob":
        return {name_of(each) for arg in term.args for each in conjuncts(arg) if is_name(each)}
    inner = (_outcomes(arg) for arg in term.args if term.op not in MOMENTS and "prob" in arg.ops)
    return set().union(*inner) - ({term.data} if term.op in SCOPES else set())


def random_names(
    terms: Sequence[Term], scope: Scope, unfolder: Unfolder
) -> tuple[frozenset[str], frozenset[str]]:
    """What the scope says comes first. A name that also stands outside all moments is otherwise constant.

    The second set has those of them that look random.
    """
    moments = [part for term in terms for part in parts(term, *MOMENTS)]
    if not moments:
        return frozenset(), frozenset()

    def traits(name: str) -> Trait:
        return scope.declaration(name).traits | scope.declaration(name, True).traits

    def is_known(name: str) -> bool:
        return Trait.RANDOM in traits(name) or (
            name[0] in "XYZ" and not name[1:2].isalpha() and Trait.CONSTANT not in traits(name)
        )

    def is_derived(node: Term) -> bool:
        return any(
            is_known(name)
            for each in unfolder.about(node)[-1:]
            for name in numeric_names(each.value) - each.parameters
        )

    def is_picked(name: str) -> bool:
        """The N-th of the a, for a random N. A Greek letter, as in mu_X, is a parameter of the law."""
        stem, *labels = name.split("_")
        return len(stem) == 1 and any(Trait.RANDOM in traits(label) for label in labels)

    operands = [operand for moment in moments for operand in moment_operands(moment)[0]]
    bound = {
        name for term in terms for node, names_ in with_bound(term) if node.op in MOMENTS for name in names_
    }
    sizes = {name for each in operands for fold in parts(each, "sum") for name in fold.args[2].free}
    outcomes = (name for each in operands for name in _outcomes(each))
    drawn = (name for name in outcomes if looks_random(name) or is_known(name))
    inside = set(drawn).union(*map(numeric_names, operands)) - bound
    outside = set().union(*map(numeric_names, terms), *map(_outcomes, terms))
    nodes = [part for each in operands for part in parts(each, "var", "apply") if name_of(part) in inside]
    heads = {name_of(node) for node in nodes if not is_name(node)}
    random = {
        name_of(node) for node in nodes if (is_known(name_of(node)) and is_name(node)) or is_derived(node)
    }
    for moment in moments:
        given = conjuncts(moment_operands(moment)[1])
        random.update(
            name_of(e)
            for each in given
            if is_name(e := each.args[0] if each.is_formula and each.args else each)
        )
        random.update(inside.intersection(moment.data.drawn) if moment.op == "mean" else ())
    open_ = {name for name in inside - outside - sizes if Trait.CONSTANT not in traits(name)}
    random |= {name for name in open_ if looks_random(name) and (name not in heads or "_hat" in name)}
    for operand in sorted(operands, key=lambda each: each.size):
        if random.isdisjoint(own := numeric_names(operand)):
            random |= (own & open_) - heads or own & open_
    random -= bound
    doubtful = (inside & outside) - random - heads - sizes
    return frozenset(random), frozenset(
        name
        for name in doubtful
        if (looks_random(name) or is_picked(name)) and Trait.CONSTANT not in traits(name)
    )
