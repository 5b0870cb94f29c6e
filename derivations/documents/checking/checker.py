"""Goes through a document in reading order."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from flint import fmpq

from ...errors import InputError
from ...kernel import Exhausted, NotShown, Term, subterms
from ...notation import to_text
from ..files.blocks import Directive, Document, Prose
from ..files.sources import Token, spell
from ..formulas.atoms import as_written, plain, shown_name
from ..formulas.chains import Chain
from ..formulas.vocabulary import Vocabulary, roles_of
from ..steps import DocumentStep, StepStatus
from .chain_check import ChainCheck
from .context.discourse import Passage, Turn, Unit, passages
from .context.ingredients import is_nameable
from .context.members import Side
from .context.mentions import Mentions
from .context.premises import directed, listed_values
from .context.scopes import Declaration, Equation, Origin, Region, Relation, Scope, Trait
from .context.setting import Setting
from .context.unfolding import parameters_of
from .desk import Desk
from .obligations.statements import EXPANSION, PROPORTIONAL
from .policy import Finding

_SOURCE_LINES_KEPT = 4
_TRAITS = {"random": Trait.RANDOM, "independent": Trait.RANDOM, "constant": Trait.CONSTANT}


class _Entry(NamedTuple):
    """A finding, which the end of a proof may yet change, and its place."""

    place: tuple[int, int, int]
    chain: Chain
    finding: Finding
    decimals: Mapping[Term, fmpq]


class Checker:
    def __init__(self, document: Document) -> None:
        self.items = passages(document.blocks)
        self.formulas = [item for item in self.items if isinstance(item, Passage)]
        self.vocabulary = Vocabulary()
        self.vocabulary.note_prose(" ".join(each.text for each in document.blocks if isinstance(each, Prose)))
        for passage in self.formulas:
            self.vocabulary.note_formula(passage.chains, passage.subject)
        self.desk, self.mentions = Desk(self.vocabulary), Mentions(self.vocabulary)
        self.pending = ""  # `ignore` or `given`, for the next formula with a relation
        self.carried: list[Side] = []
        self.previous: Relation | None = None
        for item in self.items:  # a mistyped directive is reported before any work is done
            if isinstance(item, Directive) and item.argument:
                directed(item, self.vocabulary)

    def derivations(self) -> list[tuple[Token, range]]:
        """Where each derivation starts, and the numbers of its formulas. Short inline ones join the next."""
        related = sorted((each for each in self.formulas if each.chains), key=lambda each: each.order)
        starts = [each for each in related if each.displayed or _is_worked(each.chains[0])] or related[:1]
        ends = [each.order + 1 for each in starts[:-1]] + [each.order + 1 for each in related[-1:]]
        return [
            ((each.subject.tokens or [each.chains[0].signs[0].token])[0], range(first, end))
            for each, first, end in zip(starts, [0, *ends], ends, strict=False)
        ]

    def steps(self, on_progress: Callable[[float], None] = lambda _: None) -> tuple[DocumentStep, ...]:
        found: list[_Entry] = []
        for place, item in enumerate(self.items):
            if isinstance(item, Turn):
                self._conclude(
                    self.desk.scope.ending(item), is_over=not (item.closes and item.unit == Unit.THEOREM)
                )
                self.desk.scope.take(item)
                self.carried, self.previous = [], None
            elif isinstance(item, Directive):
                self._obey(item)
            else:
                found += self._passage(item)
                on_progress((place + 1) / len(self.items))
        self._conclude(self.desk.scope.units, is_over=True)
        return tuple(map(_step, sorted(found, key=lambda entry: entry.place)))

    def _conclude(self, ended: list[Region], *, is_over: bool) -> None:
        """Compare what a theorem states with the end of its proof."""
        desk = self.desk
        if any(region.turn.unit == Unit.PROOF for region in ended):
            for goal in desk.goals:
                desk.conclude(goal)
        if is_over and any(region.turn.unit in (Unit.THEOREM, Unit.PROOF, Unit.SECTION) for region in ended):
            desk.goals.clear()

    def _obey(self, directive: Directive) -> None:
        if directive.verb == "reset":
            self.desk.scope, self.carried, self.previous = Scope(), [], None
            self.vocabulary.values.clear()
        elif not directive.argument:
            self.pending = directive.verb
        else:
            origin = replace(self.desk.scope.origin(directive.comment.line), is_directive=True)
            for term in directed(directive, self.vocabulary):
                self._assume(term, origin)

    def _assume(self, term: Term, origin: Origin) -> None:
        scope = self.desk.scope
        if term.op == "declare" and term.data == "array":
            scope.declare(term.args[0], Declaration(Trait.ARRAY, term.args[1:]), scope.directed)
        elif term.op == "declare" and term.data in _TRAITS:
            for name in term.args:
                scope.declare(name, Declaration(_TRAITS[term.data]), scope.directed)
        elif term.op == "definite":
            scope.declare(term.args[0], Declaration(Trait.ARRAY | Trait.SYMMETRIC), scope.directed)
        if term.op == "=" and is_nameable(term.args[0]) and term.args[0] not in subterms(term.args[1]):
            scope.add_equation(
                Equation(term.args[0], term.args[1], origin, parameters_of(*term.args)), scope.directed
            )
        elif term.op != "declare" or term.data not in ("array", "random", "constant"):
            scope.add_premises([Relation(term, origin)], scope.directed)
        if values := listed_values(term):
            self.vocabulary.values[min(term.free)] = values

    def _passage(self, passage: Passage) -> Iterator[_Entry]:
        scope = self.desk.scope
        scope.enter_sentence(passage.sentence)
        scope.units[-1].speaks_of_matrices |= passage.follows_matrices
        if self.pending != "ignore":
            self.mentions.note(passage, scope)
        if not passage.chains:
            if passage.displayed:  # the next display may go on from it
                self.carried = [
                    Side(passage.subject, self.vocabulary, roles_of([spell(passage.subject.tokens)]))
                ] * 2
            return
        scope.conditions.update([passage.sentence] * passage.opens_a_case)
        verb = self.pending
        self.pending = verb if passage.qualifies else ""
        if verb == "ignore":
            return
        if not passage.adjoins:
            self.previous = None
            self.vocabulary.ranges.clear()
        scope.display += passage.displayed
        numbers = {id(chain): number for number, chain in enumerate(passage.chains)}
        for host in (chain for chain in passage.chains if not chain.is_condition):
            for chain in (*host.conditions, host):
                is_next = chain is host and (chain.starts_row or chain.after_arrow)
                setting = Setting(passage, chain, self.vocabulary, self.carried)
                is_next &= not setting.opens_a_rule
                setting.previous, setting.is_trusted = self.previous if is_next else None, verb == "given"
                findings = self._run(setting)
                decimals = {
                    k: v for side in setting.sides if side.usual for k, v in side.usual.decimals.items()
                }
                for index, finding in findings.items():
                    yield _Entry((passage.order, numbers.get(id(chain), 0), index), chain, finding, decimals)

    def _run(self, setting: Setting) -> dict[int, Finding]:
        check = ChainCheck(self.desk, setting)
        try:
            findings = check.run()
        except (InputError, Exhausted, NotShown, RecursionError):
            too_large = Finding(
                StepStatus.UNDECIDED, "the formula grew too deep or too large as it was worked on"
            )
            findings = dict.fromkeys(range(1, len(setting.sides)), too_large) | check.findings
        if not setting.chain.is_condition:
            self.previous, last = check.record.relation, setting.sides[-1]
            if setting.passage.displayed or len(setting.sides) > 2:
                self.carried = [setting.head if check.record.is_joined else last, last]
        return findings


def _is_worked(chain: Chain) -> bool:
    """Whether it looks like more than a definition or a bound."""
    equalities = sum(sign.kind == "=" for sign in chain.signs)
    return equalities > 1 or (
        equalities == 1 and any(token.text in "+-" for token in chain.members[0].tokens)
    )


def _step(entry: _Entry) -> DocumentStep:
    (derivation, _, index), chain, finding, decimals = entry
    tokens: list[Token] = chain.members[index].tokens or [chain.signs[index - 1].token]
    source = tokens[0].source
    own = [token for token in tokens if token.source is source and not token.is_space] or tokens[:1]
    start, end = min(token.start for token in own), max(token.end for token in own)
    line, end_line = source.line_of(start), source.line_of(max(start, end - 1))
    formula = finding.formula and as_written(finding.formula, decimals)
    if formula and formula.op == PROPORTIONAL:
        formula = Term("=", (formula.args[0], Term("var", (), "const") * formula.args[1]))
    elif formula and formula.op == EXPANSION:
        formula = Term("=", (formula.args[0], formula.args[1] + Term("var", (), "remainder")))
    return DocumentStep(
        path=source.path,
        cell=source.cell,
        line=line,
        column=start - source.start_of(line) + 1,
        end_line=end_line,
        end_column=end - source.start_of(end_line) + 1,
        status=finding.status,
        message=shown_name(finding.message),
        reading=plain(to_text(formula)) if formula else "",
        assumed=tuple(map(shown_name, finding.assumed)),
        provided=finding.provided,
        uses=finding.uses,
        counterexample=finding.counterexample,
        values=finding.values,
        repair=finding.repair,
        _source=tuple(map(source.line_text, range(line, min(end_line + 1, line + _SOURCE_LINES_KEPT)))),
        _formula=formula,
        _unknown=finding.unknown,
        _derivation=derivation,
    )
