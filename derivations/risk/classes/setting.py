"""A loss in the class y and the scores F[j], with its weight and assumptions: read, and checked for sense."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from ...errors import InputError
from ...kernel import (
    CALCULUS_OPS,
    ONE,
    SYNTAX_OPS,
    TRUE,
    ZERO,
    Head,
    Session,
    Span,
    Term,
    add,
    all_of,
    apply,
    bind,
    branches,
    cases,
    conjuncts,
    fresh_name,
    index_range,
    is_infinite,
    is_integer,
    literal,
    negate,
    num,
    range_of,
    relation,
    rewrite,
    substitute,
    subterms,
    var,
)
from ...kernel.rules import Context, Index, Program, context_of, own_conditions, uses, with_entries
from ...notation import Context as Names
from ...notation import Reader, Reading, hints, to_text
from ...proving.claims import Claim, as_list, check_sense, judge
from ...support.name_lookup import find
from ..catalog import CLASS_LOSSES, look_up
from ..task import defined_range, split_domain

SCORES, POSTERIORS, PRIORS = (Head(name, indexed=True) for name in ("F", "eta", "prior"))
K, Y = var("K"), var("y")
MOST_CLASSES = 100_000
_EXAMPLE = '"log(Sum(exp(F[j]), (j, 1, K))) - F[y]"'
_OPEN_ENDED = frozenset((*SYNTAX_OPS, *CALCULUS_OPS, "oo", "forall")) - {"sum"}


@dataclass(frozen=True)
class ClassSetting:
    """`size` is None for every number of classes. The assumptions are not about the scores.

    Numbers that were `listed` as weights stand in the formulas as the entries of a family, of which only
    their sign is used. That is far cheaper than a case for each class.
    """

    loss: Term
    size: int | None
    weight: Term
    weight_name: str
    bounds: Span
    total: Term | None
    assumptions: tuple[Term, ...]
    warnings: tuple[str, ...] = ()
    listed: tuple[Term, ...] = ()

    @property
    def _terms(self) -> tuple[Term, ...]:
        return self.loss, self.weight, *self.bounds[:2], self.total or ZERO, *self.assumptions

    @cached_property
    def parameters(self) -> frozenset[str]:
        return frozenset().union(*(each.free for each in self._terms)) - {"y", "K"}

    @cached_property
    def families(self) -> tuple[Head, ...]:
        """Those that the risk depends on, apart from the scores."""
        found = (part.data for term in self._terms for part in subterms(term) if part.op == "apply")
        return tuple(each for each in dict.fromkeys((POSTERIORS, *found)) if each != SCORES)

    def letter(self, stem: str) -> Term:
        return var(fresh_name(stem, self.parameters))

    @property
    def index(self) -> Index:
        return Index(self.letter("j").data, ONE, K)

    @property
    def unweighted(self) -> ClassSetting:
        return replace(self, weight=ONE, weight_name="none", listed=())

    @property
    def tables(self) -> dict[str, Sequence[Term]]:
        """The families whose entries are known."""
        return {self.weight.data.name: self.listed} if self.listed else {}

    def spelled_out(self, term: Term) -> Term:
        """For this number of classes, and with any listed weights."""
        if self.listed:
            term = with_entries(term, self.weight.data, "y", _by_class(self.listed))
        return self.sized(term)

    def share(self, label: Term) -> Term:
        """A class's posterior, times its weight."""
        posterior, weight = apply(POSTERIORS, label), substitute(self.weight, {"y": label})
        if weight.op == "div" and weight.args[0] == ONE:
            return posterior / weight.args[1]
        return posterior if weight == ONE else posterior * weight

    @property
    def program(self) -> Program:
        return Program(
            bind("sum", "y", self.share(Y) * self.loss, ONE, K), SCORES, K, self.bounds, self.total
        )

    @property
    def constraints(self) -> list[Term]:
        return self.program.allowed(self.index.name)

    def is_a_class(self, label: Term) -> list[Term]:
        return conjuncts(self.index.at(self.index.range, label))

    def premises(self, *further: Head) -> tuple[Term, ...]:
        """What is known of K, the parameters and the distributions: those in use, and any further ones."""
        found, index = [is_integer(K), relation(K, ">=", self.size or 2)], self.index
        for family in (each for each in (POSTERIORS, PRIORS) if each in (*self.families, *further)):
            entry = index.entry(family)
            found += (index.every(relation(entry, ">", 0)), index.every(relation(entry, "<", 1)))
            found.append(relation(index.total(entry), "=", 1))
        found += [index.every(relation(index.entry(self.weight.data), ">", 0))] if self.listed else []
        return (*found, *self.assumptions)

    def sized(self, term: Term) -> Term:
        return term if self.size is None else substitute(term, {"K": num(self.size)})


def read_size(classes: object) -> int | None:
    if isinstance(classes, str) and classes == "K":
        return None
    if (
        isinstance(classes, bool)
        or not hasattr(classes, "__index__")
        or not 2 <= classes.__index__() <= MOST_CLASSES
    ):
        raise InputError(f'classes must be "K" or a whole number from 2 to {MOST_CLASSES:,}, not {classes!r}')
    return int(classes.__index__())


def read_classes(
    session: Session, loss: object, weight: object, assume: object, size: int | None
) -> ClassSetting:
    formula, *listed = look_up(loss, CLASS_LOSSES)
    sources, names = [*listed, *as_list(assume, "assume")], Names(variables=frozenset(("y", "K")))
    weights = as_list(weight, "weight")
    reader = Reader(formula, weights, sources)
    reading = reader.expression(formula, context=names)
    weight_name, weighting = _read_weight(reader, weights, names, size)
    readings = [reader.formula(each, (reading.term,)) for each in sources]
    stated = [
        *(each.term for each in readings),
        *(p for r in (reading, weighting, *readings) for p in r.premises),
    ]
    size = _pinned(size, [part for each in stated for part in conjuncts(each)])
    loss_term, weight_term, *parts = (
        _in_general(each, size)
        for each in (reading.term, weighting.term, *(part for each in stated for part in conjuncts(each)))
    )
    _check_names(loss_term, "loss", (POSTERIORS,))
    _check_names(weight_term, "weight", (SCORES, POSTERIORS))
    if not uses(loss_term, SCORES):
        raise InputError(
            f"the loss has no score; write it in the class y and the scores F[j], as in {_EXAMPLE}"
        )
    setting = ClassSetting(loss_term, size, weight_term, weight_name, Span(), None, ())
    setting = _constrained(session, setting, parts)
    inside = context_of(session, (*_on_numbers(setting), *setting.is_a_class(Y)))
    for term in (loss_term, weight_term, *setting.assumptions):
        _check_indices(inside if size is None else inside.assuming(relation(K, "=", size)), term, {"y"})
    doubts = ["the loss does not depend on the class y"] * ("y" not in loss_term.free)
    setting = replace(setting, warnings=(*hints(reading.term, weighting.term, *stated), *doubts))
    return _with_listed_weights(inside, setting) if len(weights) > 1 else setting


def _pinned(size: int | None, assumptions: Sequence[Term]) -> int | None:
    """An assumption such as K = 3 gives the number of classes."""
    for each in assumptions:
        values = [literal(side) for side in each.args if side != K] if each.op == "=" else []
        if len(values) == 1 and values[0] is not None and values[0].q == 1:
            if size not in (None, values[0]):
                raise InputError(f"this loss assumes {to_text(each)}, so it cannot have {size} classes")
            size = read_size(int(values[0].p))
    return size


def _by_class(values: Sequence[Term]) -> Term:
    pairs = [(each, relation(Y, "=", label)) for label, each in enumerate(values, 1)]
    return cases(*pairs[:-1], (values[-1], TRUE))


def _with_listed_weights(context: Context, setting: ClassSetting) -> ClassSetting:
    values = setting.weight.args[::2]
    if any(each.free or "apply" in each.ops or not context.shows(relation(each, ">", 0)) for each in values):
        return setting
    name = fresh_name("w", {*setting.parameters, *(each.name for each in setting.families)})
    return replace(setting, weight=apply(Head(name, indexed=True), Y), listed=values)


def _read_weight(
    reader: Reader, given: Sequence[object], names: Names, size: int | None
) -> tuple[str, Reading]:
    name = (
        "none" if not given else find(given[0], ("none", "balanced")) if isinstance(given[0], str) else None
    )
    if name and len(given) < 2:
        return name, Reading(ONE if name == "none" else 1 / apply(PRIORS, Y))
    readings = [
        reader.expression(each.item() if hasattr(each, "item") else each, context=names) for each in given
    ]
    if len(readings) == 1 and readings[0].term.op == "var" and readings[0].term != Y:
        raise InputError(
            f'weight must be "none", "balanced", a formula in y and prior[y], or a list; not {given[0]!r}'
        )
    if len(readings) == 1:
        return to_text(readings[0].term), readings[0]
    if len(readings) != size:
        raise InputError(f"a list of {len(readings)} weights needs classes={len(readings)}")
    terms, premises = [each.term for each in readings], (p for each in readings for p in each.premises)
    return f"[{', '.join(map(to_text, terms))}]", Reading(_by_class(terms), tuple(premises))


def _in_general(term: Term, size: int | None) -> Term:
    """With P(y) as a prior, and K for the number of classes where that ends a sum."""

    def general(node: Term) -> Term:
        if node.op == "prob" and node.args == (Y, TRUE):
            return apply(PRIORS, Y)
        if (
            node.op == "prob"
            and node.args[1] == TRUE
            and node.args[0].op == "="
            and node.args[0].args[0] == Y
        ):
            return apply(PRIORS, node.args[0].args[1])
        if node.op == "sum" and node.data in ("K", "y"):
            raise InputError(f"{node.data} cannot be the index of a sum; use j")
        if node.op == "sum" and size and node.args[2] == num(size):
            return node.with_args((*node.args[:2], K))
        return node

    return rewrite(term, general)


def _check_names(term: Term, what: str, banned: Sequence[Head]) -> None:
    check_sense(term)
    parts = list(subterms(term))
    heads = {part.data.name for part in parts if part.op == "apply"}
    for name in sorted(term.free & {"F", "eta", "prior", *heads}):
        raise InputError(
            f"with classes, {name} has an entry for each class: "
            f"write {name}[y] or {name}[j], as in {_EXAMPLE}"
        )
    for name in sorted(each for each in term.free if each.partition("_")[0] in ("F", "eta", "prior", *heads)):
        stem, _, subscript = name.partition("_")
        raise InputError(f"{name} would be unrelated to the entries of {stem}; write {stem}[{subscript}]")
    for part in reversed(parts):
        if part.op in _OPEN_ENDED:
            raise InputError(f"a {what} may have finite sums, but not {to_text(part)[:60]}")
        if part.op == "apply" and (not part.data.indexed or len(part.args) != 1):
            raise InputError(
                f"{to_text(part)[:60]} is no known function, "
                f"nor an entry for one class such as {part.data.name}[y]"
            )
        if part.op == "apply" and part.data in banned:
            meaning = "a score" if part.data == SCORES else "a posterior"
            raise InputError(f"{to_text(part)} is {meaning}, which a {what} cannot use")


def _check_indices(context: Context, term: Term, bound: set[str]) -> None:
    if "apply" not in term.ops:
        return
    if term.op == "apply":
        place = term.args[0]
        for name in sorted(place.free - bound - {"K"}):
            raise InputError(f"{name} in {to_text(term)} is not summed over; write Sum(..., ({name}, 1, K))")
        if not context.shows(all_of(is_integer(place), relation(1, "<=", place), relation(place, "<=", K))):
            raise InputError(
                f"the index of {to_text(term)} may be out of range: the classes are counted from 1 to K, "
                "so write Sum(..., (j, 1, K)), or give their number as classes"
            )
    elif term.op in ("sum", "forall"):
        term = context.fresh_binder(term)
        within = index_range(term) if term.op == "sum" else term.args[0].args[0]
        _check_indices(context.entering(term.data, within), term.args[0], bound | {term.data})
    elif term.op == "cases":
        for value, condition in branches(term):
            _check_indices(context, condition, bound)
            _check_indices(context.assuming(condition), value, bound)
            context = context.assuming(negate(condition))
    else:
        for arg in term.args:
            _check_indices(context, arg, bound)


def _on_numbers(setting: ClassSetting) -> list[Term]:
    return [each for each in setting.premises() if "apply" not in each.ops]


def _free_indices(term: Term) -> list[str]:
    places = (part.args[0] for part in subterms(term) if part.op == "apply")
    return sorted(term.free & {name for place in places for name in place.free} - {"K", "y"})


def _restates_the_setting(declaration: Term, size: int | None) -> bool:
    name, *sizes = declaration.args
    if declaration.data == "array":
        return name.data in ("F", "eta", "prior") and sizes in ([K], [num(size or 0)])
    if declaration.data == "random":
        return declaration.free == {"y"}
    return declaration.data == "constant" and "y" not in declaration.free


def _for_any_class(session: Session, setting: ClassSetting, parts: Sequence[Term]) -> Iterator[Term]:
    """The assumptions that say something new. A name that is a free index in one is a number in none."""
    opened = []
    for part in parts:
        if part.op == "declare":
            if not _restates_the_setting(part, setting.size):
                raise InputError(
                    f"with classes, y is random and all else is a number; leave out {to_text(part)}"
                )
            continue
        ends = range_of(part)
        is_over_classes = ends and ends[0] == ONE and ends[1] in (K, num(setting.size or 0))
        for each in conjuncts(part.args[0].args[1]) if is_over_classes else [part]:
            is_bound = is_over_classes and part.data in each.free - set(_free_indices(each))
            opened.append(Index(part.data, ONE, K).every(each) if is_bound else each)
    indices = {name for each in opened for name in _free_indices(each)}
    ranges = (each for name in (*indices, "y") for each in setting.is_a_class(var(name)))
    known = context_of(session, (*_on_numbers(setting), *ranges))
    for each in opened:
        _check_names(each, "condition", ())
        if "apply" not in each.ops and each.free <= {"y", "K", *indices} and known.shows(setting.sized(each)):
            continue
        if "y" in each.free:
            raise InputError(
                f"y is any class, so it cannot be assumed that {to_text(each)}; write j for each"
            )
        for name in sorted(each.free & indices - set(_free_indices(each))):
            raise InputError(
                f"{name} stands for every class, so {to_text(each)} cannot be assumed; "
                "give a number another name"
            )
        yield each


def _constrained(session: Session, setting: ClassSetting, parts: Sequence[Term]) -> ClassSetting:
    """An assumption with a free index holds for every class."""
    on_scores, others = [], []
    for each in _for_any_class(session, setting, parts):
        if uses(each, SCORES):
            on_scores.append(each)
            continue
        for name in _free_indices(each):
            each = Index(name, ONE, K).every(each)
        others.append(each)
    setting = replace(setting, assumptions=tuple(dict.fromkeys(others)))
    known = _on_numbers(setting)
    if len(known) > 2:  # `judge` raises InputError for a contradiction
        judge(session, Claim(relation(0, "=", 0), tuple(map(setting.sized, known))), quick=True)
    limits = [each for each in map(_as_a_bound, on_scores) if each]
    totals = {_as_a_total(session, setting, each) for each in on_scores if not _as_a_bound(each)}
    if len(totals) > 1:
        raise InputError("the sum of the scores is fixed twice")
    bounds, _ = split_domain(session, limits, "F", known)
    with suppress(InputError):  # a later check names a place where the loss is undefined
        needs = add(*_parts_of_one_score(setting.loss, {"y"}))
        bounds, _ = defined_range(session, needs, "F", [bounds.formula("F")], known)
    setting = replace(setting, bounds=bounds, total=next(iter(totals), None))
    return _with_least_bounds(context_of(session, known), setting)


def _as_a_bound(condition: Term) -> Term | None:
    """In the plain variable F, if it is about the score of any one class."""
    names = _free_indices(condition)
    entries = {part for part in subterms(condition) if part.op == "apply"}
    if len(names) != 1 or entries != {apply(SCORES, var(names[0]))} or "sum" in condition.ops:
        return None
    plain = with_entries(condition, SCORES, names[0], var("F"))
    return None if names[0] in plain.free else plain


def _as_a_total(session: Session, setting: ClassSetting, condition: Term) -> Term:
    index, context = setting.index, context_of(session, _on_numbers(setting))
    for left, right in (condition.args, condition.args[::-1]) if condition.op == "=" else ():
        total = context.simplify(setting.sized(with_entries(right - left, SCORES, index.name, ZERO)))
        rest = setting.sized(left - right - index.total(index.entry(SCORES)) + total)
        if "apply" not in total.ops and context.constant(rest) == 0:
            return total
    raise InputError(
        "assume may bound all scores alike, as in F[j] > 0, and fix their sum, as in "
        f"Sum(F[j], (j, 1, K)) = 1; but not say {to_text(condition)[:80]}"
    )


def _parts_of_one_score(term: Term, classes: set[str]) -> Iterator[Term]:
    """The parts that each class's score must keep defined by itself, in the plain variable F."""
    if term.op == "cases" or not uses(term, SCORES):
        return
    entries = {part for part in subterms(term) if part.op == "apply"}
    place = min(entries, key=repr).args[0]
    if len(entries) == 1 and place.op == "var" and place.data in classes and own_conditions(term):
        plain = with_entries(term, SCORES, place.data, var("F"))
        if plain.ops.isdisjoint(("sum", "cases")) and plain.free.isdisjoint(classes):
            yield plain
    if term.op != "sum":
        yield from (part for arg in term.args for part in _parts_of_one_score(arg, classes))
    elif term.args[1:] == (ONE, K):
        yield from _parts_of_one_score(term.args[0], classes | {term.data})


def _with_least_bounds(context: Context, setting: ClassSetting) -> ClassSetting:
    """Without an upper bound that the lower one and the sum imply."""
    (lower, upper, has_lower, has_upper), total = setting.bounds, setting.total
    if total is None:
        return setting
    for end, op in ((lower, ">="), (upper, "<=")):
        if not is_infinite(end) and context.entails(setting.sized(relation(K * end, op, total))):
            raise InputError(f"the bounds on the scores leave them no room to add up to {to_text(total)}")
    if is_infinite(lower) or is_infinite(upper):
        return setting
    if context.entails(relation(total - (K - 1) * lower, "<=" if has_upper or not has_lower else "<", upper)):
        return replace(setting, bounds=Span(lower, has_lower=has_lower))
    return setting
