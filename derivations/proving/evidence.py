"""A ruling's evidence in words and numbers: the counterexample, both sides' values, and the proof."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction

from flint import arb, fmpq

from ..kernel import (
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Exhausted,
    Fact,
    Inspector,
    Lambda,
    NotShown,
    Point,
    Session,
    Term,
    add,
    all_of,
    branches,
    conditions,
    conjuncts,
    is_infinite,
    mul,
    negate,
    num,
    relation,
    rewrite,
    subterms,
)
from ..kernel.rules import Value, context_of, precision
from ..notation import to_text
from ..probability import symbols_of
from ..search.decision import new_session
from ..search.sampling import as_rational, simplest_between
from .claims import Judgement

_DIGITS = (5, 10, 20, 40, 80)
_LONGEST_EXACT = 60
_LONGEST_LINE = 160
_NEARBY, _LARGEST_GUESSED = fmpq(1, 10**15), 10**6


def _exact(session: Session, term: Term) -> str:
    inspector = Inspector(session, Point({}), careful=False)
    term = inspector.written_out(term)
    if term.op == "matrix":
        rows = (term.args[start : start + term.data] for start in range(0, len(term.args), term.data))
        return "Matrix([[" + "], [".join(", ".join(_exact(session, e) for e in row) for row in rows) + "]])"
    value = inspector.value(term, 1)
    if isinstance(value, fmpq):
        return to_text(num(value))
    try:
        return to_text(context_of(session, ()).simplify(term))
    except (NotShown, Exhausted):
        return to_text(term)


def _function_entries(name: str, function: Lambda, indexed: bool) -> dict[str, str]:
    if function.body.op != "cases":
        parameters = (
            function.parameters[0] if len(function.parameters) == 1 else f"({', '.join(function.parameters)})"
        )
        return {name: f"Lambda({parameters}, {to_text(function.body)})"}
    entries = {}
    for value, place in branches(function.body):
        if place != TRUE:
            arguments = ", ".join(to_text(equation.args[1]) for equation in conjuncts(place))
            entries[f"{name}[{arguments}]" if indexed else f"{name}({arguments})"] = to_text(value)
    return entries


def counterexample(judgement: Judgement) -> tuple[dict[str, str], dict[str, str]]:
    """The values of the claim's own symbols, and the distribution behind its probabilities."""
    ruling, model = judgement.ruling, judgement.model
    assert ruling and model
    stated = all_of(model.claim, *model.assumptions, *model.concrete)
    session, point = new_session(), ruling.point
    found = {n: _exact(session, value) for n, value in sorted(point.values.items()) if n in stated.free}
    indexed = symbols_of(stated) - stated.free
    for name, function in point.functions.items():
        if name not in model.random:
            found |= _function_entries(name, function, name in indexed)
    found = {name: value for name, value in found.items() if "#" not in name}
    inspector = Inspector(session, point, careful=False)
    for label, value in _probabilities(model.claim):
        if (
            not model.varies(value)
            and not value.free - point.values.keys()
            and inspector.value(value, 1) is not None
        ):
            found[to_text(label)] = _exact(session, point.closed(value))
    table = {
        name: f"[{', '.join(_exact(session, v) for v in value)}]"
        if isinstance(value, list)
        else _exact(session, value)
        for name, value in model.distribution(point).items()
    }
    return found, table


def _probabilities(term: Term) -> Iterator[tuple[Term, Term]]:
    if term.op == "named":
        yield term.data, term.args[0]
    elif "named" in term.ops:
        for arg in term.args:
            yield from _probabilities(arg)


def _is_short(value: Value | None) -> bool:
    return isinstance(value, fmpq) and value.height_bits() < 3 * _LONGEST_EXACT / 2


def _decimal(value: Value | None, digits: int) -> str | None:
    """A whole number stays as it is."""
    if value is None:
        return None
    if _is_short(value) and value.q == 1:
        return str(value)
    with precision(4 * digits + 20):
        ball = arb(value)
        if ball.rel_accuracy_bits() < 4:
            return "0" if abs(ball) < 1e-300 else None
        if abs(ball.mid().man_exp()[1]) > 10**30:
            return None
        return str(ball.str(digits, radius=False))


def _fraction(inspector: Inspector, side: Term) -> fmpq | None:
    """The value, if it is shown to be a short fraction, as exp(log(3/4)) is."""
    value = inspector.value(side, _DIGITS[2])
    if not isinstance(value, arb):
        return value if _is_short(value) else None
    middle = as_rational(value)
    if middle is None:
        return None
    nearest = simplest_between(middle - _NEARBY, middle + _NEARBY)
    is_likely = nearest.q <= _LARGEST_GUESSED and value.contains(nearest)
    return nearest if is_likely and inspector.is_true(relation(side, "=", num(nearest))) else None


def side_values(judgement: Judgement, values: Mapping[Term, Term]) -> tuple[str, str] | None:
    """Both sides of the relation that fails: as fractions, or with enough digits to tell them apart.

    `values` has what is known of the claim's limits, series and integrals.
    """
    ruling, statement = judgement.ruling, judgement.claim.statement
    assert ruling
    inspector, failed = Inspector(new_session(), ruling.point, careful=True), ruling.failed
    try:
        if statement.op in RELATIONS:
            sides = [values.get(side, side) for side in statement.args]
            if any(map(is_infinite, sides)):
                return _beside_infinity(inspector, sides)
        if any(link.op in RELATIONS and any(map(is_infinite, link.args)) for link in subterms(statement)):
            return None  # the kernel compared only whether the sides are finite
        while failed is not None and failed.op in ("implies", "and"):
            options = failed.args[1:] if failed.op == "implies" else failed.args
            failed = next((part for part in options if inspector.is_true(negate(part))), None)
        return _in_one_form(inspector, *failed.args) if failed and failed.op in RELATIONS else None
    except Exhausted:
        return None


def _beside_infinity(inspector: Inspector, sides: list[Term]) -> tuple[str, str] | None:
    def shown(side: Term) -> str | None:
        if is_infinite(side):
            return to_text(side)
        exact = _fraction(inspector, side)
        return _decimal(inspector.value(side, _DIGITS[0]), _DIGITS[0]) if exact is None else str(exact)

    left, right = map(shown, sides)
    return (left, right) if left and right else None


def _in_one_form(inspector: Inspector, *sides: Term) -> tuple[str, str] | None:
    if (first := inspector.written_out(sides[0])).op == "matrix":
        return _exact(inspector.session, first), _exact(inspector.session, inspector.written_out(sides[1]))
    exact = [_fraction(inspector, side) for side in sides]
    if all(each is not None for each in exact):
        return str(exact[0]), str(exact[1])

    def rounded(digits: int) -> Iterator[str | None]:
        for side, value in zip(sides, exact, strict=True):
            yield _decimal(inspector.value(side, digits) if value is None else value, digits)

    for digits in _DIGITS:
        left, right = rounded(digits)
        if left is None or right is None:
            return None
        if not _look_alike(left, right):
            return left, right
    gap = inspector.value(sides[0] - sides[1], 3)
    left, right = (each or "" for each in rounded(_DIGITS[0]))
    if gap is not None and (gap > 0 or gap < 0):
        left = f"{right} {'+' if gap > 0 else '-'} {_decimal(abs(gap), 3)}"
    return left, right


def _look_alike(left: str, right: str) -> bool:
    """Whether rounding could account for the difference."""
    decimals = [text for text in (left, right) if "." in text or "e" in text]
    if not decimals or any(len(text.partition("e")[2]) > 5 for text in decimals):
        return left == right
    unit = max(Fraction(10) ** int(Decimal(text).as_tuple().exponent) for text in decimals)
    return abs(Fraction(left) - Fraction(right)) < 2 * unit


def _without_units(term: Term) -> Term:
    """Drop the factors and exponents 1 and the summands 0 that rules leave behind."""
    if term.op in ("pow", "div") and term.args[1] == ONE:
        return term.args[0]
    if term.op == "mul":
        return mul(*(arg for arg in term.args if arg != ONE))
    if term.op == "add":
        return add(*(arg for arg in term.args if arg not in (ZERO, -ZERO)))
    return term


def _short(term: Term, *, as_written: bool = False) -> str:
    if term.size >= 2000:
        return "(a very long formula)"
    text = to_text(term if as_written else rewrite(term, _without_units)).replace("#", "")
    return text if len(text) <= _LONGEST_LINE else text[: _LONGEST_LINE - 3] + "..."


def proof_lines(judgement: Judgement) -> list[str]:
    """The proof as an outline: each line has its case, a statement, and the rule that gave it."""
    ruling = judgement.ruling
    lines = [f"{_short(equation)}   [calculus]" for equation in ruling.resolved] if ruling else []
    if ruling and ruling.fact:
        lines += _outline(ruling.fact, set(ruling.fact.premises), 0)
    return lines


def _outline(fact: Fact, known: set[Term], depth: int) -> Iterator[str]:
    implied = {part for premise in (*fact.premises, fact.statement) for part in conditions(premise)}
    new = [premise for premise in fact.premises if premise not in known and premise not in implied]
    case = f"if {', '.join(map(_short, new[:4]))}: " if new else ""
    certificate = f": {', '.join(map(_short, fact.certificate))}" if fact.certificate else ""
    statement = _short(fact.statement, as_written=not depth)
    yield f"{'  ' * depth}{case}{statement}   [{fact.rule}{certificate}]"
    for part in fact.parts:
        yield from _outline(part, set(fact.premises), depth + 1)
