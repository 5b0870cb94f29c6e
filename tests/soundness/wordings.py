"""Ways to write one claim that all mean the same: other bound names, another order, and definitions."""

import re
from typing import NamedTuple

import derivations as dv
from soundness.trees import bound_by, fill, names, nodes, op_of, operands, put, show, symbols

RANDOM_NAMES = ("X", "Y", "Z", "S")
# Lower-case data, and names that would be guessed wrongly if they were not declared.
DATA = {"X": "x", "Y": "y", "Z": "z"}
CONTRARY = {"X": "u", "Y": "v", "Z": "c", "S": "d", "a": "M", "b": "N"}


def respelled(text, spelling):
    return re.sub(r"\w+", lambda word: spelling.get(word[0], word[0]), text)


class Wording(NamedTuple):
    """`where` has pairs of a head and a body. `spelling` gives the names in which it is put to the prover."""

    statement: tuple
    assumptions: tuple
    where: tuple = ()
    spelling: tuple = ()

    def arguments(self):
        def text(tree):
            return respelled(show(tree), dict(self.spelling))

        assumptions = [text(part) for each in self.assumptions for part in _unquantified(each)]
        return text(self.statement), assumptions, {text(head): text(body) for head, body in self.where}

    def verdict(self, **limits):
        statement, assumptions, where = self.arguments()
        if not where:
            return dv.prove(statement, assumptions, **limits)
        theorem = dv.Theorem("Generated", steps=[statement], assume=assumptions, where=where)
        return theorem.verify(**limits).steps[0].verdict

    def __repr__(self):
        statement, assumptions, where = self.arguments()
        return "; ".join((statement, *assumptions)) + (f" where {where}" if where else "")


def _unquantified(premise):
    match premise:
        case ("every", ("implied", limit, formula), *_):
            return formula, limit
        case ("every", formula, *_):
            return (formula,)
    return (premise,)


def _with_new_bound_names(random, tree):
    """A new name may be one that is free elsewhere, or bound further out, if nothing is captured."""
    if not isinstance(tree, tuple):
        return tree
    tree = (tree[0], *(_with_new_bound_names(random, part) for part in tree[1:]))
    old = bound_by(tree) or (tree[2] if tree[0] == "limit" else None)
    if old is None:
        return tree
    new = random.choice([name for name in "ijklmnty" if name not in symbols(tree) - {old}])
    return put(put(tree, (1,), fill(tree[1], {old: new})), (2, 1) if bound_by(tree) else (2,), new)


def renamed(random, wording):
    statement, *assumptions = (
        _with_new_bound_names(random, t) for t in (wording.statement, *wording.assumptions)
    )
    return wording._replace(statement=statement, assumptions=tuple(assumptions))


def reordered(random, wording):
    return wording._replace(assumptions=tuple(random.sample(wording.assumptions, len(wording.assumptions))))


def folded(random, wording):
    """With a part of the statement given a name, or made the value of a function of one of its own parts."""
    statement = wording.statement
    parts = [
        each for each in operands(statement) if not (op_of(each[1]) == "Integral" and not bound_by(each[1]))
    ]
    path, body = random.choice([each for each in parts if isinstance(each[1], tuple)] or parts)
    moved = {bound_by(part) for _, part in nodes(body)}
    moved |= {
        name for _, part in nodes(body) if op_of(part) in ("diff", "limit") for name in symbols(part[2])
    }
    # Within a moment, a random argument would stand for one value of itself.
    inner = [each for each in operands(body) if symbols(each[1]).isdisjoint((*moved, *RANDOM_NAMES))]
    if not inner or random.randrange(2):
        return wording._replace(statement=put(statement, path, "h"), where=(("h", body),))
    place, argument = random.choice(inner)
    rest = symbols(put(body, place, ("tuple",)))
    parameter = random.choice(
        [name for name in (*sorted(names(argument) & set("abijkx")), "o") if name not in rest]
    )
    where = (("h", parameter), put(body, place, parameter))
    return wording._replace(statement=put(statement, path, ("h", argument)), where=(where,))


def spelled(random, wording):
    """With the random names as capitals, as lower-case data, or as contrary names that are declared."""
    used, kind = symbols(("and", wording.statement, *wording.assumptions)), random.randrange(4)
    if kind < 3:
        return wording._replace(spelling=tuple(DATA.items()) if kind == 2 else ())
    declared = [("random" if n in RANDOM_NAMES else "constant", n) for n in CONTRARY if n in used]
    return wording._replace(assumptions=(*wording.assumptions, *declared), spelling=tuple(CONTRARY.items()))
