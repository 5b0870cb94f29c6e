"""Which names are random, which are events, and which are constants. docs/prover.md has the conventions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..kernel import PROBABILITY_OPS, RELATIONS, SCOPES, Term, all_of, moment_parts, range_of, subterms
from ..probability import Roles, Unsupported, bare_names, event_atoms, outside_names, symbols_of
from .declarations import Declarations
from .entries import applications

_NAMES_OF_DATA = ("x", "y", "z", "eps", "epsilon", "varepsilon")
_LETTERS_OF_EVENTS = "ABCDEH"


class Randomness(NamedTuple):
    roles: Roles
    guesses: list[str]


def _is_capital(name: str) -> bool:
    return name[0].isupper()


def is_data(name: str) -> bool:
    """Features, labels and noise are often random although they are written in lower case."""
    return name.partition("_")[0].rstrip("0123456789") in _NAMES_OF_DATA


def _nodes(*terms: Term) -> list[Term]:
    having = (term for term in terms if term.ops & PROBABILITY_OPS)
    return list(
        dict.fromkeys(part for term in having for part in subterms(term) if part.op in PROBABILITY_OPS)
    )


def _events(node: Term) -> tuple[Term, ...]:
    return node.args if node.op == "prob" else (moment_parts(node)[1],)


def _values(term: Term) -> set[str]:
    """The names that stand as numbers in it, apart from indices and from what a moment in it averages."""
    if term.op in PROBABILITY_OPS:
        return set()
    if term.op == "var" or (term.op == "apply" and term.data.indexed):
        return {term.data if term.op == "var" else term.data.name}
    scope = SCOPES.get(term.op, 0)
    return {
        n for place, arg in enumerate(term.args) for n in _values(arg) if place >= scope or n != term.data
    }


class _Survey:
    """Where each name stands."""

    def __init__(self, statement: Term, parts: Sequence[Term], stated: Declarations) -> None:
        self.statement, self.parts, self.stated = statement, parts, stated
        self.terms = (statement, *parts)
        self.nodes = _nodes(*self.terms)
        self.moments = [node for node in self.nodes if node.op != "prob"]
        self.plain = [part for part in parts if not part.ops & PROBABILITY_OPS]
        self.atoms = list(dict.fromkeys(a for n in self.nodes for e in _events(n) for a in event_atoms(e)))
        self.comparisons = [atom for atom in self.atoms if atom.op != "var"]
        self.operands = [operand for node in self.moments for operand in moment_parts(node)[0]]
        binders = [part for term in self.terms for part in subterms(term) if part.op in SCOPES]
        self.bound = {b.data for b in binders if any(b.data in node.free for node in _nodes(b.args[0]))}
        ranges = (range_of(b) or b.args[1:] for b in binders if b.op in ("sum", "product", "forall"))
        self.sizes = {name for bounds in ranges for bound in bounds for name in bound.free}
        self.outside = self.bound.union(*(outside_names(t) for t in self.terms if t not in self.plain))
        self.inside = set().union(*map(symbols_of, self.nodes))
        self.numeric = set().union(*map(symbols_of, (*self.operands, *self.comparisons, *self.plain)))
        self.numeric -= {name for operand in self.operands for name in _only_conditions(operand)}

    def conditioning_variables(self) -> set[str]:
        """The bare names after a bar that are random variables. The other bare names are events."""
        events = {atom.data for atom in self.atoms if atom.op == "var"}
        given = {name for node in self.nodes for name in bare_names(moment_parts(node)[1])}
        for node in self.nodes:
            condition = moment_parts(node)[1]
            others = [part for part in subterms(condition) if part.op in ("not", "or", "implies", "iff")]
            places = (*node.args[: node.op == "prob"], *others)
            given -= {atom.data for event in places for atom in event_atoms(event) if atom.op == "var"}
        variables = given & (self.numeric | self.stated.random) - self.stated.constant
        if self.moments:
            variables |= {
                name
                for name in given - self.stated.constant
                if name[0] not in _LETTERS_OF_EVENTS or name in self.outside
            }
        for name in sorted((events - variables) & self.numeric):
            raise InputError(
                f"{name} is used both as an event and as a number; write the value that is meant, "
                f"as in P({name}=1)"
            )
        averaged = [inner for operand in self.operands for inner in _nodes(operand)]
        assumed = _nodes(*self.parts) if self.moments else []
        for names, nodes in ((events, averaged), (given - self.stated.constant, assumed)):
            for name in sorted(
                (names - variables) & {n for e in nodes for n in bare_names(moment_parts(e)[1])}
            ):
                raise Unsupported(
                    f"what follows the bar may be the event {name} or the random variable {name}; "
                    f"write the event as {name}=1, "
                    f"or give the variable another name or declare random({name})"
                )
        return variables

    def in_comparisons(self, known: set[str]) -> tuple[set[str], set[str]]:
        """In each comparison, the capitals are random; if it has none, its first name is.

        A name of data comes first, and one that stands outside last. Any other name in a comparison without
        capitals could be random or constant, and so could a name of data beside a capital, unless that is its
        own, as in X = x. Returns the random names and those in doubt.
        """
        found, unclear = set(known), set[str]()
        for atom in sorted(self.comparisons, key=lambda each: len(each.free)):
            values = _values(atom) - self.stated.constant - self.bound
            written = (
                p.data if p.op == "var" else p.data.name for p in subterms(atom) if p.op in ("var", "apply")
            )
            names = sorted(
                (n for n in written if n in values), key=lambda n: (n in self.outside, not is_data(n))
            )
            capitals = list(filter(_is_capital, names))
            found.update(capitals or ([] if found.intersection(names) else names[:1]))
            unclear.update(
                name
                for name in values - self.outside
                if not capitals or (is_data(name) and name.capitalize() not in capitals)
            )
        return found, unclear - found

    def in_moments(self, known: set[str]) -> tuple[set[str], set[str]]:
        """Capitals are random. So is a name that has a moment to itself, unless it may well be a constant."""
        # The N of E[N] is no fixed size, although a sum runs up to it.
        unbound = (each for each in self.operands if each.ops.isdisjoint(SCOPES))
        counts = {name for each in unbound if len(names := _values(each)) == 1 for name in names}
        settled = self.stated.constant | self.stated.random | self.bound | (self.sizes - counts)
        inside = set().union(*map(_values, self.operands)) - settled
        alone = {
            name for each in self.operands if len(names := _values(each)) == 1 for name in names
        } - settled
        assumed = {n for node in _nodes(*self.parts) for e in moment_parts(node)[0] for n in _values(e)}
        worked_on = {
            n
            for each in self.operands
            if each.op not in ("var", "apply") and len(_values(each)) == 1
            for n in _values(each)
        }
        # The x of f(x) may be a fixed input, at which f is what varies.
        inputs = inside & self.outside & {n for e in applications(*self.operands) for n in e.free}
        random = known | {
            name for name in inside if _is_capital(name) and (name not in self.outside or name in alone)
        }
        random |= {name for name in alone - inputs if is_data(name)}
        has_capitals = any(map(_is_capital, random))
        others = alone - random - self.outside
        random |= others & assumed
        if not random and (len(others) > 1 or others <= worked_on):
            random |= others
        unclear = inside - random - alone - self.outside
        if unclear and not (random or alone or any(map(is_data, unclear))):
            raise InputError(
                f"cannot tell whether {min(unclear)} is random or constant; assume random({min(unclear)}) or "
                "write random variables with capitals and constants in lower case"
            )
        doubtful = {name for name in inside if _is_capital(name)} | (alone - self.outside)
        doubtful |= {name for name in unclear if is_data(name) or not has_capitals}
        doubtful |= {name for name in alone if is_data(name) or not has_capitals}
        doubtful |= {name for name in inside if is_data(name) and not has_capitals}
        indices = {n for e in applications(*self.operands) if e.data.indexed for n in e.free} & self.inside
        doubtful |= {n for n in indices - settled - self.outside if is_data(n) or _is_capital(n)}
        return random, doubtful - random

    def through_assumptions(self, known: set[str]) -> tuple[set[str], set[str]]:
        """The names that only assumptions without P or E mention, and tie to a random one: Z, given X = Z +
        1.

        Capitals are random. Other names are constant beside a capital, unless they are names of data, and
        otherwise could be either. So could any name that an equation defines by something random.
        """
        placed = set().union(
            *(symbols_of(t) for t in self.terms if t not in self.plain), self.stated.constant
        )
        found = set(known)
        while new := {
            name
            for part in self.plain
            if (tied := symbols_of(part) & found)
            for name in _values(part) - placed - found
            if _is_capital(name) or is_data(name) or not any(map(_is_capital, tied))
        }:
            found |= new
        doubtful = {name for name in found - known if not _is_capital(name)}
        for _ in self.parts if self.moments else ():
            for left, right in (part.args for part in self.parts if part.op == "="):
                is_conditional = any(bare_names(moment_parts(node)[1]) & found for node in _nodes(right))
                varies = is_conditional or _values(right) & (found | doubtful)
                if left.op in ("var", "apply") and len(_values(left)) == 1 and varies:
                    doubtful |= _values(left) - found - self.stated.constant
                if left.op == "apply" and (is_conditional or _values(right) & found - _values(left)):
                    doubtful |= {left.data.name} - found - self.stated.constant
        return found - known - doubtful, doubtful

    def functions_of_constants(self, random: Iterable[str]) -> set[str]:
        """The unknown functions that a moment has at fixed arguments: W in E[W(t)] may be what varies."""
        calls = (each for each in applications(*self.operands, *self.comparisons) if not each.data.indexed)
        return {each.data.name for each in calls if symbols_of(each).isdisjoint(random)}.difference(random)

    def densities(self, variables: set[str]) -> set[str]:
        """Bare lower-case names that are never negated or put in a union: P(x) may then be a density."""
        events = [event for node in self.nodes for event in _events(node)]
        joined = (p for event in events for p in subterms(event) if p.op in ("not", "or", "implies", "iff"))
        plain = {atom.data for part in joined for atom in event_atoms(part) if atom.op == "var"}
        bare = {atom.data for atom in self.atoms if atom.op == "var"}
        return {name for name in bare - plain - variables if not _is_capital(name)}

    def levels(self, random: set[str]) -> set[str]:
        """T in T*P(X > T) may be one number throughout, whereas y in y*P(y=1) is one value of a random
        variable.
        """
        beside = {n for atom in self.comparisons if atom.free & (random - self.outside) for n in atom.free}
        levels = beside & random & self.outside - self.stated.random
        for part in (part for part in self.plain if part.free & random):
            is_list = part.op == "integer" or (part.op == "or" and all(arg.op == "=" for arg in part.args))
            sampled = part.free & random & self.outside - levels - self.stated.random
            if sampled and not (is_list and len(part.free) == 1):
                raise Unsupported(
                    f"{min(sampled)} stands both inside and outside P, so an assumption could be about its "
                    "distribution or about one value; give that value another name, "
                    f"or declare random({min(sampled)})"
                )
        return levels


def _only_conditions(term: Term) -> set[str]:
    """The names that stand in the term only as a bare name within a probability or after a bar."""

    def numeric(part: Term, is_event: bool) -> Iterator[str]:
        if part.op == "var":
            yield from () if is_event else (part.data,)
        operands = (
            0 if part.op == "prob" else len(moment_parts(part)[0]) if part.op in PROBABILITY_OPS else None
        )
        for place, arg in enumerate(part.args):
            logical = is_event and part.op not in (*RELATIONS, "integer")
            yield from numeric(arg, logical if operands is None else place >= operands)

    return set(term.free) - set(numeric(term, False)) if term.ops & PROBABILITY_OPS else set()


def randomness(statement: Term, parts: Sequence[Term], stated: Declarations) -> Randomness:
    """A name in doubt is random for a proof and constant for a counterexample, so either reading agrees."""
    if not any(term.ops & PROBABILITY_OPS for term in (statement, *parts)):
        return Randomness(Roles(), [])
    survey = _Survey(statement, parts, stated)
    for name in sorted(name for term in survey.terms for name in symbols_of(term) if "#" in name):
        raise InputError(f"a name cannot contain # in a claim about probabilities: {name}")
    for name in sorted({each.data.name for each in applications(*survey.terms)} & all_of(*survey.terms).free):
        raise InputError(f"{name} is used both alone and with arguments; give it arguments everywhere")
    variables = survey.conditioning_variables()
    events = {atom.data for atom in survey.atoms if atom.op == "var"} - variables
    used = set().union(
        *map(symbols_of, survey.terms), (each.data.name for each in applications(*survey.terms))
    )
    random, doubtful = survey.in_comparisons((stated.random & used) | variables | events)
    if survey.moments:
        # Beside an expectation, a name that also stands outside P is no longer one value of itself.
        lone = {name for atom in survey.comparisons if len(names := _values(atom)) == 1 for name in names}
        doubtful |= random & survey.outside - lone - variables - stated.random
        random, more = survey.in_moments(random - doubtful)
        doubtful = (doubtful | more) - random
    tied, more = survey.through_assumptions(random | doubtful)
    random, doubtful = random | tied, doubtful | more
    doubtful |= set(filter(_is_capital, survey.functions_of_constants(random | doubtful))) - stated.constant
    for name in sorted(survey.bound & (events | stated.random | variables)):
        raise InputError(
            f"the bound variable {name} is a number, not an event or a random variable; "
            f"name the variable that takes it as a value, as in P(Y={name})"
        )
    for name in sorted(survey.bound):
        if any(_values(each) == {name} for each in survey.operands) and (_is_capital(name) or is_data(name)):
            raise Unsupported(
                f"the bound variable {name} has a moment to itself, so it may be meant as random"
            )
    densities = survey.densities(variables)
    levels = set() if survey.moments or variables else survey.levels((random | doubtful) - events)
    roles = Roles(
        frozenset(random | doubtful),
        frozenset(doubtful | levels),
        frozenset(events),
        frozenset(densities),
        tuple(kept for group in stated.independent if len(kept := tuple(n for n in group if n in used)) > 1),
        is_almost_sure=bool(survey.moments or variables or stated.random & survey.outside),
    )
    return Randomness(roles, list(_in_words(survey, roles)))


def _in_words(survey: _Survey, roles: Roles) -> Iterator[str]:
    stated = survey.stated.random | survey.stated.constant
    beside = set().union(*(_values(part) for part in survey.plain if symbols_of(part) & roles.random))
    values = beside.union(*map(_values, (*survey.operands, *survey.comparisons)))
    values |= survey.functions_of_constants(roles.random)
    conditions = {name for node in survey.moments for name in bare_names(moment_parts(node)[1])}
    for name in sorted((roles.random | values) - stated - survey.bound):
        if name in roles.densities:
            yield f"P({name}) may be a density"
        elif name in roles.events:
            yield from [f"{name} is an event"] if name in conditions else []
        elif name in roles.doubtful:
            yield f"{name} is random or constant"
        else:
            yield f"{name} is {'random' if name in roles.random else 'constant'}"
